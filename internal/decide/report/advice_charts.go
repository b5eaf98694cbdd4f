package report

import (
	"fmt"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	measurereport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/report"
)

// chartSteps is how many steps a line takes across a chart.
const chartSteps = 360

// level is a quantity that the charts draw across the demand.
type level struct {
	label, class string
	quantity     float64
}

func adviceCharts(r advice.Result, measured measure.Measurement) []chart {
	var levels []level
	if r.Demand.Held > 0 {
		levels = append(levels, level{label: "Already held", class: "held", quantity: r.Demand.Held})
	}
	if !r.Wait {
		withOrder := r.Demand.Held + r.Quantity
		levels = append(levels, level{label: "Held with this order", class: "order", quantity: withOrder})
	}
	duration := durationChart(measured, levels...)
	chosen := r.Chosen()
	hasDiscount := chosen.UnitRate != nil && r.OnDemandUnitRate != nil && *chosen.UnitRate < *r.OnDemandUnitRate
	if hasDiscount {
		breakEven := *chosen.UnitRate / *r.OnDemandUnitRate
		duration.addMark("Break-even: "+words.Percent(breakEven), "plain", breakEven)
		duration.Caption += " At this rate, what is needed in more hours than the break-even costs less than on demand."
	}
	return []chart{demandChart(measured, levels...), duration}
}

// demandFrame has an axis that is tall enough for the demand and for every level.
func demandFrame(m measure.Measurement, levels []level) chart {
	top := m.Peak
	for _, l := range levels {
		top = max(top, l.quantity)
	}
	return chart{Y: numberAxis(unitLabel(string(m.Unit)), 0, top, words.Number)}
}

func (c *chart) addLevels(m measure.Measurement, levels []level) {
	for _, l := range append([]level{{label: "Floor", class: "floor", quantity: m.Floor}}, levels...) {
		c.addLevel(fmt.Sprintf("%s: %s", l.label, words.Amount(l.quantity, string(m.Unit))), l.class, l.quantity)
	}
}

func demandChart(m measure.Measurement, levels ...level) chart {
	c := demandFrame(m, levels)
	c.Title = "Demand in the measured window"
	c.Caption = "The floor is the lowest hour, so all that is held under it was in use throughout."
	c.X = dateAxis(m.WindowStart, m.WindowEnd)

	bands := measurereport.Bands(m.History.Hours, chartSteps)
	width := m.WindowEnd.Sub(m.WindowStart) / time.Duration(len(bands))
	var lows, highs []point
	for i, band := range bands {
		// Hours that do not count have no range, and are stepped over.
		if band.Low > band.High {
			continue
		}
		from := m.WindowStart.Add(time.Duration(i) * width)
		for _, at := range []time.Time{from, from.Add(width)} {
			lows = append(lows, point{seconds(at), band.Low})
			highs = append(highs, point{seconds(at), band.High})
		}
	}
	c.addBand("Demand, lowest to highest", lows, highs)
	c.addLevels(m, levels)
	return c
}

func durationChart(m measure.Measurement, levels ...level) chart {
	c := demandFrame(m, levels)
	c.Title = "How often each amount is needed"
	c.Caption = "The hours of the window, from the busiest to the quietest."
	c.X = numberAxis("share of hours with at least this demand", 0, 1, briefPercent)

	sorted := slices.Sorted(slices.Values(m.History.Means()))
	var curve []point
	for step := range chartSteps + 1 {
		rank := (len(sorted) - 1) * (chartSteps - step) / chartSteps
		curve = append(curve, point{float64(step) / chartSteps, sorted[rank]})
	}
	c.addBand("Demand, by hourly mean", []point{{0, 0}, {1, 0}}, curve)
	c.addLevels(m, levels)
	return c
}

// costBars is a bar for each option that has a price, on one axis of dollars.
type costBars struct {
	X    axis
	Bars []costBar
}

type costBar struct {
	Name, Total string
	Chosen      bool
	Parts       []costPart
}

// costPart is a Width, as a percentage of the axis.
type costPart struct {
	Class string
	Width float64
}

// costsOf returns nil with fewer than two prices to compare.
func costsOf(options []advice.Option) *costBars {
	priced := slices.DeleteFunc(slices.Clone(options), func(option advice.Option) bool { return option.Cost == nil })
	if len(priced) < 2 {
		return nil
	}
	dearest := 0.0
	for _, option := range priced {
		dearest = max(dearest, *option.TotalCost)
	}
	costs := &costBars{X: numberAxis("", 0, dearest, briefDollars)}
	for _, option := range priced {
		costs.Bars = append(costs.Bars, costBar{
			Name:   option.Name,
			Total:  words.Dollars(*option.TotalCost),
			Chosen: option.Recommended,
			Parts: []costPart{
				{Class: "in-period", Width: costs.X.percent(option.Cost.InPeriod)},
				{Class: "burst", Width: costs.X.percent(option.Cost.Burst)},
				{Class: "outside", Width: costs.X.percent(option.Cost.BeforeStart + option.Cost.AfterEnd)},
			},
		})
	}
	return costs
}
