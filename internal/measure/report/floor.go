// Package report renders a measured floor: as text with a chart, or as an entry for the reviewers' settings.
package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
)

const (
	hourLayout = "2006-01-02 15:04"
	// lowestHoursShown keeps "Set by" on one line. The JSON lists more.
	lowestHoursShown = 3
	// spendBasis keeps a reader from committing to the floor itself.
	spendBasis = "On-Demand prices. Savings Plans commit discounted dollars: in all, at most the floor x (1 - discount)"
)

// Fact is one labelled line of a report.
type Fact struct{ Label, Text string }

// Advice is what was decided from a floor. It is printed under the chart.
type Advice struct {
	Facts   []Fact
	Caveats []string
}

// Text writes a measurement for a terminal. The advice may be empty.
func Text(w io.Writer, m measure.Measurement, advice Advice) error {
	var notes []Fact
	for _, caveat := range slices.Concat(m.Caveats, advice.Caveats) {
		notes = append(notes, Fact{"Note", caveat})
	}
	paragraphs := []string{twoColumns(Facts(m)), chart(m)}
	if len(advice.Facts) > 0 {
		paragraphs = append(paragraphs, twoColumns(advice.Facts))
	}
	if len(notes) > 0 {
		paragraphs = append(paragraphs, twoColumns(notes))
	}
	if m.SuggestedExclusion != nil {
		paragraphs = append(paragraphs, outage(m))
	}
	_, err := io.WriteString(w, strings.Join(paragraphs, "\n"))
	return err
}

func twoColumns(facts []Fact) string {
	var out strings.Builder
	for _, fact := range facts {
		fmt.Fprintf(&out, "%-11s%s\n", fact.Label, words.OneLine(fact.Text))
	}
	return out.String()
}

// Facts sums up a measurement.
func Facts(m measure.Measurement) []Fact {
	start, end := m.WindowStart.Format(hourLayout), m.WindowEnd.Format(hourLayout)
	resolution := strings.ReplaceAll(string(m.Resolution), "_", " ")
	facts := []Fact{
		{"Floor", Quantity(m.Floor, m.Unit, m.FloorInstances)},
		{"Set by", lowestHours(m)},
		demand(m),
		{"Window", fmt.Sprintf("%s to %s UTC: %s", start, end, hoursCounted(m))},
		{"Source", fmt.Sprintf("%s (%s)", m.SourceName, resolution)},
	}
	if m.Unit == catalog.HourlySpend {
		facts = slices.Insert(facts, 1, Fact{"Basis", spendBasis})
	}
	if m.ReadAs != "" {
		facts = append(facts, Fact{"Read as", m.ReadAsInBrief()})
	}
	for _, e := range m.Exclusions {
		from, until := e.Start.UTC().Format(hourLayout), e.End.UTC().Format(hourLayout)
		facts = append(facts, Fact{"Excluded", fmt.Sprintf("%s to %s UTC: %s", from, until, e.Reason)})
	}
	return facts
}

func demand(m measure.Measurement) Fact {
	if m.Unit == catalog.HourlySpend {
		peak := words.Amount(m.Peak, string(m.Unit))
		return Fact{"Spend", fmt.Sprintf("mean %s, peak %s", words.Number(m.Mean), peak)}
	}
	return Fact{"Demand", fmt.Sprintf("mean %s, peak %s", words.Number(m.Mean), words.Number(m.Peak))}
}

// Quantity writes an amount with the instances that it comes to, as in "32 GPUs (4 x p5.48xlarge)".
func Quantity(value float64, unit catalog.Unit, instances map[string]int64) string {
	amount := words.Amount(value, string(unit))
	if len(instances) == 0 {
		return amount
	}
	var choices []string
	for _, instanceType := range slices.Sorted(maps.Keys(instances)) {
		choices = append(choices, fmt.Sprintf("%d x %s", instances[instanceType], instanceType))
	}
	return amount + " (" + strings.Join(choices, ", or ") + ")"
}

func hoursCounted(m measure.Measurement) string {
	return fmt.Sprintf("%s, %d missing, %d ignored", words.Count(m.Hours, "hour"), m.HoursMissing, m.HoursIgnored)
}

func lowestHours(m measure.Measurement) string {
	if m.FloorWithoutLowest == nil {
		return "every hour"
	}
	var when []string
	for _, hour := range m.LowestHours[:min(lowestHoursShown, len(m.LowestHours))] {
		when = append(when, hour.Format(hourLayout))
	}
	if m.HoursAtFloor > len(when) {
		when = append(when, "...")
	}
	otherwise := words.Amount(*m.FloorWithoutLowest, string(m.Unit))
	hours := words.Count(m.HoursAtFloor, "hour")
	return fmt.Sprintf("%s (%s); otherwise %s", hours, strings.Join(when, ", "), otherwise)
}
