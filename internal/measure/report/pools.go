package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
)

// PoolsText writes a row for each pool, and then says once what several pools have in common.
func PoolsText(w io.Writer, pools measure.Pools) error {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "REGION\tTYPE\tFLOOR\tINSTANCES\tMEAN\tPEAK\tMISSING\tSET BY")
	for _, m := range pools.Each {
		instanceType := m.InstanceTypes[0]
		instances := "?"
		if count, sized := m.FloorInstances[instanceType]; sized {
			instances = fmt.Sprint(count)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%d h\t%s\n",
			words.OneLine(cmp.Or(m.Region, "?")), words.OneLine(instanceType),
			words.Amount(m.Floor, string(m.Unit)), instances,
			words.Number(m.Mean), words.Number(m.Peak), m.HoursMissing, setByInBrief(m))
	}
	err := table.Flush()
	if err != nil {
		return err
	}
	out.WriteString("\n" + twoColumns(poolsFacts(pools)))
	_, err = io.WriteString(w, out.String())
	return err
}

// PoolsFacts writes only where the floors came from, and their caveats.
func PoolsFacts(w io.Writer, pools measure.Pools) error {
	_, err := io.WriteString(w, twoColumns(poolsFacts(pools)))
	return err
}

func setByInBrief(m measure.Measurement) string {
	if m.FloorWithoutLowest == nil {
		return "every hour"
	}
	return fmt.Sprintf("%s from %s; otherwise %s",
		words.Count(m.HoursAtFloor, "hour"), m.LowestHours[0].Format(hourLayout), words.Number(*m.FloorWithoutLowest))
}

func poolsFacts(pools measure.Pools) []Fact {
	first := pools.Each[0]
	resolution := strings.ReplaceAll(string(first.Resolution), "_", " ")
	facts := slices.Concat(
		grouped(pools, "Window", windowInBrief),
		[]Fact{{"Source", fmt.Sprintf("%s (%s)", first.SourceName, resolution)}},
		readAsFacts(pools),
		grouped(pools, "Excluded", exclusionsInBrief),
		grouped(pools, "Note", func(m measure.Measurement) []string { return m.Caveats }),
	)
	for _, caveat := range pools.Caveats {
		facts = append(facts, Fact{"Note", caveat})
	}
	return facts
}

func windowInBrief(m measure.Measurement) []string {
	return []string{fmt.Sprintf("%s to %s UTC", m.WindowStart.Format(hourLayout), m.WindowEnd.Format(hourLayout))}
}

func exclusionsInBrief(m measure.Measurement) []string {
	var texts []string
	for _, fact := range Facts(m) {
		if fact.Label == "Excluded" {
			texts = append(texts, fact.Text)
		}
	}
	return texts
}

// readAsFacts gives one pool as an example where the readings differ, as they do when each names its own pool.
func readAsFacts(pools measure.Pools) []Fact {
	readings := grouped(pools, "Read as", func(m measure.Measurement) []string { return []string{m.ReadAsInBrief()} })
	if len(readings) == 1 {
		return readings
	}
	first := pools.Each[0]
	example := fmt.Sprintf("For %s: %s. --format json has each pool's", poolName(first), first.ReadAsInBrief())
	return []Fact{{"Read as", example}}
}

// grouped gives each text once. It names the pools that have it, unless all do.
func grouped(pools measure.Pools, label string, textsOf func(measure.Measurement) []string) []Fact {
	var order []string
	having := map[string][]string{}
	for _, m := range pools.Each {
		for _, text := range textsOf(m) {
			if having[text] == nil {
				order = append(order, text)
			}
			having[text] = append(having[text], poolName(m))
		}
	}
	var facts []Fact
	for _, text := range order {
		if len(having[text]) < len(pools.Each) {
			text = words.Some(having[text]) + ": " + text
		}
		facts = append(facts, Fact{label, text})
	}
	return facts
}

func poolName(m measure.Measurement) string {
	return strings.TrimSpace(strings.Join(m.InstanceTypes, "+") + " " + m.Region)
}
