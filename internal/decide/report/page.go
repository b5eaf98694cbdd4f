package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	measurereport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/report"
)

//go:embed page.html
var pageHTML string

// Evidence is what a sizing page shows.
type Evidence struct {
	Measurement measure.Measurement
	BreakEven   decide.BreakEvenResult
	Backtest    decide.BacktestResult
	// WhyNoBacktest is set in place of Backtest, as when the history is too short.
	WhyNoBacktest error
}

// page is what page.html is filled with.
type page struct {
	Title  string
	Facts  []measurereport.Fact
	Plots  []plot
	Header []string
	Rows   [][]string
	Notes  []string
}

// Page writes one HTML page that needs no other file, and runs no script.
func Page(w io.Writer, e Evidence) error {
	layout, err := template.New("page").Parse(pageHTML)
	if err != nil {
		return err
	}
	m := e.Measurement
	notes := slices.Concat(m.Caveats, e.BreakEven.Caveats, e.Backtest.Caveats)
	if e.WhyNoBacktest != nil {
		notes = append(notes, fmt.Sprintf("There is no backtest: %v.", e.WhyNoBacktest))
	}
	return layout.Execute(w, page{
		Title:  "Floor of " + words.Amount(m.Floor, string(m.Unit)),
		Facts:  slices.Concat(measurereport.Facts(m), breakEvenFacts(e.BreakEven, m.Unit)),
		Plots:  []plot{e.demandPlot(), e.durationPlot(), e.costPlot()},
		Header: backtestHeader,
		Rows:   backtestRows(e.Backtest),
		Notes:  notes,
	})
}
