// Package report renders an audit and an inventory, with a file for each format.
package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// shownOfEachKind keeps 10,000 volumes from burying one impaired block. The JSON has them all.
const shownOfEachKind = 10

var (
	findingColumns = []string{"Finding", "Region", "Resource", "A month"}
	quotaColumns   = []string{"Quota", "Region", "Limit", "Used", "Headroom"}
)

// section is one check over all regions.
type section struct {
	name string
	// quotas are rows under quotaColumns.
	quotas   [][]string
	findings []regionFinding
	notes    []string
	hasGaps  bool
}

type regionFinding struct {
	survey.Finding
	region string
}

func sections(audit fleet.AuditReport) []section {
	var health, quota, waste []survey.Outcome
	for _, region := range audit.Regions {
		health = append(health, region.Health.Outcome)
		quota = append(quota, region.Quota.Outcome)
		waste = append(waste, region.Waste.Outcome)
	}
	quotaSection := newSection("Quota", quota)
	quotaSection.quotas = quotaRows(audit)
	return []section{newSection("Health", health), quotaSection, newSection("Waste", waste)}
}

func newSection(name string, outcomes []survey.Outcome) section {
	findings, leftOut := dearestFindings(outcomes)
	gaps := gapNotes(outcomes)
	return section{
		name:     name,
		findings: findings,
		notes:    slices.Concat(leftOut, gaps, caveatNotes(outcomes)),
		hasGaps:  len(gaps) > 0,
	}
}

// dearestFindings also returns a note for each kind that has more than are shown.
func dearestFindings(outcomes []survey.Outcome) (shown []regionFinding, notes []string) {
	var all []regionFinding
	for _, outcome := range outcomes {
		for _, finding := range outcome.Findings {
			all = append(all, regionFinding{Finding: finding, region: outcome.Region})
		}
	}
	slices.SortStableFunc(all, func(a, b regionFinding) int { return cmp.Compare(b.Cost(), a.Cost()) })
	counts := map[string]int{}
	for _, finding := range all {
		counts[finding.Kind]++
		if counts[finding.Kind] <= shownOfEachKind {
			shown = append(shown, finding)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		more := counts[kind] - shownOfEachKind
		if more > 0 {
			notes = append(notes, fmt.Sprintf("%d more of %s are left out. --format json has them all.", more, kind))
		}
	}
	return shown, notes
}

// gapNotes has one note for a gap that several regions share.
func gapNotes(outcomes []survey.Outcome) []string {
	var gaps []survey.Gap
	regionsOf := map[survey.Gap][]string{}
	for _, outcome := range outcomes {
		for _, gap := range outcome.Gaps {
			if regionsOf[gap] == nil {
				gaps = append(gaps, gap)
			}
			regionsOf[gap] = append(regionsOf[gap], outcome.Region)
		}
	}
	var notes []string
	for _, gap := range gaps {
		regions := strings.Join(regionsOf[gap], ", ")
		notes = append(notes, fmt.Sprintf("NOT CHECKED: %s in %s: %s", gap.Name, regions, gap.Reason))
	}
	return notes
}

func caveatNotes(outcomes []survey.Outcome) []string {
	var notes []string
	for _, outcome := range outcomes {
		for _, caveat := range outcome.Caveats {
			notes = append(notes, "Note: "+caveat)
		}
	}
	slices.Sort(notes)
	return slices.Compact(notes)
}

func (s section) nothingFound() string {
	if s.hasGaps {
		return "Nothing was found in what could be checked."
	}
	return "Nothing was found."
}

// cells are under findingColumns.
func (f regionFinding) cells() []string {
	cost := "-"
	if f.MonthlyCost != nil {
		cost = words.Dollars(*f.MonthlyCost)
	} else if f.Unpriced != "" {
		cost = "unpriced"
	}
	return []string{f.Kind, f.region, f.Resource, cost}
}

func quotaRows(audit fleet.AuditReport) [][]string {
	figure := func(value *float64) string {
		if value == nil {
			return "unknown"
		}
		return words.Number(*value)
	}
	var rows [][]string
	for _, region := range audit.Regions {
		for _, q := range region.Quota.Quotas {
			name := cmp.Or(q.QuotaName, q.QuotaCode)
			rows = append(rows, []string{name, region.Name, figure(q.Limit), figure(q.Used), figure(q.Headroom)})
		}
	}
	return rows
}

func summary(audit fleet.AuditReport) string {
	findings, gaps, unpriced, wasted := 0, 0, 0, 0.0
	for _, region := range audit.Regions {
		wasted += region.Waste.MonthlyCost
		unpriced += region.Waste.UnpricedFindings
		for _, outcome := range region.Outcomes() {
			findings += len(outcome.Findings)
			gaps += len(outcome.Gaps)
		}
	}
	line := fmt.Sprintf("Account %s, %s: %s, %s.", audit.Account,
		words.Count(len(audit.Regions), "region"), words.Count(findings, "finding"), words.Count(gaps, "gap"))
	switch {
	case unpriced > 0:
		line += fmt.Sprintf(" Waste found: %s a month, and %d unpriced.", words.Dollars(wasted), unpriced)
	case wasted > 0:
		line += fmt.Sprintf(" Waste found: %s a month.", words.Dollars(wasted))
	}
	return line
}

func escaped(cells []string, escape func(string) string) []string {
	safe := make([]string, len(cells))
	for i, cell := range cells {
		safe[i] = escape(cell)
	}
	return safe
}
