// Package advice prices each way to hold a pool's capacity for a period, and recommends one. It is pure.
//
// Each product turns the need into a purchase: what to order, and the bills that follow. One piece of arithmetic, in
// cost.go, then prices every purchase against the same demand.
package advice

import (
	"cmp"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
)

// Advise prices the options and recommends one. It refuses a need that cannot be, and evidence that the gate denies.
func Advise(request Request, now time.Time) (Result, error) {
	n, err := newNeed(request, now)
	if err != nil {
		return Result{}, err
	}
	var options []Option
	for _, p := range n.purchases() {
		option := n.price(p)
		option.Gate, err = n.judge(option)
		if err != nil {
			return Result{}, err
		}
		options = append(options, option)
	}
	result := n.describe()
	result.Options = n.bestOfEachProduct(options)
	n.recommend(&result)
	result.Warnings = n.warnings(result)
	result.Caveats = n.caveats(result)
	return result, nil
}

// purchases has one for each term that has a price, so a product may have several.
func (n need) purchases() []purchase {
	return slices.Concat(
		[]purchase{n.onDemand(), n.reservation(), n.futureReservation(), n.blocks()},
		n.savingsPlans(),
		n.reservedInstances(),
		n.quotes(),
	)
}

// bestOfEachProduct keeps one term of each product, and every quote.
func (n need) bestOfEachProduct(options []Option) []Option {
	var kept []Option
	for _, option := range options {
		last := len(kept) - 1
		isAnotherTerm := last >= 0 && kept[last].Product == option.Product && option.Product != OutsideQuote
		switch {
		case !isAnotherTerm:
			kept = append(kept, option)
		case n.compareTerms(option, kept[last]) < 0:
			kept[last] = option
		}
	}
	return kept
}

// compareTerms prefers a term that the settings allow, and then the cheaper.
func (n need) compareTerms(a, b Option) int {
	return cmp.Or(falseFirst(n.bindsTooLong(a), n.bindsTooLong(b)), cmp.Compare(score(a), score(b)))
}

func (n need) describe() Result {
	result := Result{
		InstanceType:     n.Pool.InstanceType,
		Region:           n.Pool.Region,
		Zone:             n.Pool.Zone,
		InstanceCount:    n.count,
		CountAsked:       n.Count > 0,
		Quantity:         n.quantity(),
		Unit:             n.unit,
		UnitsPerInstance: n.size,
		Label:            n.label(),
		AdvisedAt:        n.now,
		Start:            n.period.from,
		End:              n.period.to,
		Days:             n.Days,
		Hours:            n.period.hours(),
		Demand: Demand{
			Floor:         n.floor,
			Mean:          decimal.Round(n.demand.Mean()),
			Peak:          slices.Max(n.demand),
			Falling:       n.falling,
			Held:          n.mostHeld(n.period),
			HeldOverFloor: n.overFloor(0, n.period),
			InstanceHours: decimal.Round(n.wanted()),
		},
		OnDemandSource: n.Prices.OnDemand.Source,
		Holdings:       n.held,
		HeldFrom:       n.heldFrom(),
	}
	result.OnDemandRate, result.OnDemandUnitRate = n.rates(n.Prices.OnDemand)
	return result
}
