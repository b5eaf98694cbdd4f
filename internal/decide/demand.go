package decide

import (
	"math"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
)

const (
	dayHours   = 24
	monthHours = 30 * dayHours
)

// Demand is a list of hourly means.
//
// Several methods take breakEven, the committed rate over the on-demand one.
type Demand []float64

// Above is the demand that is left once a quantity is served.
func (d Demand) Above(held float64) Demand {
	rest := make(Demand, len(d))
	for i, mean := range d {
		rest[i] = max(0, mean-held)
	}
	return rest
}

func (d Demand) last(hours int) Demand { return d[max(0, len(d)-hours):] }

// Total is the demand in unit-hours.
func (d Demand) Total() float64 { return d.Served(math.Inf(1)) }

// Mean is 0 for no hours.
func (d Demand) Mean() float64 { return d.Total() / float64(max(1, len(d))) }

// Served is the unit-hours that a quantity covers.
func (d Demand) Served(quantity float64) float64 {
	served := 0.0
	for _, mean := range d {
		served += min(mean, quantity)
	}
	return served
}

// Saving is what a quantity saves against all on-demand, in on-demand unit-hours.
func (d Demand) Saving(quantity, breakEven float64) float64 {
	return d.Served(quantity) - quantity*breakEven*float64(len(d))
}

// Percentile is by nearest rank. p is from 0 to 1.
func (d Demand) Percentile(p float64) float64 {
	// A product that should be whole can come out just above, and would then round up a rank too far.
	const slack = 1e-9
	rank := int(math.Ceil(p*float64(len(d)) - slack))
	rank = max(1, min(len(d), rank))
	return slices.Sorted(slices.Values(d))[rank-1]
}

// Best is the least whole quantity with the greatest saving.
func (d Demand) Best(breakEven float64) float64 {
	if breakEven >= 1 {
		return 0
	}
	// A unit pays while it is busy for more than breakEven of the hours, so the best level is next to that percentile.
	below := math.Floor(d.Percentile(1 - breakEven))
	above := below + 1
	const noise = 1e-7
	if d.Saving(above, breakEven) > d.Saving(below, breakEven)+noise {
		return above
	}
	return below
}

// share is 0 of nothing.
func share(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return decimal.Round(part / whole)
}
