package advice

import (
	"fmt"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

func (n need) caveats(result Result) []string {
	caveats := slices.Concat(n.rateCaveats(), n.heldCaveats(result), n.blockCaveats(result), n.Caveats)
	if !result.Wait {
		caveats = append(caveats, n.trendSentences()...)
	}
	if n.falling && n.Count > 0 {
		caveats = append(caveats, "Demand is falling, so the months ahead may use less than these figures assume.")
	}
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
	if len(result.HeldFrom) == 0 {
		caveats = append(caveats, "Nothing that is already held was counted, and a floor can be spent only once.")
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
