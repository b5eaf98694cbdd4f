package decide

import (
	"fmt"
	"math"
)

// peakTolerance is how far peak_factor may be above the history's before it counts as a buffer.
const peakTolerance = 1.1

// addFlags points out the two ways in which a ramp usually asks for too much.
func (r *RampResult) addFlags(spec RampSpec, measuredPeakFactor float64) {
	raise := func(flag, caveat string) {
		r.Flags = append(r.Flags, flag)
		r.Caveats = append(r.Caveats, caveat)
	}
	hasHeadroom, hasTarget := spec.Headroom > 0, spec.TargetUtilization > 0
	hasBuffer := hasHeadroom || hasTarget
	peakIsPadded := spec.History != nil && spec.PeakFactor > measuredPeakFactor*peakTolerance
	switch {
	case hasHeadroom && hasTarget && spec.TargetUtilization < 1:
		raise("stacked_buffers", "headroom and target_utilization are the same buffer. Only the larger was applied.")
	case hasBuffer && peakIsPadded:
		raise("stacked_buffers", fmt.Sprintf(
			"peak_factor is above the %.2f that the history shows, so it is a second buffer on top of the headroom.",
			measuredPeakFactor))
	}

	monthlyGrowth := spec.growthAfter(1)
	compounds := spec.Growth == CompoundGrowth && monthlyGrowth != 1
	if compounds && spec.History != nil && !showsCompounding(spec.History.Means(), monthlyGrowth) {
		raise("exponential_on_linear",
			"Growth is set to compound, and the history grows in a straight line or not at all.")
	}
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
