package decide

import (
	"fmt"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// historyCaveats doubt the evidence, the unit of the rates, and what is held or asked for.
func (r *BreakEvenResult) historyCaveats(q Quote) []string {
	if q.History == nil {
		return nil
	}
	unit := q.History.Unit
	caveats := slices.Concat(q.weaknesses(), UnitCaveats(q.OnDemandRate, unit, onlyType(*q.History)))
	if *r.HeldOverFloor > 0 {
		caveats = append(caveats, fmt.Sprintf("What is already committed is %s over the floor. "+
			"Release it, or let it end.", words.Amount(*r.HeldOverFloor, unit)))
	}
	whole := inWholeInstances(*q.History, *r.OrderedQuantity)
	if whole < decimal.Round(*r.OrderedQuantity) {
		caveats = append(caveats, fmt.Sprintf("The quantity is not whole instances: %s can be ordered.",
			words.Amount(whole, unit)))
	}
	return caveats
}

func (r *BreakEvenResult) caveats(q Quote) []string {
	caveats := append([]string{}, DiscountCaveats(q.OnDemandRate, q.CommittedRate, "the committed rate")...)
	if r.Discount <= 0 {
		caveats = append(caveats, "There is no discount, as with a capacity reservation alone. "+
			"It is insurance: it secures capacity and saves nothing, and its idle cost is the premium.")
	}
	if isTrue(r.DemandFalling) {
		caveats = append(caveats,
			"Demand is falling, so the floor of the months ahead may be lower than this one. Wait before committing.")
	}
	if isTrue(r.AboveFloor) {
		caveats = append(caveats, "The quantity is above the floor, so part of it would have been idle.")
	}
	lastUnitLoses := r.MarginalUtilization != nil && *r.MarginalUtilization < r.BreakEvenUtilization
	if isTrue(r.Worthwhile) && lastUnitLoses {
		caveats = append(caveats, "The whole pays, but its last unit loses money: a smaller quantity saves more.")
	}
	if q.TermMonths > r.MaxTermMonths {
		caveats = append(caveats, fmt.Sprintf("The term of %d months is over the %d that this quote earns. "+
			"Twelve need a discount of at least 40%% and a right to swap hardware.", q.TermMonths, r.MaxTermMonths))
	}
	return append(caveats, r.historyCaveats(q)...)
}
