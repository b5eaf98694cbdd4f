package usage

import (
	"math"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
)

// hourSum adds up an hour in two ways, since it is not known until the end whether the series share timestamps.
type hourSum struct {
	// By instant, for series that do. instants are in order of time, and latest is the one last added to.
	instants []instant
	latest   int
	// allTimes counts the instants of this hour and of the others.
	allTimes *int

	// By series, for those that do not: the sums of their minimums and of their means.
	minimums, means float64
	// loneSamples is the sum of samples whose series has no neighbour to tell its step by.
	loneSamples float64

	// finestStep is the least step of any series, and coarsestSteadyStep the greatest of those that never paused.
	finestStep, coarsestSteadyStep float64
}

// instant is the total of all series at one time.
type instant struct {
	at    int64
	total float64
}

func (h *hourSum) add(at int64, value float64) {
	sameInstant := h.latest < len(h.instants) && h.instants[h.latest].at == at
	if !sameInstant {
		h.latest = h.placeOf(at)
	}
	h.instants[h.latest].total += value
}

// placeOf finds an instant, and makes it if it is new.
func (h *hourSum) placeOf(at int64) int {
	place, found := slices.BinarySearchFunc(h.instants, at, func(i instant, at int64) int { return int(i.at - at) })
	if !found {
		h.instants = slices.Insert(h.instants, place, instant{at: at})
		*h.allTimes++
	}
	return place
}

// aligned reports whether the series share their timestamps, so that an instant's total is the whole demand then.
// To take them for aligned wrongly can only lower the minimum.
func (h *hourSum) aligned() bool {
	if h.finestStep == unknownStep {
		return true
	}
	oneGrid := float64(len(h.instants)) <= math.Ceil(hourSeconds/h.finestStep)
	// An hourly series beside a minutely one is on its grid, but is not absent for the other 59 minutes.
	oneStep := h.coarsestSteadyStep <= gridTolerance*h.finestStep
	return oneGrid && oneStep
}

func (h *hourSum) sampledSeveralTimes() bool {
	if h.finestStep < hourSeconds/gridTolerance {
		return true
	}
	return len(h.instants) > 1 && h.aligned()
}

func (h *hourSum) result() Hour {
	least, sum := math.Inf(1), 0.0
	for _, i := range h.instants {
		least = min(least, i.total)
		sum += i.total
	}
	mean := sum / float64(len(h.instants))
	if !h.aligned() {
		// Each way of adding up falls short of the truth, so the greater is the nearer.
		least = max(least, h.minimums)
		// A lone sample stands for one step of the finest series.
		meanBySeries := h.means + h.loneSamples*h.finestStep/hourSeconds
		mean = max(mean, least, meanBySeries)
	}
	return Hour{Min: decimal.Round(least), Mean: decimal.Round(mean), Present: true}
}
