package advice

import (
	"slices"
	"time"
)

// Product is a way to meet a need.
type Product string

// The products.
const (
	OnDemand          Product = "on_demand"
	Reservation       Product = "reservation"
	FutureReservation Product = "future_reservation"
	Block             Product = "block"
	SavingsPlan       Product = "reservation_with_savings_plan"
	ReservedInstance  Product = "zonal_reserved_instance"
	OutsideQuote      Product = "quote"
)

// Products are in the order of the table.
var Products = []Product{OnDemand, Reservation, FutureReservation, Block, SavingsPlan, ReservedInstance, OutsideQuote}

// Result is the JSON of capacity advise. Money is in US dollars, to the cent, and is null where there is no price.
// No list in it is null.
type Result struct {
	// Recommended is the product of the option that has Recommended set. It is OnDemand when the advice is to wait.
	Recommended Product `json:"recommended"`
	Wait        bool    `json:"wait"`
	// Advice is the decision in one sentence, and Reasons say why.
	Advice  string   `json:"advice"`
	Reasons []string `json:"reasons"`

	InstanceType string `json:"instance_type"`
	Region       string `json:"region"`
	Zone         string `json:"availability_zone"`
	// InstanceCount is what every option orders, and Quantity is the same in the history's unit.
	InstanceCount    int     `json:"instance_count"`
	CountAsked       bool    `json:"count_asked"`
	Quantity         float64 `json:"quantity"`
	Unit             string  `json:"unit"`
	UnitsPerInstance float64 `json:"units_per_instance"`

	AdvisedAt time.Time `json:"advised_at"`
	Start     time.Time `json:"start_date"`
	End       time.Time `json:"end_date"`
	Days      int       `json:"duration_days"`
	Hours     float64   `json:"hours"`

	// Label names the orders, and the data sources beside them.
	Label string `json:"-"`

	Demand Demand `json:"demand"`
	// OnDemandRate is for one instance and hour, and OnDemandUnitRate for one unit.
	OnDemandRate     *float64 `json:"on_demand_instance_rate"`
	OnDemandUnitRate *float64 `json:"on_demand_unit_rate"`
	OnDemandSource   string   `json:"on_demand_rate_source"`

	Holdings []Holding `json:"holdings"`
	HeldFrom []string  `json:"held_from"`
	Options  []Option  `json:"options"`
	Caveats  []string  `json:"caveats"`
	// Warnings are the caveats that could make the order wrong, so they are shown before it.
	Warnings []string `json:"warnings"`
}

// Notes are the caveats that are not warnings.
func (r Result) Notes() []string {
	isWarning := func(caveat string) bool { return slices.Contains(r.Warnings, caveat) }
	return slices.DeleteFunc(slices.Clone(r.Caveats), isWarning)
}

// Chosen is the option that is recommended.
func (r Result) Chosen() Option {
	for _, option := range r.Options {
		if option.Recommended {
			return option
		}
	}
	return Option{}
}

func (r Result) option(product Product) Option {
	return r.Options[slices.IndexFunc(r.Options, func(o Option) bool { return o.Product == product })]
}

// Demand is what the period is expected to need, in the history's unit. It is taken to be like the measured window,
// or like its last hours after a drop.
type Demand struct {
	// Floor is the lower of the measured floor and the reviewers'. It is nil with neither.
	Floor *float64 `json:"floor"`
	Mean  float64  `json:"mean"`
	// Peak is the highest hourly mean.
	Peak    float64 `json:"peak"`
	Falling bool    `json:"falling"`
	// Held is the most that is already held at any time in the period, and HeldOverFloor is how far that is over.
	Held          float64 `json:"held"`
	HeldOverFloor float64 `json:"held_over_floor"`
	// InstanceHours is the period's demand above what is held. Every option's total pays for all of it.
	InstanceHours float64 `json:"instance_hours"`
}

