// Package report renders an audit and an inventory, with a file for each format.
package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

const shownQuotas = 20

// summary has the one total.
func summary(audit fleet.AuditReport) string {
	findings := 0
	for _, kind := range audit.Kinds {
		findings += kind.Findings
	}
	gapCount := len(placedGaps(audit))
	accounts := "Account " + audit.Account
	if len(audit.Accounts) > 1 {
		accounts = words.Count(len(audit.Accounts), "account")
	}
	regions := groupInOrder(audit.Regions, func(region fleet.RegionAudit) string { return region.Name })
	line := fmt.Sprintf("%s, %s: %s, %s.", accounts,
		words.Count(len(regions), "region"), words.Count(findings, "finding"), words.Count(gapCount, "gap"))
	if len(audit.InactiveAccounts) > 0 {
		line += fmt.Sprintf(" Left out: %s.", words.Count(len(audit.InactiveAccounts), "inactive account"))
	}
	if audit.MonthlyCost > 0 {
		total := words.Dollars(audit.MonthlyCost)
		if gapCount > 0 || audit.UnpricedFindings > 0 {
			total = "at least " + total
		}
		line += " Waste found: " + total + " a month"
		if audit.IdleMonthlyCost > 0 {
			line += ", of which " + words.Dollars(audit.IdleMonthlyCost) + " is idle reservations"
		}
		line += "."
	}
	if audit.UnpricedFindings > 0 {
		line += fmt.Sprintf(" Unpriced: %s.", words.Count(audit.UnpricedFindings, "finding"))
	}
	return line
}

func nothingFound(audit fleet.AuditReport) string {
	if len(placedGaps(audit)) > 0 {
		return "Nothing was found in what could be checked."
	}
	return "Nothing was found."
}

// quotaTable puts the fullest quotas first, after those that could not be measured.
func quotaTable(audit fleet.AuditReport) table {
	t := table{Title: "Quotas", Columns: []column{textColumn("Quota")}}
	for _, name := range append(accountCell(audit, "Account"), "Region") {
		t.Columns = append(t.Columns, textColumn(name))
	}
	t.Columns = append(t.Columns, numberColumn("Limit"), numberColumn("Used"), numberColumn("Headroom"))

	type quotaRow struct {
		cells     []string
		freeShare float64
	}
	var rows []quotaRow
	for _, region := range audit.Regions {
		for _, q := range region.Quota.Quotas {
			row := quotaRow{cells: slices.Concat(
				[]string{cmp.Or(q.QuotaName, q.QuotaCode)},
				accountCell(audit, region.Account),
				[]string{region.Name, numberOrUnknown(q.Limit), numberOrUnknown(q.Used), numberOrUnknown(q.Headroom)},
			)}
			if q.Headroom != nil && q.Limit != nil && *q.Limit > 0 {
				row.freeShare = *q.Headroom / *q.Limit
			}
			rows = append(rows, row)
		}
	}
	slices.SortStableFunc(rows, func(a, b quotaRow) int { return cmp.Compare(a.freeShare, b.freeShare) })
	for _, row := range rows {
		t.add(row.cells...)
	}
	t.keepFirst(shownQuotas, "json")
	return t
}

func numberOrUnknown(value *float64) string { return cmp.Or(numberOrEmpty(value), unknown) }
