package decide

import (
	"fmt"
	"math"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

const (
	// peakTolerance is how far peak_factor may be above the history's before it counts as a buffer.
	peakTolerance = 1.1
	// The history supports growth of up to growthTolerance times its own, and growthMargin more.
	growthTolerance = 1.5
	growthMargin    = 0.02
	// Demand that loses more than fallingGrowth a month is falling.
	fallingGrowth = -0.02
	// Growth is measured over whole weeks, so that weekends do not tilt it.
	leastGrowthWeeks = 8
	mostGrowthWeeks  = 26
)

const demandFallingFlag = "demand_falling"

func (r *RampResult) raise(flag, caveat string) {
	r.Flags = append(r.Flags, flag)
	r.Caveats = append(r.Caveats, caveat)
}

// addFlags points out the ways in which a ramp usually asks for too much.
func (r *RampResult) addFlags(spec RampSpec, measuredPeakFactor float64) {
	hasHeadroom, hasTarget := spec.Headroom > 0, spec.TargetUtilization > 0
	hasBuffer := hasHeadroom || hasTarget
	peakIsPadded := spec.History != nil && spec.PeakFactor > measuredPeakFactor*peakTolerance
	switch {
	case hasHeadroom && hasTarget && spec.TargetUtilization < 1:
		r.raise("stacked_buffers", "headroom and target_utilization are the same buffer. Only the larger was applied.")
	case hasBuffer && peakIsPadded:
		r.raise("stacked_buffers", fmt.Sprintf(
			"peak_factor is above the %.2f that the history shows, so it is a second buffer on top of the headroom.",
			measuredPeakFactor))
	}

	monthlyGrowth := spec.growthAfter(1)
	compounds := spec.Growth == CompoundGrowth && monthlyGrowth > 1
	if compounds && spec.History != nil && !showsCompounding(spec.History.Means(), monthlyGrowth) {
		r.raise("exponential_on_linear",
			"Growth is set to compound, and the history grows in a straight line or not at all.")
	}
	if spec.History != nil {
		r.flagGrowth(spec.History.Means(), monthlyGrowth-1)
		r.flagFall(spec.History.Means())
	}
	first, last := r.Schedule[0], r.Schedule[len(r.Schedule)-1]
	if r.TotalNetNew > 0 && last.Needed < first.Needed {
		r.Caveats = append(r.Caveats, fmt.Sprintf("The plan falls from %s to %d, so what is added may soon be idle. "+
			"Add it with no commitment.", words.Count(int(first.Needed), "instance"), last.Needed))
	}
}

// flagFall doubts a request for more, which rests on the peak of the last 30 days.
func (r *RampResult) flagFall(demand Demand) {
	var sign string
	switch {
	case r.TotalNetNew == 0:
		return
	case demand.HasDropped():
		sign = "Demand is under half of what is usual at this time of the week"
	case demand.Falling():
		sign = "The last week was well under the best recent month"
	case r.HistoryGrowth != nil && *r.HistoryGrowth < fallingGrowth:
		sign = fmt.Sprintf("The history falls %s a month", words.Percent(-*r.HistoryGrowth))
	default:
		return
	}
	r.raise(demandFallingFlag, sign+", and the plan adds instances for the peak of the last 30 days. "+
		"Wait, or plan the decline with a negative data_growth.")
}

// supportedGrowth leans the same way for a fall as for a rise: the plan may be somewhat more hopeful than the history.
func supportedGrowth(history float64) float64 {
	return max(history*growthTolerance, history/growthTolerance) + growthMargin
}

func growthInWords(monthly float64) string {
	switch {
	case monthly == 0:
		return "is flat"
	case monthly < 0:
		return "falls " + words.Percent(-monthly) + " a month"
	}
	return "grows " + words.Percent(monthly) + " a month"
}

func (r *RampResult) flagGrowth(demand Demand, planned float64) {
	r.HistoryGrowth = demand.monthlyGrowth()
	switch {
	case r.HistoryGrowth == nil && planned == 0:
	case r.HistoryGrowth == nil:
		r.Caveats = append(r.Caveats,
			fmt.Sprintf("The history is under %d weeks, so the growth could not be checked against it.",
				leastGrowthWeeks))
	case planned > supportedGrowth(*r.HistoryGrowth):
		r.raise("growth_above_history", fmt.Sprintf(
			"The plan %s, and the history %s. Commit to the rest only for demand that is agreed.",
			growthInWords(planned), growthInWords(*r.HistoryGrowth)))
	}
}

// monthlyGrowth is the slope of a straight line through the recent weeks' means, as a share of the last month's.
func (d Demand) monthlyGrowth() *float64 {
	const weekHours = 7 * dayHours
	weeks := min(mostGrowthWeeks, len(d)/weekHours)
	if weeks < leastGrowthWeeks {
		return nil
	}
	var covariance, variance float64
	fromMiddle := -float64(weeks-1) / 2
	for week := range slices.Chunk(d.last(weeks*weekHours), weekHours) {
		covariance += fromMiddle * week.Mean()
		variance += fromMiddle * fromMiddle
		fromMiddle++
	}
	risePerMonth := decimal.Round(covariance / variance * monthHours / weekHours)
	return new(share(risePerMonth, d.last(monthHours).Mean()))
}

// showsCompounding cuts the history in three. The second rise must beat the first by at least half of what
// compounding at this monthly multiple would add.
func showsCompounding(demand Demand, monthlyGrowth float64) bool {
	third := len(demand) / 3
	early := demand[:third].Mean()
	middle := demand[third : 2*third].Mean()
	late := demand[2*third:].Mean()
	firstRise, secondRise := middle-early, late-middle
	growthInAThird := math.Pow(monthlyGrowth, float64(third)/monthHours) - 1
	return firstRise > 0 && secondRise >= firstRise*(1+growthInAThird/2)
}
