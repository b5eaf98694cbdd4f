package fleet

import (
	"cmp"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
)

// PlacedFinding is a finding, with the account and the region that have it.
type PlacedFinding struct {
	survey.Finding
	Account, Region string
}

// Sum is what some findings cost, in US dollars a month.
type Sum struct {
	Findings    int     `json:"findings"`
	MonthlyCost float64 `json:"monthly_cost"`
	// Unpriced is how many of them have a cost that is not known, and so is not in MonthlyCost.
	Unpriced int `json:"unpriced_findings"`
}

// KindSum is the sum of the findings of one kind.
type KindSum struct {
	Kind string `json:"kind"`
	Sum
}

// SumOf adds findings up.
func SumOf(findings []PlacedFinding) Sum {
	sum := Sum{Findings: len(findings)}
	for _, finding := range findings {
		sum.MonthlyCost += max(0, finding.Cost())
		if finding.Unpriced != "" {
			sum.Unpriced++
		}
	}
	sum.MonthlyCost = survey.Cents(sum.MonthlyCost)
	return sum
}

// Ranked has the findings of every check, account and region, the dearest first.
// A resource's cost is in one of them only: an empty reservation is both idle and unmatched, and is paid for once.
func (a AuditReport) Ranked() []PlacedFinding {
	var all []PlacedFinding
	for _, region := range a.Regions {
		// Waste is first, since of two findings of one cost, its one says more.
		findings := slices.Concat(region.Waste.Findings, region.Health.Findings, region.Quota.Findings)
		slices.SortStableFunc(findings, func(a, b survey.Finding) int { return cmp.Compare(b.Cost(), a.Cost()) })
		costed := map[string]bool{}
		for _, finding := range findings {
			if finding.IsAboutMoney() && costed[finding.Resource] {
				continue
			}
			if finding.IsAboutMoney() {
				costed[finding.Resource] = true
			}
			all = append(all, PlacedFinding{Finding: finding, Account: region.Account, Region: region.Name})
		}
	}
	slices.SortStableFunc(all, func(a, b PlacedFinding) int {
		return cmp.Or(cmp.Compare(b.Cost(), a.Cost()), cmp.Compare(a.Kind, b.Kind))
	})
	return all
}

// AddUp sets the totals and OK from the regions and the gaps.
func (a *AuditReport) AddUp() {
	ranked := a.Ranked()
	total := SumOf(ranked)
	a.MonthlyCost, a.UnpricedFindings = total.MonthlyCost, total.Unpriced

	byKind := map[string][]PlacedFinding{}
	for _, finding := range ranked {
		byKind[finding.Kind] = append(byKind[finding.Kind], finding)
	}
	idle := slices.Concat(byKind[survey.Idle], byKind[survey.Unmatched], byKind[survey.Cancelling])
	a.IdleMonthlyCost = SumOf(idle).MonthlyCost
	a.Kinds = []KindSum{}
	for kind, findings := range byKind {
		a.Kinds = append(a.Kinds, KindSum{Kind: kind, Sum: SumOf(findings)})
	}
	slices.SortFunc(a.Kinds, func(a, b KindSum) int {
		return cmp.Or(cmp.Compare(b.MonthlyCost, a.MonthlyCost), cmp.Compare(a.Kind, b.Kind))
	})

	a.OK = len(a.Gaps) == 0
	for _, region := range a.Regions {
		for _, outcome := range region.Outcomes() {
			a.OK = a.OK && outcome.OK
		}
	}
}
