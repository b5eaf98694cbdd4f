package advice

import (
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// Request is a need, and all that is known of its demand, its prices and what is held.
type Request struct {
	Pool Pool
	// History is nil if nothing was measured. Count is then the demand at every hour.
	History *usage.History
	Start   time.Time
	Days    int
	// Count is instances. It replaces the count that the floor gives, unless it is 0.
	Count int
	// Reason is one of capacity_options' reasons, or empty.
	Reason string

	Prices Prices
	Quotes []Quote
	Held   []Holding
	// HeldFrom names each place that was asked what is held, even if it had nothing.
	HeldFrom []string
	// TakenNames are the names and addresses in use, which no order may repeat.
	TakenNames []string
	// Caveats are the doubts of those who gathered the request.
	Caveats []string
	// Warnings are the doubts that could make the order wrong. Each becomes a caveat too.
	Warnings []string
	// Reviewers is nil where the gate has its default settings.
	Reviewers *Reviewers

	// spell gives an argument's name as the user writes it. Rates.AddTo sets it.
	spell func(argument string) string
}

func (r Request) argument(name string) string {
	if r.spell == nil {
		return name
	}
	return r.spell(name)
}

// IsSingleTenant is true if the user or the reviewers ask for dedicated tenancy.
func (r Request) IsSingleTenant() bool {
	return r.Reason == decide.ReasonSingleTenant || (r.Reviewers != nil && r.Reviewers.SingleTenant)
}

// Pool is what is bought, and where.
type Pool struct {
	// InstanceType may be empty. The advice is then for single units of the history, and knows no booking limits.
	InstanceType string
	Region       string
	// Zone is where to order. It may be empty.
	Zone string
	// Zones are those that the history is limited to. There are none if it is for the whole region.
	Zones []string
}

// Prices are for one instance and one hour, in US dollars.
type Prices struct {
	OnDemand          Rate
	SavingsPlans      []Term
	ReservedInstances []Term
	// Block prices blocks where Offers is nil.
	Block Rate
	// Offers answer BlockSearches, in its order. It is nil if AWS was not asked.
	Offers [][]Offer
}

// Rate is a price. The zero value is no price.
type Rate struct {
	InstanceHour float64
	// Source says where it came from, such as "--on-demand-rate".
	Source string
}

func (r Rate) known() bool { return r.InstanceHour > 0 }

// Term is a discount that is billed for every hour of one or three years.
type Term struct {
	Rate
	Years int
	// PlanType is a Savings Plan's, as AWS spells it: Compute or EC2Instance.
	PlanType string
	// Payment is No Upfront, Partial Upfront or All Upfront.
	Payment string
}

// BlockSearch is a block to ask AWS for.
type BlockSearch struct {
	Count, Days   int
	EarliestStart time.Time
}

// Offer is a block that is on sale.
type Offer struct {
	Zone       string
	Start, End time.Time
	Fee        float64
}

// Quote is an offer from outside AWS's price list. It holds capacity, and cannot be cancelled.
type Quote struct {
	Name string
	Rate Rate
	// Days is its term. At 0 it lasts as long as the need.
	Days int
	// SwapRight is the right to change to newer hardware.
	SwapRight bool
}

// Holding is capacity that is already held.
type Holding struct {
	// ID may be empty. Holdings that share one count once.
	ID           string  `json:"id"`
	InstanceType string  `json:"instance_type"`
	Count        float64 `json:"instance_count"`
	// Zone and ZoneID are empty where they are not known.
	Zone   string `json:"availability_zone"`
	ZoneID string `json:"availability_zone_id"`
	// Start is nil if it has begun, and End if it never ends.
	Start  *time.Time `json:"start"`
	End    *time.Time `json:"end"`
	Source string     `json:"source"`
	// Kind is as capacity inventory has it. It is empty where the source does not say.
	Kind string `json:"-"`
}

// HeldAsBlock is the Kind of a Capacity Block.
const HeldAsBlock = "block"

// Reviewers stand for the gate's settings. Their functions are the gate itself, which this package cannot import.
type Reviewers struct {
	// Floor is the lowest of their floors that covers the pool, in instances. It may be nil.
	Floor *float64
	// MaxTermMonths holds what the gate cannot see to the same term as what it can.
	MaxTermMonths float64
	// MaxNonCancellable and MaxMonthlyCost do the same for its dollars. Each is nil if it is not set.
	MaxNonCancellable, MaxMonthlyCost *float64
	// SingleTenant is true if a requirement asks it of the pool.
	SingleTenant bool
	// Weaknesses replace the default checks of the evidence. Each is a sentence with its remedy.
	Weaknesses []string
	// Judge says what the gate makes of the orders. It also gets what is held outside the plan.
	Judge func(pool Pool, orders []Order, held []Holding) (Gate, error)
}
