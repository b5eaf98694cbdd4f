// Package ladder sizes a standing commitment that is topped up every week, so that it also runs off in steps.
//
// One rule, in policy.go, gives both today's purchase and each purchase of the replay. The replay is scored against
// the best ladder in hindsight, which decide.Demand.BestLadder solves exactly.
// The package is pure: the clock is passed in.
package ladder

import (
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
)

// Result is what to buy now, and how buying that way would have fared.
// Quantities are in the history's unit, which for hourly_spend is On-Demand dollars an hour.
type Result struct {
	Unit          string  `json:"unit"`
	Limit         Limit   `json:"limit"`
	TermDays      int     `json:"term_days"`
	OnDemandRate  float64 `json:"on_demand_rate"`
	CommittedRate float64 `json:"committed_rate"`

	// Advice is the decision in a sentence or two. It also says why BuyNow is 0, nil or stale.
	Advice string `json:"advice"`
	// BuyNow is nil when the evidence allows no advice, and Withheld then says why.
	BuyNow   *float64 `json:"buy_now"`
	Withheld []string `json:"withheld"`
	// Stale is true when the data is too old for the gate. AsOf is then the data's end, and otherwise now.
	Stale bool      `json:"stale"`
	AsOf  time.Time `json:"as_of"`
	// BuyNowInstances are alternatives, not to be added.
	BuyNowInstances map[string]int64 `json:"buy_now_instances"`
	// BuyNowCommitment is a Savings Plan's commitment, in discounted dollars an hour. It is nil for other units.
	BuyNowCommitment *float64 `json:"buy_now_commitment"`
	// BuyNowCost is paid over the term, used or not. It is also the loss if demand ends at once.
	BuyNowCost float64 `json:"buy_now_cost"`

	// Floor is that of the last 90 days. Target is what the ladder builds up to.
	Floor    float64 `json:"floor"`
	Forecast float64 `json:"forecast"`
	Target   float64 `json:"target"`
	// AlreadyHeld is the most that is held at any time in the new term.
	AlreadyHeld float64 `json:"already_held"`
	// HeldCommitment is the same for the Savings Plans that were given, in discounted dollars.
	// It is nil for other units.
	HeldCommitment *float64 `json:"held_commitment"`
	// AboveFloor is the part of BuyNow that the floor does not cover.
	AboveFloor float64 `json:"above_floor"`
	// GateNeeds is what the reviewers' settings must gain for the purchase to pass.
	GateNeeds []GateNeed `json:"gate_needs"`
	// RunOff is when what is held ends, with BuyNow, the soonest first.
	RunOff []Ending `json:"run_off"`

	// Replay is nil for a history of 91 days or less.
	Replay  *Replay  `json:"replay"`
	Caveats []string `json:"caveats"`
}

// Ending is a quantity that runs off, and what is held after it.
type Ending struct {
	At       time.Time `json:"at"`
	Quantity float64   `json:"quantity"`
	Left     float64   `json:"left"`
}

// Plan works out this week's purchase, and replays the same rule over the history.
func Plan(spec Spec, now time.Time) (Result, error) {
	spec = spec.withDefaults()
	err := spec.validate()
	if err != nil {
		return Result{}, err
	}
	r := Result{
		Unit:          spec.History.Unit,
		Limit:         spec.Limit,
		TermDays:      spec.TermDays,
		OnDemandRate:  spec.OnDemandRate,
		CommittedRate: spec.CommittedRate,
		AsOf:          now.UTC().Truncate(time.Second),
		Stale:         now.Sub(spec.dataEnd()) > MaxAgeDays*day,
		GateNeeds:     []GateNeed{},
		Replay:        spec.replay(),
	}
	if r.Stale {
		r.AsOf = spec.dataEnd()
	}

	held := spec.holdings()
	outlook := spec.outlookAt(len(spec.History.Hours))
	r.Floor, r.Forecast, r.Target = outlook.floor, outlook.forecast, outlook.target
	r.AlreadyHeld = held.mostBetween(r.AsOf, r.AsOf.Add(spec.term()))
	if spec.countsSpend() {
		r.HeldCommitment = new(spec.heldCommitment(r.AsOf))
	}
	r.Withheld = spec.reasonsToWithhold(outlook, now)
	if len(r.Withheld) == 0 {
		r.addPurchase(spec, spec.topUp(outlook, held, r.AsOf))
		held = append(held, Held{Quantity: *r.BuyNow, Starts: r.AsOf, Expires: r.AsOf.Add(spec.term())})
	}
	r.RunOff = held.endingsAfter(r.AsOf)
	r.Advice = r.advice(spec, outlook)
	r.Caveats = r.caveats(spec, outlook)
	return r, nil
}

func (r *Result) addPurchase(spec Spec, quantity float64) {
	hourlyCost := quantity * spec.CommittedRate
	if spec.countsSpend() {
		hourlyCost = spec.commitmentFor(quantity)
		r.BuyNowCommitment = &hourlyCost
	}
	if hourlyCost == 0 {
		quantity = 0
	}
	r.BuyNow = &quantity
	r.BuyNowInstances = spec.History.Instances(quantity)
	r.BuyNowCost = decimal.Round(hourlyCost * spec.term().Hours())
	overFloor := max(0, r.AlreadyHeld+quantity-r.Floor)
	r.AboveFloor = decimal.Round(min(quantity, overFloor))
	if quantity > 0 {
		r.GateNeeds = r.gateNeeds(spec)
	}
}
