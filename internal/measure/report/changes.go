package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/settings"
)

// outcomeOrder puts first what a reviewer must look at: a floor that rose, or is new, allows more to be bought.
var outcomeOrder = []settings.Outcome{
	settings.Raised, settings.Added, settings.Lowered, settings.NotMeasured, settings.NotAdded, settings.Unchanged,
}

// Changes writes what an update did to each floor of a settings file.
func Changes(w io.Writer, path string, changes []settings.Change) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s.\n\n", words.OneLine(path), outcomesCounted(changes))

	changes = slices.Clone(changes)
	slices.SortStableFunc(changes, func(a, b settings.Change) int {
		return cmp.Compare(slices.Index(outcomeOrder, a.Outcome), slices.Index(outcomeOrder, b.Outcome))
	})
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "REGION\tTYPES\tUNIT\tBEFORE\tAFTER\tCHANGE")
	for _, change := range changes {
		place := cmp.Or(strings.Join(change.Zones, ","), change.Region, "-")
		types := cmp.Or(strings.Join(change.InstanceTypes, ","), "-")
		outcome := inWords(change.Outcome)
		remarks := strings.TrimSpace(change.Note + " " + change.Weakness)
		if remarks != "" {
			outcome += ". " + remarks
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n",
			words.OneLine(place), words.OneLine(types), words.OneLine(string(change.Unit)),
			numberOrDash(change.Before), numberOrDash(change.After), words.OneLine(outcome))
	}
	err := table.Flush()
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, out.String()+"\n")
	return err
}

func outcomesCounted(changes []settings.Change) string {
	counts := map[settings.Outcome]int{}
	for _, change := range changes {
		counts[change.Outcome]++
	}
	var parts []string
	for _, outcome := range outcomeOrder {
		if counts[outcome] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[outcome], inWords(outcome)))
		}
	}
	return strings.Join(parts, ", ")
}

func inWords(outcome settings.Outcome) string { return strings.ReplaceAll(string(outcome), "_", " ") }

func numberOrDash(value *float64) string {
	if value == nil {
		return "-"
	}
	return words.Number(*value)
}
