package decide

import (
	"math"
	"slices"
)

const (
	dayHours   = 24
	monthHours = 30 * dayHours
	// Demand is falling when its last week is under this share of its best recent month.
	fallingBelow = 0.85
	// caution takes a lower percentile than would be best if the future were like the last fortnight.
	caution = 0.8
)

// Mean is 0 for no hours.
func (d Demand) Mean() float64 { return d.Total() / float64(max(1, len(d))) }

func (d Demand) last(hours int) Demand { return d[max(0, len(d)-hours):] }

// Falling compares the last week with the highest of the last three 30-day means.
func (d Demand) Falling() bool {
	recent := slices.Clone(d.last(3 * monthHours))
	slices.Reverse(recent)
	best := 0.0
	for month := range slices.Chunk(recent, monthHours) {
		if len(month) == monthHours || best == 0 {
			best = max(best, month.Mean())
		}
	}
	return d.last(7*dayHours).Mean() < fallingBelow*best
}

// Forecast is a quantity for the months ahead: a low percentile of the last 14 days, and nothing while demand is falling.
func (d Demand) Forecast(ratio float64) float64 {
	if ratio >= 1 || d.Falling() {
		return 0
	}
	return math.Floor(d.last(14 * dayHours).Percentile(caution * (1 - ratio)))
}
