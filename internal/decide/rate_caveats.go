package decide

import (
	"fmt"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// deepestDiscount is a little over the 72% that AWS advertises for three years paid upfront.
const deepestDiscount = 0.75

// believable is a range of on-demand dollars an hour. The ranges are wide, since they only catch a wrong unit.
type believable struct{ least, most float64 }

var (
	anyGPU  = believable{least: 0.1, most: 25}
	anyVCPU = believable{least: 0.002, most: 1.5}
	// gpuRates are for the models that are sold eight to an instance, where the mistake is dearest.
	gpuRates = map[string]believable{
		"a100": {least: 0.7, most: 8}, "h100": {least: 1, most: 16}, "h200": {least: 1.2, most: 18},
		"b200": {least: 2, most: 25}, "b300": {least: 2.5, most: 30}, "gb200": {least: 3, most: 35},
	}
)

// UnitCaveats doubts an on-demand rate that looks like another unit's. The instance type may be empty.
func UnitCaveats(rate float64, unit, instanceType string) []string {
	expected, known := believableRate(catalog.Unit(unit), instanceType)
	if !known || (rate >= expected.least && rate <= expected.most) {
		return nil
	}
	level, likely := "high", "an instance's"
	if rate < expected.least {
		level, likely = "low", "a smaller unit's"
	}
	if rate > expected.most && unit == string(catalog.Instance) {
		likely = "a day's or a month's"
	}
	return []string{fmt.Sprintf("An on-demand rate of $%v an hour is too %s for %s, and may be %s. "+
		"Rates are for one unit of the history, so check it: every sum depends on it.",
		*rounded(rate), level, words.Amount(1, unit), likely)}
}

func believableRate(unit catalog.Unit, instanceType string) (believable, bool) {
	perGPU, listed := gpuRates[catalog.ModelOf(instanceType)]
	if !listed {
		perGPU = anyGPU
	}
	shape, known := catalog.Lookup(instanceType)
	if !known || shape.Units(unit) == 0 {
		expected, has := map[catalog.Unit]believable{catalog.GPU: perGPU, catalog.VCPU: anyVCPU}[unit]
		return expected, has
	}
	each, count := anyVCPU, float64(shape.VCPUs)
	if shape.GPUs > 0 {
		each, count = perGPU, shape.GPUs
	}
	share := count / shape.Units(unit)
	return believable{least: each.least * share, most: each.most * share}, true
}

// DiscountCaveats doubts a rate that is too far from the on-demand one to be for the same unit.
func DiscountCaveats(onDemandRate, rate float64, name string) []string {
	const mostMarkup = 3
	const remedy = "Check that both rates are for the same unit, and that any upfront fee is spread over the term."
	discount := 1 - rate/onDemandRate
	switch {
	case discount > deepestDiscount:
		return []string{fmt.Sprintf("A discount of %s (%s) is deeper than any that AWS lists. %s",
			words.Percent(discount), name, remedy)}
	case rate > mostMarkup*onDemandRate:
		return []string{fmt.Sprintf("A rate of %s times the on-demand one (%s) is hard to believe. %s",
			words.Number(rate/onDemandRate), name, remedy)}
	}
	return nil
}
