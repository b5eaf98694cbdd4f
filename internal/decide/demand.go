// Package decide weighs a commitment against the demand that it would have served.
package decide

import (
	"math"
	"slices"
)

// Demand is a list of hourly means.
type Demand []float64

// Above is the demand that is left once a quantity is served.
func (d Demand) Above(held float64) Demand {
	rest := make(Demand, len(d))
	for i, mean := range d {
		rest[i] = max(0, mean-held)
	}
	return rest
}

// Total is the demand in unit-hours.
func (d Demand) Total() float64 { return d.Served(math.Inf(1)) }

// Served is the unit-hours that a quantity covers.
func (d Demand) Served(quantity float64) float64 {
	served := 0.0
	for _, mean := range d {
		served += min(mean, quantity)
	}
	return served
}

// Saving is what a quantity saves against all on-demand, in on-demand unit-hours. ratio is the committed rate over the on-demand one.
func (d Demand) Saving(quantity, ratio float64) float64 {
	return d.Served(quantity) - quantity*ratio*float64(len(d))
}

// Percentile is by nearest rank. p is from 0 to 1.
func (d Demand) Percentile(p float64) float64 {
	rank := int(math.Ceil(p*float64(len(d)) - 1e-9))
	return slices.Sorted(slices.Values(d))[max(0, min(len(d), rank)-1)]
}

// Best is the least whole quantity with the greatest saving.
func (d Demand) Best(ratio float64) float64 {
	if ratio >= 1 {
		return 0
	}
	// A unit pays while it is busy for more than ratio of the hours, so the best level is next to that percentile.
	below := math.Floor(d.Percentile(1 - ratio))
	if d.Saving(below+1, ratio) > d.Saving(below, ratio)+1e-7 {
		return below + 1
	}
	return below
}
