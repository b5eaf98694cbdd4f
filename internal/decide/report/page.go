package report

import (
	"embed"
	"html/template"
	"io"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	measurereport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/report"
)

//go:embed pages
var pageFiles embed.FS

// page is what pages/page.html is filled with, in the order in which it is read. A part that is empty is left out.
type page struct {
	Title, Subtitle string
	// Warnings could make the decision wrong, so they come before it.
	Warnings []string
	Decision string
	// Refused says that the decision is to give none.
	Refused bool
	Reasons []string
	// Remedy says how to leave out an outage that sets the floor.
	Remedy  *detail
	Figures []figure
	// Caveats come before the signature.
	Caveats []string
	// Checks are for the reader to confirm before signing.
	Checks      []string
	CanBeSigned bool

	Options *table
	Costs   *costBars
	Charts  []chart
	Tables  []table
	Details []detail
	Facts   []measurereport.Fact
	Terms   []measurereport.Fact
}

// figure is one of the few numbers that the decision rests on.
type figure struct {
	Label, Value, Note string
	IsDownside         bool
}

type table struct {
	Title, Caption string
	Header         []string
	Rows           []row
}

// row has a cell for each column, or else only a name and a Remark that spans the rest.
type row struct {
	Cells  []string
	Remark string
	Chosen bool
}

// detail is a heading with its sentences.
type detail struct {
	Title     string
	Sentences []string
	// Code is shown as it is to be pasted.
	Code []string
}

// tuneFirst is on every page, since a commitment fixes today's waste for its whole term.
const tuneFirst = "The serving path is tuned. The floor counts all that runs, wasted or not: batching, " +
	"quantization, caching and scaling down can lower it, and a commitment keeps paying for the waste. " +
	"If that work is still ahead, do it first and measure again."

// decisionTerms are for whoever signs, who may not have read the manual.
var decisionTerms = []measurereport.Fact{
	{Label: "Floor", Text: "The least that was in use in any hour that was measured."},
	{Label: "Burst", Text: "The demand above what is held and ordered. It runs on demand, at the full price."},
	{Label: "Serving path", Text: "The software that runs on these instances. It is tuned if the work to make it " +
		"need fewer instances is done."},
	{Label: "Gate", Text: "The check that allows or denies the order when it is planned in Terraform."},
}

// write gives one HTML page that needs no other file, and runs no script.
func (p page) write(w io.Writer) error {
	functions := template.FuncMap{"fromTop": func(percent float64) float64 { return 100 - percent }}
	layout, err := template.New("page.html").Funcs(functions).ParseFS(pageFiles, "pages/*")
	if err != nil {
		return err
	}
	return layout.Execute(w, p)
}

// unitLabel names an axis, as in "GPUs".
func unitLabel(unit string) string {
	label := strings.TrimSpace(strings.TrimPrefix(words.Amount(2, unit), "2"))
	if label == "" {
		return "units"
	}
	return label
}

func titled(title, pool string) string { return strings.TrimSuffix(title+": "+pool, ": ") }

// poolInWords leaves out what is not known.
func poolInWords(instanceTypes []string, place string) string {
	pool := strings.Join(instanceTypes, " or ")
	if pool != "" && place != "" {
		return pool + " in " + place
	}
	return pool + place
}
