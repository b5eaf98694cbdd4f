// Package inventory lists what many accounts hold: reservations of every kind, Savings Plans and Reserved Instances.
// It only reads.
package inventory

import "time"

// FormatVersion is the version of the JSON, which users store and give to the gate. A field may be added to it.
const FormatVersion = 1

// Kind is what a holding is.
type Kind string

// The kinds. The first four have the names that capacity_reservations gives them.
const (
	Immediate        Kind = "immediate"
	Future           Kind = "future"
	Block            Kind = "block"
	Loan             Kind = "loan"
	Slice            Kind = "slice"
	SavingsPlan      Kind = "savings_plan"
	ReservedInstance Kind = "reserved_instance"
)

// Inventory is the JSON of capacity inventory. No list in it is null.
type Inventory struct {
	FormatVersion int `json:"format_version"`
	// MeasuredAt is when the reading began.
	MeasuredAt time.Time `json:"measured_at"`
	// Accounts and Regions are all that were asked for, with a gap or without.
	Accounts []string `json:"accounts"`
	Regions  []string `json:"regions"`
	// AllRegions is false if the regions were named, so that others may hold more.
	AllRegions bool `json:"all_regions"`
	// InactiveAccounts are the organization's suspended, closed and unopened ones, which nobody can read.
	InactiveAccounts []string `json:"inactive_accounts"`
	// AccountNames are known only for an organization.
	AccountNames map[string]string `json:"account_names"`
	Gaps         []Gap             `json:"gaps"`

	Money
	// Unpriced is how many holdings the sums leave out.
	Unpriced int `json:"unpriced"`

	// GroupBy is account, region, type or tag:KEY. Totals has a row for each value, the dearest first.
	GroupBy string  `json:"group_by"`
	Totals  []Total `json:"totals"`

	// Holdings has each ID once. A source is followed by its slices and its loan.
	Holdings []Holding `json:"holdings"`
	Caveats  []string  `json:"caveats"`
}

// Money is a sum over holdings, in US dollars.
type Money struct {
	MonthlyCost     float64 `json:"monthly_cost"`
	IdleMonthlyCost float64 `json:"idle_monthly_cost"`
	// MonthlyCommitment pays for the same hours as MonthlyCost, so the two are never added.
	MonthlyCommitment float64 `json:"monthly_commitment"`
}

// Total is the sum over one group of holdings.
type Total struct {
	// Group is empty for the holdings that lack the tag or the type.
	Group    string `json:"group"`
	Holdings int    `json:"holdings"`
	// Count and Idle are instances of capacity, so a discount adds none.
	Count int `json:"count"`
	Idle  int `json:"idle"`
	Money
	Unpriced int `json:"unpriced"`
}

// Subject is what a gap hides.
type Subject string

// The subjects.
const (
	// Everything is hidden where the account itself could not be reached.
	Everything        Subject = "everything"
	Reservations      Subject = "reservations"
	ReservedInstances Subject = "reserved_instances"
	SavingsPlans      Subject = "savings_plans"
	// Use is who runs instances in a reservation, and Billing who pays for its idle slots.
	Use     Subject = "use"
	Billing Subject = "billing"
	Prices  Subject = "prices"
)

// Gap is something that could not be read. It never counts as zero.
type Gap struct {
	// Account and Region are empty where the gap is in all of them.
	Account string  `json:"account"`
	Region  string  `json:"region"`
	Subject Subject `json:"subject"`
	// Cause is denied, throttled, timed_out or failed.
	Cause  string `json:"cause"`
	Reason string `json:"reason"`
	Remedy string `json:"remedy"`
}

// Holding is one reservation or discount. A time that it lacks is null.
type Holding struct {
	ID  string `json:"id"`
	ARN string `json:"arn"`
	// Name is from the tag capacity:slice, capacity:name or Name, and empty without one.
	Name string `json:"name"`
	// Account owns it. That account is not in Inventory.Accounts if it was seen only through a share.
	Account string `json:"account"`
	// SeenFrom is the consumer whose view this is, with that account's tags. It is empty for the owner's view.
	SeenFrom string `json:"seen_from"`
	// Region is empty for a Savings Plan that applies in all of them.
	Region string `json:"region"`
	Kind   Kind   `json:"kind"`
	// State is AWS's. What has ended is not listed.
	State string `json:"state"`
	// SourceID is the reservation that a slice or a loan came from.
	SourceID string `json:"source_id"`
	// Managed is true if it has this provider's tags.
	Managed bool `json:"managed"`

	// InstanceType is a family, such as p5, for an EC2 Instance Savings Plan.
	InstanceType string `json:"instance_type"`
	Platform     string `json:"platform"`
	Tenancy      string `json:"tenancy"`
	Zone         string `json:"availability_zone"`
	ZoneID       string `json:"availability_zone_id"`
	Match        string `json:"instance_match_criteria"`
	// ReservesCapacity is false for a Savings Plan and a regional Reserved Instance, which are only discounts.
	ReservesCapacity bool `json:"reserves_capacity"`

	// Count leaves out its slices and its loan, which have rows of their own, so that counts can be added.
	// For what is not yet delivered it is the number asked for.
	Count int `json:"count"`
	// Idle is the slots that are billed and empty, which is all of one that is cancelling and none of one that is
	// unavailable.
	Idle int `json:"idle"`
	// Undelivered is how many of Count were asked for and are not there, although the start has passed.
	Undelivered int    `json:"undelivered"`
	UsedBy      []User `json:"used_by"`
	// IdleBilledTo is the account that pays for the idle slots.
	IdleBilledTo string `json:"idle_billed_to"`

	Start *time.Time `json:"start"`
	End   *time.Time `json:"end"`
	// CommitmentEnd is until when it cannot be cancelled for free.
	CommitmentEnd *time.Time `json:"commitment_end"`

	Tags map[string]string `json:"tags"`

	// MonthlyCost and IdleMonthlyCost are what the capacity bills now, before discounts. They are 0 before it starts
	// and for a Savings Plan or a Reserved Instance. They are null with no price, and Unpriced then says why.
	MonthlyCost     *float64 `json:"monthly_cost"`
	IdleMonthlyCost *float64 `json:"idle_monthly_cost"`
	Unpriced        string   `json:"unpriced"`
	// MonthlyCommitment is what a discount costs, with its upfront payment spread over its term.
	// The totals leave it out while the discount is queued.
	MonthlyCommitment float64 `json:"monthly_commitment"`
	// Plan describes a discount, as in "Compute Savings Plan, 1 year, no upfront".
	Plan string `json:"plan"`
}

// User is an account that runs instances in a reservation.
type User struct {
	Account string `json:"account"`
	Count   int    `json:"count"`
}
