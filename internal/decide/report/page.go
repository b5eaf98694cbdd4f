package report

import (
	_ "embed"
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

// Evidence is what a sizing page shows. Backtest has only caveats where the history is too short for one.
type Evidence struct {
	Measurement measure.Measurement
	BreakEven   decide.BreakEven
	Backtest    decide.Backtest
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
	return layout.Execute(w, page{
		Title:  "Floor of " + words.Amount(m.Floor, string(m.Unit)),
		Facts:  slices.Concat(measurereport.Facts(m), breakEvenFacts(e.BreakEven, m.Unit)),
		Plots:  []plot{e.demandPlot(), e.durationPlot(), e.costPlot()},
		Header: backtestHeader,
		Rows:   backtestRows(e.Backtest),
		Notes:  slices.Concat(m.Caveats, e.BreakEven.Caveats, e.Backtest.Caveats),
	})
}
