package decide

import (
	"math"
	"slices"
)

const (
	// Demand is falling when its last week is under this share of its best recent month.
	fallingBelow = 0.85
	// caution takes a lower percentile than would be best if the future were like the last fortnight.
	caution = 0.8
)

// Falling compares the last week with the highest of the last three 30-day means.
// A quiet week looks like a fall, which errs towards committing to nothing.
func (d Demand) Falling() bool {
	newestFirst := slices.Clone(d.last(3 * monthHours))
	slices.Reverse(newestFirst)
	bestMonth := 0.0
	for month := range slices.Chunk(newestFirst, monthHours) {
		// Part of a month counts only if there is nothing else.
		if len(month) == monthHours || bestMonth == 0 {
			bestMonth = max(bestMonth, month.Mean())
		}
	}
	lastWeek := d.last(7 * dayHours).Mean()
	return lastWeek < fallingBelow*bestMonth
}

// Forecast is a quantity for the months ahead: a low percentile of the last 14 days, and nothing while demand is
// falling. It is often above the floor, and errs high if demand falls after it.
func (d Demand) Forecast(breakEven float64) float64 {
	if breakEven >= 1 || d.Falling() {
		return 0
	}
	lastFortnight := d.last(14 * dayHours)
	return math.Floor(lastFortnight.Percentile(caution * (1 - breakEven)))
}
