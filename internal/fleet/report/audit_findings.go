package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

const (
	// shownOfEachKind keeps 10,000 volumes from burying one impaired block. The JSON has them all.
	shownOfEachKind = 10
	// namedOfEachEntry is how many resources a rolled-up entry names.
	namedOfEachEntry = 3
)

// entry is one finding, or several of one kind that are rolled up. The dearest is first, and speaks for all.
type entry struct {
	findings []fleet.PlacedFinding
	sum      fleet.Sum
	// isRemainder is true if the findings have only their kind in common.
	isRemainder bool
}

func newEntry(findings []fleet.PlacedFinding) entry {
	return entry{findings: findings, sum: fleet.SumOf(findings)}
}

// entries has every finding once, and puts the dearest entries first, whichever check found them.
func entries(audit fleet.AuditReport) []entry {
	var all []entry
	for _, ofKind := range groupInOrder(audit.Ranked(), func(f fleet.PlacedFinding) string { return f.Kind }) {
		all = append(all, rollUp(ofKind)...)
	}
	slices.SortStableFunc(all, dearerFirst)
	return all
}

func dearerFirst(a, b entry) int { return cmp.Compare(b.sum.MonthlyCost, a.sum.MonthlyCost) }

// rollUp leaves a few findings of one kind as they are. Of many, it joins those of one cost and remedy.
func rollUp(findings []fleet.PlacedFinding) []entry {
	var rolled []entry
	if len(findings) <= shownOfEachKind {
		for alone := range slices.Chunk(findings, 1) {
			rolled = append(rolled, newEntry(alone))
		}
		return rolled
	}
	type likeness struct {
		cost   float64
		remedy string
	}
	likenessOf := func(f fleet.PlacedFinding) likeness { return likeness{cost: f.Cost(), remedy: f.Remedy} }
	for _, alike := range groupInOrder(findings, likenessOf) {
		rolled = append(rolled, newEntry(alike))
	}
	slices.SortStableFunc(rolled, dearerFirst)
	if len(rolled) <= shownOfEachKind {
		return rolled
	}
	var rest []fleet.PlacedFinding
	for _, e := range rolled[shownOfEachKind:] {
		rest = append(rest, e.findings...)
	}
	remainder := newEntry(rest)
	remainder.isRemainder = true
	return append(rolled[:shownOfEachKind], remainder)
}

func findingColumns(audit fleet.AuditReport) []string {
	return slices.Concat([]string{"Finding"}, accountCell(audit, "Account"), []string{"Region", "Resource", "A month"})
}

// accountCell is no cell at all in the audit of one account.
func accountCell(audit fleet.AuditReport, cell string) []string {
	if len(audit.Accounts) > 1 {
		return []string{cell}
	}
	return nil
}

// cells are under findingColumns.
func (e entry) cells(audit fleet.AuditReport) []string {
	account := e.oneOrCount("account", func(f fleet.PlacedFinding) string { return f.Account })
	region := e.oneOrCount("region", func(f fleet.PlacedFinding) string { return f.Region })
	resource := e.findings[0].Resource
	switch {
	case len(e.findings) > 1 && e.isRemainder:
		resource = fmt.Sprintf("%d others", len(e.findings))
	case len(e.findings) > 1:
		resource = fmt.Sprintf("%d alike", len(e.findings))
	}
	kind := []string{e.findings[0].Kind}
	return slices.Concat(kind, accountCell(audit, account), []string{region, resource, costCell(e.sum)})
}

func (e entry) oneOrCount(noun string, valueOf func(fleet.PlacedFinding) string) string {
	distinct := groupInOrder(e.findings, valueOf)
	if len(distinct) == 1 {
		return valueOf(e.findings[0])
	}
	return words.Count(len(distinct), noun)
}

func costCell(sum fleet.Sum) string {
	switch {
	case sum.MonthlyCost > 0:
		return figure{sum.MonthlyCost, sum.Unpriced > 0}.dollars()
	case sum.Unpriced > 0:
		return "unpriced"
	}
	return "-"
}

func (e entry) message() string {
	first := e.findings[0]
	if len(e.findings) == 1 {
		return first.Message
	}
	var named []string
	for _, f := range e.findings[:min(len(e.findings), namedOfEachEntry)] {
		named = append(named, f.Resource)
	}
	list := strings.Join(named, ", ")
	if len(e.findings) > len(named) {
		list += fmt.Sprintf(" and %d more", len(e.findings)-len(named))
	}
	if first.MonthlyCost != nil && !e.isRemainder {
		list += ", at " + words.Dollars(*first.MonthlyCost) + " each"
	}
	return list + ". The first: " + first.Message
}
