package report

import (
	"cmp"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet"
)

// totalTables are the total's parts, by kind and, if there are several, by account.
func totalTables(audit fleet.AuditReport) []table {
	tables := []table{kindTotals(audit)}
	if len(audit.Accounts) > 1 {
		tables = append(tables, accountTotals(audit))
	}
	return slices.DeleteFunc(tables, func(t table) bool { return len(t.Rows) == 0 })
}

// kindTotals marks every row if there is a gap, since what it hides could be of any kind.
func kindTotals(audit fleet.AuditReport) table {
	hasGap := len(placedGaps(audit)) > 0
	t := sumTable("By kind", "Finding")
	for _, kind := range audit.Kinds {
		cost := costCell(kind.Sum)
		if hasGap && kind.MonthlyCost > 0 {
			cost = figure{kind.MonthlyCost, hasGap}.dollars()
		}
		t.add(kind.Kind, figure{float64(kind.Findings), hasGap}.count(), cost)
	}
	return t
}

// accountTotals has each account with a finding or a gap, so that one which was not read does not pass for clean.
func accountTotals(audit fleet.AuditReport) table {
	sumOf := map[string]fleet.Sum{}
	for _, findings := range groupInOrder(audit.Ranked(), func(f fleet.PlacedFinding) string { return f.Account }) {
		sumOf[findings[0].Account] = fleet.SumOf(findings)
	}
	gapIn := map[string]bool{}
	for _, gap := range placedGaps(audit) {
		gapIn[gap.Account] = true
	}
	const everyAccount = ""
	accounts := slices.Clone(audit.Accounts)
	slices.SortStableFunc(accounts, func(a, b string) int {
		return cmp.Compare(sumOf[b].MonthlyCost, sumOf[a].MonthlyCost)
	})

	t := sumTable("By account", "Account")
	for _, id := range accounts {
		sum := sumOf[id]
		hasGap := gapIn[id] || gapIn[everyAccount]
		if sum.Findings == 0 && !hasGap {
			continue
		}
		cost := costCell(sum)
		if hasGap {
			cost = figure{sum.MonthlyCost, hasGap}.dollars()
		}
		t.add(namedAccount(audit.AccountNames, id), figure{float64(sum.Findings), hasGap}.count(), cost)
	}
	return t
}

func sumTable(title, group string) table {
	return table{Title: title, Columns: []column{textColumn(group), numberColumn("Findings"), numberColumn("A month")}}
}
