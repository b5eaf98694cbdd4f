package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/sizing"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/source"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

const hourLayout = "2006-01-02 15:04"

// rows is text in two columns, with the labels on the left.
type rows struct {
	strings.Builder
	pairs [][]string
}

func (r *rows) add(label, text string) {
	r.pairs = append(r.pairs, []string{label, text})
	fmt.Fprintf(r, "%-11s%s\n", label, inert(text))
}

// Floor writes a measurement for a terminal, with its break-even if there is one.
func Floor(w io.Writer, m source.Measurement, b *sizing.BreakEven) error {
	var out rows
	unit := string(m.Unit)
	addMeasurement(&out, m)
	out.WriteString("\n" + chart(m))
	caveats := m.Caveats
	if b != nil {
		out.WriteString("\n")
		addBreakEven(&out, *b, unit)
		caveats = slices.Concat(caveats, b.Caveats)
	}
	if len(caveats) > 0 {
		out.WriteString("\n")
	}
	for _, caveat := range caveats {
		out.add("Note", caveat)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func instances(counts map[string]int64) string {
	var choices []string
	for _, instanceType := range slices.Sorted(maps.Keys(counts)) {
		choices = append(choices, fmt.Sprintf("%d x %s", counts[instanceType], instanceType))
	}
	if len(choices) == 0 {
		return ""
	}
	return " (" + strings.Join(choices, ", or ") + ")"
}

func lowestHours(m source.Measurement) string {
	if m.FloorWithoutLowest == nil {
		return "every hour"
	}
	var when []string
	for _, hour := range m.LowestHours[:min(3, len(m.LowestHours))] {
		when = append(when, hour.Format(hourLayout))
	}
	if m.HoursAtFloor > len(when) {
		when = append(when, "...")
	}
	return fmt.Sprintf("%s (%s); otherwise %s", usage.Count(m.HoursAtFloor, "hour"), strings.Join(when, ", "), amount(*m.FloorWithoutLowest, string(m.Unit)))
}

func addBreakEven(out *rows, b sizing.BreakEven, unit string) {
	out.add("Break-even", fmt.Sprintf("%s utilization (discount %s); commit for at most %d months", percent(b.BreakEvenUtilization), percent(b.Discount), b.MaxTermMonths))
	out.add("Commit", amount(*b.RecommendedQuantity, unit)+instances(b.RecommendedInstances))
	if b.Utilization != nil && b.CostShare != nil {
		out.add("Outcome", fmt.Sprintf("%s would have been %s used, at %s of the on-demand cost", amount(*b.Quantity, unit), percent(*b.Utilization), percent(*b.CostShare)))
	}
	out.add("Forecast", amount(*b.ForecastQuantity, unit)+" by the trend; advice only, since the gate holds to the floor")
	if b.OptimalCostShare != nil {
		out.add("Hindsight", fmt.Sprintf("%s, at %s of the on-demand cost", amount(*b.OptimalQuantity, unit), percent(*b.OptimalCostShare)))
	}
}

func addMeasurement(out *rows, m source.Measurement) {
	out.add("Floor", amount(m.Floor, string(m.Unit))+instances(m.FloorInstances))
	out.add("Set by", lowestHours(m))
	out.add("Demand", fmt.Sprintf("mean %s, peak %s", number(m.Mean), number(m.Peak)))
	out.add("Window", fmt.Sprintf("%s to %s UTC: %s, %d missing, %d ignored",
		m.WindowStart.Format(hourLayout), m.WindowEnd.Format(hourLayout), usage.Count(m.Hours, "hour"), m.HoursMissing, m.HoursIgnored))
	out.add("Source", fmt.Sprintf("%s (%s)", m.SourceName, strings.ReplaceAll(string(m.Resolution), "_", " ")))
}
