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
	// Demand has dropped when its last day is under this share of what is usual for that day of the week.
	droppedBelow = 0.5
	// longestRestDays is a long weekend.
	longestRestDays = 3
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

// HasDropped sees a fall that is too recent to move a week's mean. It compares the last day with the same hours of
// earlier weeks. A day that is usually quiet shows nothing, so it then takes in the day before too.
func (d Demand) HasDropped() bool {
	const weekHours = 7 * dayHours
	if len(d) < 4*weekHours {
		return false
	}
	quiet := droppedBelow * d.last(4*weekHours).Mean()
	for days := 1; days <= longestRestDays+1; days++ {
		hours := days * dayHours
		var earlier []float64
		for weeks := 1; weeks <= 3; weeks++ {
			earlier = append(earlier, d[:len(d)-weeks*weekHours].last(hours).Mean())
		}
		// The middle one, so that one holiday or spike does not set it.
		slices.Sort(earlier)
		usual := earlier[1]
		if d.last(hours).Mean() < droppedBelow*usual {
			return true
		}
		if usual >= quiet {
			return false
		}
	}
	return false
}

// Forecast is a quantity for the months ahead: a low percentile of the last 14 days, and nothing while demand is
// falling or has dropped. It is often above the floor, and errs high if demand falls after it.
func (d Demand) Forecast(breakEven float64) float64 {
	if breakEven >= 1 || d.Falling() || d.HasDropped() {
		return 0
	}
	lastFortnight := d.last(14 * dayHours)
	return math.Floor(lastFortnight.Percentile(caution * (1 - breakEven)))
}
