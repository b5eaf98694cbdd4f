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
		remedy := "Release it, or let it end."
		if q.countsSpend() {
			remedy = "Let it end."
		}
		caveats = append(caveats, fmt.Sprintf("What is already committed is %s over the floor. %s",
			words.Amount(*r.HeldOverFloor, unit), remedy))
	}
	whole := inWholeInstances(*q.History, *r.OrderedQuantity)
	if whole < decimal.Round(*r.OrderedQuantity) {
		caveats = append(caveats, fmt.Sprintf("The quantity is not whole instances: %s can be ordered.",
			words.Amount(whole, unit)))
	}
	return caveats
}

func (r *BreakEvenResult) savingsPlanCaveats(q Quote) []string {
	caveats := []string{fmt.Sprintf("A Savings Plan runs for %d or %d months. That is over the gate's default "+
		"max_term_months, so any plan needs a long_term waiver.", shortPlanMonths, longPlanMonths)}
	if r.LossMonths != shortPlanMonths && r.LossMonths != longPlanMonths {
		caveats = append(caveats, fmt.Sprintf("No plan is sold for %s, so a real one costs more or less than this says.",
			words.Count(int(r.LossMonths), "month")))
	}
	if q.AlreadyCommitted > r.AlreadyCommitted {
		caveats = append(caveats, fmt.Sprintf("The $%.2f an hour that the bill shows to be covered counts as "+
			"already committed, since less was given.", q.AlreadyCommitted))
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
	if q.countsSpend() {
		caveats = append(caveats, r.savingsPlanCaveats(q)...)
	} else if q.TermMonths > r.MaxTermMonths {
		caveats = append(caveats, fmt.Sprintf("The term of %d months is over the %d that this quote earns. "+
			"Twelve need a discount of at least 40%% and a right to swap hardware.", q.TermMonths, r.MaxTermMonths))
	}
	return append(caveats, r.historyCaveats(q)...)
}
