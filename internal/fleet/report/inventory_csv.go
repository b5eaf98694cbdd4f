package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/spreadsheet"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// Sums have columns of their own, so that adding up a column of holdings counts nothing twice.
var csvColumns = []string{
	"row", "id", "name", "account", "account_name", "region", "kind", "state", "source_id",
	"instance_type", "count", "idle", "undelivered", "monthly_cost", "idle_monthly_cost", "monthly_commitment",
	"used_by", "idle_billed_to", "start", "commitment_end", "end",
	"availability_zone", "availability_zone_id", "platform", "tenancy", "instance_match_criteria",
	"reserves_capacity", "managed", "plan", "arn", "note",
	"group_by", "group", "complete", "total_holdings", "total_count", "total_idle",
	"total_monthly_cost", "total_idle_monthly_cost", "total_monthly_commitment", "measured_at",
}

// csvRow has cells by the name of their column.
type csvRow map[string]string

// InventoryCSV writes one table, whose first column says what a row is: total, gap, holding, group or note.
func InventoryCSV(w io.Writer, inv inventory.Inventory) error {
	r := inventoryReport{inv}
	rows := r.csvRows()
	tags := map[string]bool{}
	for _, h := range r.Holdings {
		for key := range h.Tags {
			tags["tag:"+key] = true
		}
	}
	columns := slices.Concat(csvColumns, slices.Sorted(maps.Keys(tags)))
	records := [][]string{escaped(columns, spreadsheet.Text)}
	for _, row := range rows {
		row["measured_at"] = timestamp(&r.MeasuredAt)
		record := make([]string, len(columns))
		for i, name := range columns {
			record[i] = spreadsheet.Text(row[name])
		}
		records = append(records, record)
	}
	return csv.NewWriter(w).WriteAll(records)
}

func (r inventoryReport) csvRows() []csvRow {
	total := sumsRow("total", r.overall())
	total["note"] = r.scope()
	rows := []csvRow{total}
	for _, gap := range r.Gaps {
		rows = append(rows, csvRow{
			"row": "gap", "account": gap.Account, "account_name": r.AccountNames[gap.Account], "region": gap.Region,
			"kind": string(gap.Subject), "state": gap.Cause, "complete": "false",
			"note": strings.TrimSpace("Not read: " + gap.Reason + " " + gap.Remedy),
		})
	}
	tagsOf := r.CountedTags()
	for _, h := range r.Holdings {
		h.Tags = tagsOf[h.ID]
		rows = append(rows, r.holdingRow(h))
	}
	for _, s := range r.groups() {
		group := sumsRow("group", s)
		group["group_by"] = r.GroupBy
		rows = append(rows, group)
	}
	for _, caveat := range r.Caveats {
		rows = append(rows, csvRow{"row": "note", "note": caveat})
	}
	return rows
}

func sumsRow(kind string, s sums) csvRow {
	cell := func(f figure) string {
		if f.isUnknown() {
			return unknown
		}
		return words.Number(f.value)
	}
	return csvRow{
		"row":                      kind,
		"group":                    s.group,
		"complete":                 strconv.FormatBool(!s.isPartial()),
		"total_holdings":           cell(s.holdings),
		"total_count":              cell(s.count),
		"total_idle":               cell(s.idle),
		"total_monthly_cost":       cell(s.cost),
		"total_idle_monthly_cost":  cell(s.idleCost),
		"total_monthly_commitment": cell(s.commitment),
	}
}

func (r inventoryReport) holdingRow(h inventory.Holding) csvRow {
	var users []string
	for _, user := range h.UsedBy {
		users = append(users, fmt.Sprintf("%s=%d", user.Account, user.Count))
	}
	if unattributed(h) > 0 {
		users = append(users, fmt.Sprintf("%s=%d", unknown, unattributed(h)))
	}
	row := csvRow{
		"row":                     "holding",
		"id":                      h.ID,
		"name":                    h.Name,
		"account":                 h.Account,
		"account_name":            r.AccountNames[h.Account],
		"region":                  h.Region,
		"kind":                    string(h.Kind),
		"state":                   h.State,
		"source_id":               h.SourceID,
		"instance_type":           h.InstanceType,
		"count":                   strconv.Itoa(h.Count),
		"idle":                    strconv.Itoa(h.Idle),
		"undelivered":             strconv.Itoa(h.Undelivered),
		"monthly_cost":            numberOrEmpty(h.MonthlyCost),
		"idle_monthly_cost":       numberOrEmpty(h.IdleMonthlyCost),
		"monthly_commitment":      words.Number(h.MonthlyCommitment),
		"used_by":                 strings.Join(users, " "),
		"start":                   timestamp(h.Start),
		"commitment_end":          timestamp(h.CommitmentEnd),
		"end":                     timestamp(h.End),
		"availability_zone":       h.Zone,
		"availability_zone_id":    h.ZoneID,
		"platform":                h.Platform,
		"tenancy":                 h.Tenancy,
		"instance_match_criteria": h.Match,
		"reserves_capacity":       strconv.FormatBool(h.ReservesCapacity),
		"managed":                 strconv.FormatBool(h.Managed),
		"plan":                    h.Plan,
		"arn":                     h.ARN,
		"note":                    h.Unpriced,
	}
	if !isDiscount(h) {
		row["idle_billed_to"] = payer(h)
	}
	for key, value := range h.Tags {
		row["tag:"+key] = value
	}
	return row
}

func numberOrEmpty(value *float64) string {
	if value == nil {
		return ""
	}
	return words.Number(*value)
}

func timestamp(at *time.Time) string {
	if at == nil {
		return ""
	}
	return at.UTC().Format(time.RFC3339)
}
