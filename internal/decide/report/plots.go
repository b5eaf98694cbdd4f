package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	measurereport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/report"
)

const (
	// plotSteps is how many steps a line takes across a plot.
	plotSteps = 360
	// topMargin leaves room for a label above the highest line.
	topMargin = 1.08
)

// plot is a chart. Its points run from 0 to 100 each way, and are stretched to fit.
type plot struct {
	Title string
	// Band and Line are the points of an SVG polygon and polyline.
	Band, Line string
	// The labels at the ends of the axes.
	Top, Bottom, Left, Right string
	// Levels are horizontal lines, and Marks vertical ones.
	Levels, Marks []mark
}

type mark struct {
	Label, Class string
	At           float64
}

// top is the greatest quantity that the plots show.
func (e Evidence) top() float64 {
	highest := max(e.Measurement.Peak, *e.BreakEven.Quantity)
	return max(1, math.Ceil(topMargin*highest))
}

func (e Evidence) quantityMark(label, class string, quantity float64) mark {
	return mark{Label: label, Class: class, At: 100 * quantity / e.top()}
}

func (e Evidence) floorAndCommitment() []mark {
	floor, quantity := e.Measurement.Floor, *e.BreakEven.Quantity
	return []mark{
		e.quantityMark("floor "+words.Number(floor), "floor", floor),
		e.quantityMark("commitment "+words.Number(quantity), "commit", quantity),
	}
}

func (e Evidence) demandPlot() plot {
	var lows, highs []float64
	for _, band := range measurereport.Bands(e.Measurement.History.Hours, plotSteps) {
		lows = append(lows, min(band.Low, band.High))
		highs = append(highs, band.High)
	}
	// The outline runs along the highs, and back along the lows.
	back := points(lows, 0, e.top())
	slices.Reverse(back)
	return plot{
		Title:  "Demand over time",
		Band:   strings.Join(append(points(highs, 0, e.top()), back...), " "),
		Top:    words.Number(e.top()),
		Bottom: "0",
		Left:   e.Measurement.WindowStart.Format(time.DateOnly),
		Right:  e.Measurement.WindowEnd.Format(time.DateOnly),
		Levels: e.floorAndCommitment(),
	}
}

func (e Evidence) durationPlot() plot {
	sorted := slices.Sorted(slices.Values(e.Measurement.History.Means()))
	var highestFirst []float64
	for step := range plotSteps + 1 {
		rank := (len(sorted) - 1) * (plotSteps - step) / plotSteps
		highestFirst = append(highestFirst, sorted[rank])
	}
	return plot{
		Title:  "Share of hours with at least this demand",
		Line:   strings.Join(points(highestFirst, 0, e.top()), " "),
		Top:    words.Number(e.top()),
		Bottom: "0",
		Left:   "0%",
		Right:  "100%",
		Levels: e.floorAndCommitment(),
		Marks:  []mark{{Label: "break-even", Class: "commit", At: 100 * min(1, e.BreakEven.BreakEvenUtilization)}},
	}
}

func (e Evidence) costPlot() plot {
	demand := decide.Demand(e.Measurement.History.Means())
	onDemand := max(1, demand.Total())
	var costShares []float64
	for step := range plotSteps + 1 {
		quantity := e.top() * float64(step) / plotSteps
		saving := demand.Saving(quantity, e.BreakEven.BreakEvenUtilization)
		costShares = append(costShares, 1-saving/onDemand)
	}
	// The axis starts at a multiple of 5% below the least cost, and ends between 105% and 130%.
	least := math.Floor(slices.Min(costShares)*20-1) / 20
	most := max(1.05, min(1.3, slices.Max(costShares)))
	best := *e.BreakEven.OptimalQuantity
	return plot{
		Title:  "Cost against all on-demand, by commitment",
		Line:   strings.Join(points(costShares, least, most), " "),
		Top:    words.Percent(most),
		Bottom: words.Percent(least),
		Left:   "0",
		Right:  words.Amount(e.top(), string(e.Measurement.Unit)),
		Levels: []mark{{Label: "on-demand", Class: "plain", At: 100 * (1 - least) / (most - least)}},
		Marks: []mark{
			e.quantityMark("floor", "floor", e.Measurement.Floor),
			e.quantityMark("hindsight "+words.Number(best), "commit", best),
		},
	}
}

// points spreads values from left to right, with low at the bottom and high at the top.
func points(values []float64, low, high float64) []string {
	all := make([]string, len(values))
	for i, value := range values {
		x := 100 * float64(i) / float64(max(1, len(values)-1))
		y := 100 - 100*(value-low)/(high-low)
		all[i] = fmt.Sprintf("%.2f,%.2f", x, y)
	}
	return all
}