// Option is one row of the table.
type Option struct {
	Product Product `json:"product"`
	// Name is the product in words, with its term, as in "Reservation with a 1-year Compute Savings Plan".
	Name        string   `json:"name"`
	Recommended bool     `json:"recommended"`
	Feasible    bool     `json:"feasible"`
	WhyNot      []string `json:"why_not"`
	// Unpriced says why a feasible option has no total, and how to give it one.
	Unpriced         string `json:"unpriced"`
	ReservesCapacity bool   `json:"reserves_capacity"`
	InstanceCount    int    `json:"instance_count"`

	// InstanceRate is the product's own price for one instance and hour, and UnitRate for one unit.
	InstanceRate *float64 `json:"instance_rate"`
	UnitRate     *float64 `json:"unit_rate"`
	RateSource   string   `json:"rate_source"`

	// TotalCost is the sum of Cost's four parts.
	TotalCost *float64 `json:"total_cost"`
	Cost      *Cost    `json:"cost"`
	// NonCancellable is what the first order binds. A renewal binds nothing until it is ordered.
	NonCancellable *float64 `json:"non_cancellable"`
	// Saving is the total of all on demand less TotalCost, so it is negative for what costs more.
	Saving *float64 `json:"saving"`
	// SavingShare is that over the total of all on demand.
	SavingShare *float64 `json:"saving_share"`
	// A loss is what is paid beyond all on demand if the demand changes on the first day, and all that can be cancelled
	// is cancelled. It is 0 if the option still pays.
	LossIfHalves *float64 `json:"loss_if_demand_halves"`
	LossIfEnds   *float64 `json:"loss_if_demand_ends"`
	// Utilization is the share of the paid hours that demand uses.
	Utilization *float64 `json:"utilization"`
	// BreakEvenDays is how long demand must fill it to earn back NonCancellable. It is nil without a discount.
	BreakEvenDays *int `json:"break_even_days"`

	// OrderBy is a day, as in 2027-03-01. It is nil for on demand and for what is not feasible.
	OrderBy     *string    `json:"order_by"`
	BilledFrom  *time.Time `json:"billed_from"`
	BilledUntil *time.Time `json:"billed_until"`
	// TermDays is how long the first order binds.
	TermDays int      `json:"term_days"`
	Orders   []Order  `json:"orders"`
	Gate     Gate     `json:"gate"`
	Notes    []string `json:"notes"`

	firstTerm span
}

// Cost is the parts of a total.
type Cost struct {
	// BeforeStart is billed from the order to the start, less the on-demand hours that it replaces.
	// AfterEnd is for the part of a term that outlasts the need.
	BeforeStart float64 `json:"before_start"`
	InPeriod    float64 `json:"in_period"`
	AfterEnd    float64 `json:"after_end"`
	// Burst is the demand that the order does not serve, on demand.
	Burst float64 `json:"burst"`

	// These are instance-hours.
	PaidHours  float64 `json:"paid_instance_hours"`
	UsedHours  float64 `json:"used_instance_hours"`
	BurstHours float64 `json:"burst_instance_hours"`
}

// The resource types of an Order.
const (
	ReservationResource = "capacity_reservation"
	FutureResource      = "capacity_future_reservation"
	BlockResource       = "capacity_block"
	SavingsPlanResource = "aws_savingsplans_savings_plan"
)

// Order is a resource to write. A field that its type lacks is zero.
type Order struct {
	Type  string `json:"type"`
	Name  string `json:"name"`
	Zone  string `json:"availability_zone"`
	Count int    `json:"instance_count"`
	// Dedicated is the tenancy of a need for a single tenant.
	Dedicated bool      `json:"dedicated"`
	Start     time.Time `json:"start"`
	End       time.Time `json:"end"`
	// TermDays is a block's length, or a commitment's.
	TermDays int `json:"term_days"`
	// MaxFee is a block's price, rounded up to a dollar.
	MaxFee float64 `json:"max_upfront_fee"`
	// Commitment is a Savings Plan's dollars an hour.
	Commitment float64 `json:"commitment"`
	PlanType   string  `json:"plan_type"`
	Payment    string  `json:"payment_option"`
}

// Address is the order's in Terraform.
func (o Order) Address() string { return o.Type + "." + o.Name }

// The verdicts of a Gate.
const (
	Allow = "allow"
	Deny  = "deny"
	// NotJudged is for an option that puts nothing in a plan, or is not feasible.
	NotJudged = "not_judged"
)

// Gate is what the gate says of an option's orders, planned today.
type Gate struct {
	Verdict string   `json:"verdict"`
	Denials []Denial `json:"denials"`
	// Waivers are the lines for the settings that turn the denials into a pass.
	Waivers []string `json:"waivers"`
}

// Denial is a rule that denies a resource.
type Denial struct {
	Rule    string `json:"rule"`
	Address string `json:"address"`
	Message string `json:"message"`
}
