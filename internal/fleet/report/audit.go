// Package report renders an audit, for a terminal or as Markdown.
package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/markdown"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// shownOfEachKind keeps 10,000 volumes from burying one impaired block. The JSON has them all.
const shownOfEachKind = 10

type placed struct {
	survey.Finding
	region string
}

// auditSection is one check over all regions.
type auditSection struct {
	name     string
	findings []placed
	notes    []string
	gaps     int
}

func auditSections(result fleet.Report) (sections []auditSection) {
	for i, name := range fleet.Checks {
		section, regionsOf, gaps := auditSection{name: name}, map[survey.Gap][]string{}, []survey.Gap{}
		var caveats []string
		for _, region := range result.Regions {
			outcome := region.Outcomes()[i]
			for _, found := range outcome.Findings {
				section.findings = append(section.findings, placed{found, region.Name})
			}
			for _, gap := range outcome.Gaps {
				if regionsOf[gap] = append(regionsOf[gap], region.Name); len(regionsOf[gap]) == 1 {
					gaps = append(gaps, gap)
				}
			}
			caveats = append(caveats, outcome.Caveats...)
		}
		section.shorten()
		for _, gap := range gaps {
			section.notes = append(section.notes, fmt.Sprintf("NOT CHECKED: %s in %s: %s", gap.Name, strings.Join(regionsOf[gap], ", "), gap.Reason))
		}
		for _, caveat := range slices.Compact(slices.Sorted(slices.Values(caveats))) {
			section.notes = append(section.notes, "Note: "+caveat)
		}
		section.gaps = len(gaps)
		sections = append(sections, section)
	}
	return sections
}

func (s *auditSection) shorten() {
	slices.SortStableFunc(s.findings, func(a, b placed) int { return cmp.Compare(b.Cost(), a.Cost()) })
	counts := map[string]int{}
	s.findings = slices.DeleteFunc(s.findings, func(found placed) bool {
		counts[found.Kind]++
		return counts[found.Kind] > shownOfEachKind
	})
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		if more := counts[kind] - shownOfEachKind; more > 0 {
			s.notes = append(s.notes, fmt.Sprintf("%d more of %s are left out. --format json has them all.", more, kind))
		}
	}
}

func (s auditSection) empty() string {
	if s.gaps > 0 {
		return "Nothing was found in what could be checked."
	}
	return "Nothing was found."
}

func (p placed) cells() []string {
	cost := "-"
	if p.MonthlyCost != nil {
		cost = words.Dollars(*p.MonthlyCost)
	} else if p.Unpriced != "" {
		cost = "unpriced"
	}
	return []string{p.Kind, p.region, p.Resource, cost}
}

func quotaRows(result fleet.Report) (rows [][]string) {
	known := func(value *float64) string {
		if value == nil {
			return "unknown"
		}
		return words.Number(*value)
	}
	for _, region := range result.Regions {
		for _, q := range region.Quota.Quotas {
			rows = append(rows, []string{cmp.Or(q.QuotaName, q.QuotaCode), region.Name, known(q.Limit), known(q.Used), known(q.Headroom)})
		}
	}
	return rows
}

var (
	findingColumns = []string{"Finding", "Region", "Resource", "A month"}
	quotaColumns   = []string{"Quota", "Region", "Limit", "Used", "Headroom"}
)

func auditSummary(result fleet.Report) string {
	findings, gaps, unpriced, wasted := 0, 0, 0, 0.0
	for _, region := range result.Regions {
		wasted, unpriced = wasted+region.Waste.MonthlyCost, unpriced+region.Waste.UnpricedFindings
		for _, outcome := range region.Outcomes() {
			findings, gaps = findings+len(outcome.Findings), gaps+len(outcome.Gaps)
		}
	}
	line := fmt.Sprintf("Account %s, %s: %s, %s.", result.Account, words.Count(len(result.Regions), "region"), words.Count(findings, "finding"), words.Count(gaps, "gap"))
	switch {
	case unpriced > 0:
		line += fmt.Sprintf(" Waste found: %s a month, and %d unpriced.", words.Dollars(wasted), unpriced)
	case wasted > 0:
		line += fmt.Sprintf(" Waste found: %s a month.", words.Dollars(wasted))
	}
	return line
}

// AuditTable writes an audit for a terminal.
func AuditTable(w io.Writer, result fleet.Report) error {
	var out strings.Builder
	for _, section := range auditSections(result) {
		out.WriteString(strings.ToUpper(section.name) + "\n")
		if rows := quotaRows(result); section.name == "Quota" && len(rows) > 0 {
			out.WriteString(strings.Join(aligned(quotaColumns, rows), "") + "\n")
		}
		var rows [][]string
		for _, found := range section.findings {
			rows = append(rows, found.cells())
		}
		lines := aligned(findingColumns, rows)
		if len(rows) == 0 {
			lines[0] = section.empty() + "\n"
		}
		out.WriteString(lines[0])
		for i, found := range section.findings {
			fmt.Fprintf(&out, "%s    %s\n    Fix: %s\n    Verify: %s\n", lines[i+1], words.OneLine(found.Message), words.OneLine(found.Remedy), words.OneLine(found.Verify))
		}
		for _, note := range section.notes {
			out.WriteString(words.OneLine(note) + "\n")
		}
		out.WriteString("\n")
	}
	_, err := io.WriteString(w, out.String()+auditSummary(result)+"\n")
	return err
}

// aligned returns the lines of a table.
func aligned(head []string, rows [][]string) []string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range append([][]string{head}, rows...) {
		fmt.Fprintln(table, strings.Join(mapped(row, words.OneLine), "\t"))
	}
	_ = table.Flush()
	return slices.Collect(strings.Lines(out.String()))
}

func mapped(cells []string, change func(string) string) (changed []string) {
	for _, cell := range cells {
		changed = append(changed, change(cell))
	}
	return changed
}

// AuditMarkdown writes an audit for an issue or a wiki.
func AuditMarkdown(w io.Writer, result fleet.Report) error {
	page := "## Capacity audit\n\n**" + markdown.Escape(auditSummary(result)) + "**\n"
	for _, section := range auditSections(result) {
		page += "\n### " + section.name + "\n\n"
		if rows := quotaRows(result); section.name == "Quota" && len(rows) > 0 {
			page += markdown.TableHead(quotaColumns...)
			for _, row := range rows {
				page += markdown.TableRow(mapped(row, markdown.Escape)...)
			}
			page += "\n"
		}
		if len(section.findings) == 0 {
			page += section.empty() + "\n"
		} else {
			page += markdown.TableHead(slices.Concat(findingColumns, []string{"What", "Fix"})...)
			var commands []string
			for _, found := range section.findings {
				page += markdown.TableRow(mapped(append(found.cells(), found.Message, found.Remedy), markdown.Escape)...)
				commands = append(commands, found.Verify)
			}
			page += "\nTo verify each, in order:\n\n" + markdown.CodeBlock("sh", commands)
		}
		for _, note := range section.notes {
			page += "\n" + markdown.Escape(note) + "\n"
		}
	}
	_, err := io.WriteString(w, page)
	return err
}
