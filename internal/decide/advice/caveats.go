package advice

import (
	"fmt"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

const nothingHeldCounted = "Nothing that is already held was counted, and a floor can be spent only once."

// warnings are the doubts about the price and the count. A wrong rate goes first, since every sum depends on it.
func (n need) warnings(result Result) []string {
	warnings := slices.Concat(n.rateCaveats(), n.Warnings)
	if n.mayOrderTwice(result) {
		warnings = append(warnings, nothingHeldCounted+" If you hold any of this pool, the count is too high.")
	}
	if !result.Wait {
		warnings = append(warnings, n.trendSentences()...)
	}
	if n.falling && n.Count > 0 {
		warnings = append(warnings, "Demand is falling, so the months ahead may use less than these figures assume.")
	}
	return append([]string{}, warnings...)
}

// mayOrderTwice is true if the count is the whole floor only because nobody said what is held.
func (n need) mayOrderTwice(result Result) bool {
	return len(result.HeldFrom) == 0 && n.Count == 0 && n.count > 0
}

// caveats start with the result's warnings.
func (n need) caveats(result Result) []string {
	caveats := slices.Concat(result.Warnings, n.heldCaveats(result), n.blockCaveats(result), n.Caveats)
	if n.IsSingleTenant() {
		caveats = append(caveats, "The orders have dedicated tenancy, which costs more and cannot be shared. "+
			"Any rate that you give must be for that.")
	}
	return append([]string{}, slices.Concat(caveats, n.outlookCaveats())...)
}

func (n need) rateCaveats() []string {
	onDemand := n.Prices.OnDemand
	if !onDemand.known() {
		return nil
	}
	caveats := decide.UnitCaveats(onDemand.InstanceHour/n.size, n.unit, n.Pool.InstanceType)
	for _, rate := range n.allRates() {
		if rate.known() {
			caveats = append(caveats, decide.DiscountCaveats(onDemand.InstanceHour, rate.InstanceHour, rate.Source)...)
		}
	}
	return slices.Compact(caveats)
}

func (n need) heldCaveats(result Result) []string {
	var caveats []string
	if len(result.HeldFrom) == 0 && !n.mayOrderTwice(result) {
		caveats = append(caveats, nothingHeldCounted)
	}
	if result.Demand.HeldOverFloor > 0 {
		caveats = append(caveats, fmt.Sprintf("What is already held is %s over the floor. Release it, or let it end.",
			words.Amount(result.Demand.HeldOverFloor, n.unit)))
	}
	levels := n.levels(n.period)
	for _, level := range slices.Backward(levels) {
		heldLessAtEnd := levels[len(levels)-1].held < result.Demand.Held
		if heldLessAtEnd && level.held == result.Demand.Held {
			caveats = append(caveats, fmt.Sprintf("Some of what is held ends on %s, and its demand is priced on "+
				"demand from then. Ask again with that start to replace it.", date(level.to)))
			break
		}
	}
	return caveats
}
