package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/sizing"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/source"
)

//go:embed page.html
var pageHTML string

// Evidence is what a sizing page shows. Backtest has only caveats where the history is too short for one.
type Evidence struct {
	Measurement source.Measurement
	BreakEven   sizing.BreakEven
	Backtest    sizing.Backtest
}

// plot is a chart. Its points run from 0 to 100 each way, and are stretched to fit.
type plot struct {
	Title, Band, Line        string
	Top, Bottom, Left, Right string
	Levels, Marks            []mark
}

type mark struct {
	Label, Class string
	At           float64
}

func points(values []float64, low, high float64, backward bool) string {
	all := make([]string, len(values))
	for i, value := range values {
		all[i] = fmt.Sprintf("%.2f,%.2f", 100*float64(i)/float64(max(1, len(values)-1)), 100-100*(value-low)/(high-low))
	}
	if backward {
		slices.Reverse(all)
	}
	return strings.Join(all, " ")
}

func (e Evidence) plots() []plot {
	const samples = 360
	m, quantity := e.Measurement, *e.BreakEven.Quantity
	top, demand := max(1, math.Ceil(1.08*max(m.Peak, quantity))), sizing.Demand(m.History.Means())
	levels := []mark{{"floor " + number(m.Floor), "floor", 100 * m.Floor / top}, {"commitment " + number(quantity), "commit", 100 * quantity / top}}
	var lows, highs, durations, costs []float64
	for _, s := range spans(m.History.Hours, samples) {
		lows, highs = append(lows, min(s.low, s.high)), append(highs, s.high)
	}
	sorted := slices.Sorted(slices.Values(demand))
	for i := range samples + 1 {
		durations = append(durations, sorted[(len(sorted)-1)*(samples-i)/samples])
		costs = append(costs, 1-demand.Saving(top*float64(i)/samples, e.BreakEven.BreakEvenUtilization)/max(1, demand.Total()))
	}
	least, most := math.Floor(slices.Min(costs)*20-1)/20, max(1.05, min(1.3, slices.Max(costs)))
	best := *e.BreakEven.OptimalQuantity
	return []plot{{
		Title: "Demand over time", Band: points(highs, 0, top, false) + " " + points(lows, 0, top, true), Levels: levels,
		Top: number(top), Bottom: "0", Left: m.WindowStart.Format(time.DateOnly), Right: m.WindowEnd.Format(time.DateOnly),
	}, {
		Title: "Share of hours with at least this demand", Line: points(durations, 0, top, false), Levels: levels, Top: number(top), Bottom: "0", Left: "0%", Right: "100%",
		Marks: []mark{{"break-even", "commit", 100 * min(1, e.BreakEven.BreakEvenUtilization)}},
	}, {
		Title: "Cost against all on-demand, by commitment", Line: points(costs, least, most, false), Top: percent(most), Bottom: percent(least), Left: "0", Right: amount(top, string(m.Unit)),
		Levels: []mark{{"on-demand", "plain", 100 * (1 - least) / (most - least)}},
		Marks:  []mark{{"floor", "floor", 100 * m.Floor / top}, {"hindsight " + number(best), "commit", 100 * best / top}},
	}}
}

// Page writes one HTML page that needs no other file, and runs no script.
func Page(w io.Writer, e Evidence) error {
	page, err := template.New("page").Parse(pageHTML)
	if err != nil {
		return err
	}
	var facts rows
	m := e.Measurement
	addMeasurement(&facts, m)
	addBreakEven(&facts, e.BreakEven, string(m.Unit))
	return page.Execute(w, struct {
		Title         string
		Facts, Rows   [][]string
		Header, Notes []string
		Plots         []plot
	}{"Floor of " + amount(m.Floor, string(m.Unit)), facts.pairs, backtestRows(e.Backtest), backtestHeader, slices.Concat(m.Caveats, e.BreakEven.Caveats, e.Backtest.Caveats), e.plots()})
}
