package report_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/report"
)

func TestEachFormatOfAnInventory(t *testing.T) {
	for ending, format := range inventoryFormats {
		golden := "testdata/inventory." + ending
		got := []byte(rendered(t, format, sample(t)))
		if *update {
			err := os.WriteFile(golden, got, 0o600)
			if err != nil {
				t.Fatal(err)
			}
		}
		difference := diff.Diff(golden, read(t, golden), "rendered", got)
		if difference != nil {
			t.Errorf("%s", difference)
		}
	}
}

func TestAGapIsNeverAZero(t *testing.T) {
	zero := regexp.MustCompile(`\$0|[ ,>]0[ ,<]|None\.|dollars(\{.*\})? 0`)
	inv := inventory.Inventory{Accounts: []string{owner}, Regions: []string{"us-east-1"}}
	addGap(owner, "", inventory.Everything)(&inv)
	for _, groupBy := range []string{"account", "region", "type", "tag:team"} {
		inv.GroupBy = groupBy
		for ending, format := range inventoryFormats {
			got := rendered(t, format, inv)
			withoutStyleOrHelp := regexp.MustCompile(`(?s)<style>.*</style>|# HELP [^\n]*`).ReplaceAllString(got, "")
			if zero.MatchString(withoutStyleOrHelp) || !strings.Contains(got, "denied") {
				t.Errorf("by %s, the %s has %q:\n%s", groupBy, ending, zero.FindString(withoutStyleOrHelp), got)
			}
		}
	}
}

func TestTheColumnsOfTheCSVAddUp(t *testing.T) {
	inv := sample(t)
	rows := records(t, rendered(t, report.InventoryCSV, inv), ',')
	for name, want := range map[string]float64{
		"monthly_cost":       inv.MonthlyCost,
		"idle_monthly_cost":  inv.IdleMonthlyCost,
		"monthly_commitment": inv.MonthlyCommitment,
	} {
		sum := 0.0
		for _, row := range rows[1:] {
			// A spreadsheet skips what is not a number.
			value, _ := strconv.ParseFloat(row[slices.Index(rows[0], name)], 64)
			sum += value
		}
		if fmt.Sprintf("%.2f", sum) != fmt.Sprintf("%.2f", want) {
			t.Errorf("%s adds up to %v, want %v", name, sum, want)
		}
	}
}

// largeFleet has 2,000 reservations in 100 accounts, and 40 more accounts that lack the role.
func largeFleet() inventory.Inventory {
	inv := inventory.Inventory{MeasuredAt: *hour(0), Regions: []string{"us-east-1"}, GroupBy: "account"}
	for i := range 140 {
		account := strconv.Itoa(100_000_000_000 + i)
		inv.Accounts = append(inv.Accounts, account)
		if i >= 100 {
			inv.Gaps = append(inv.Gaps, inventory.Gap{
				Account: account, Subject: inventory.Everything, Cause: "denied",
				Reason: "No role in " + account + ".", Remedy: "Make one in " + account + ".",
			})
			continue
		}
		inv.Totals = append(inv.Totals, inventory.Total{Group: account, Holdings: 20})
	}
	for i := range 2000 {
		inv.Holdings = append(inv.Holdings, inventory.Holding{
			ID: fmt.Sprintf("cr-%017d", i), Account: inv.Accounts[i%100], Region: "us-east-1", State: "active",
			Kind: inventory.Immediate, InstanceType: "g5.xlarge", ReservesCapacity: true, Count: 2, Idle: 1,
			IdleBilledTo: inv.Accounts[i%100], MonthlyCost: new(float64(2 * i)), IdleMonthlyCost: new(float64(i)),
			End: hour(10 * i),
		})
	}
	return inv
}

func TestALargeFleetStaysReadable(t *testing.T) {
	const longestGitHubComment = 65_536
	inv := largeFleet()
	table := rendered(t, report.InventoryTable, inv)
	markdown := rendered(t, report.InventoryMarkdown, inv)
	if strings.Count(table, "\n") > 400 || len(markdown) > longestGitHubComment {
		t.Errorf("the table has %d lines, and the Markdown %d bytes", strings.Count(table, "\n"), len(markdown))
	}
	dearest, lastGap := inv.Holdings[1999].ID, inv.Accounts[139]
	for _, want := range []string{dearest, lastGap, "Left out: 1950 more. --format csv has them all."} {
		if !strings.Contains(table, want) {
			t.Errorf("the table lacks %q", want)
		}
	}
	if strings.Count(table, "Fix:") != 1 {
		t.Errorf("the gaps are not rolled up:\n%s", table)
	}
	for _, format := range []inventoryFormat{report.InventoryCSV, report.InventoryHTML, report.InventoryPrometheus} {
		ids := regexp.MustCompile(`cr-\d+`).FindAllString(rendered(t, format, inv), -1)
		slices.Sort(ids)
		if len(slices.Compact(ids)) != len(inv.Holdings) {
			t.Errorf("a format that has every holding lacks some")
		}
	}
}

func TestTheTimelinePutsADateOnItsTick(t *testing.T) {
	inv := sample(t)
	for label, end := range map[string]time.Time{
		"1 Feb":    time.Date(2027, time.February, 1, 0, 0, 0, 0, time.UTC),
		"Jan 2029": time.Date(2029, time.January, 1, 0, 0, 0, 0, time.UTC),
	} {
		inv.Holdings = []inventory.Holding{
			{ID: "first", End: &end},
			{ID: "last", End: new(time.Date(9999, time.December, 31, 0, 0, 0, 0, time.UTC))},
		}
		page := rendered(t, report.InventoryHTML, inv)
		bar := regexp.MustCompile(`class="bar" style="left: 0.00%; width: ([\d.]+%)`).FindStringSubmatch(page)
		if bar == nil || !strings.Contains(page, fmt.Sprintf(`"left: %s">%s<`, bar[1], label)) {
			t.Errorf("the bar %v does not end at %s in\n%s", bar, label, page)
		}
	}
}

func TestSourcesThatNameEachOtherAreListed(t *testing.T) {
	inv := calmFleet()
	change("source", func(h *inventory.Holding) { h.SourceID = "slice" })(&inv)
	change("plain", func(h *inventory.Holding) { h.SourceID = "no-longer-listed" })(&inv)
	table := rendered(t, report.InventoryTable, inv)
	if strings.Count(table, "p5.48xlarge") != len(inv.Holdings) || !strings.Contains(table, "\nplain ") {
		t.Errorf("got\n%s", table)
	}
}

func TestWhatRunsDoesNotStartLater(t *testing.T) {
	starts := regexp.MustCompile(`starts 1970|days +starts`)
	for state, want := range map[string]bool{"scheduled": true, "queued": true, "active": false, "cancelling": false} {
		inv := calmFleet()
		inv.MeasuredAt = *hour(0)
		change("plain", func(h *inventory.Holding) { h.State, h.Start, h.End = state, hour(240), hour(480) })(&inv)
		for _, format := range []inventoryFormat{report.InventoryTable, report.InventoryHTML} {
			if got := rendered(t, format, inv); starts.MatchString(got) != want {
				t.Errorf("one that is %s starts later: want %v in\n%s", state, want, got)
			}
		}
	}
}

func TestASliceOrALoanHasItsSourcesTagsWhereUsersSum(t *testing.T) {
	inv := calmFleet()
	change("source", func(h *inventory.Holding) { h.Tags = map[string]string{"team": "vision", "site": "a"} })(&inv)
	change("slice", func(h *inventory.Holding) { h.Tags = map[string]string{"site": "b"} })(&inv)
	change("loan", func(h *inventory.Holding) { h.SourceID = "slice" })(&inv)
	metrics := rendered(t, report.InventoryPrometheus, inv)
	rows := records(t, rendered(t, report.InventoryCSV, inv), ',')
	for _, id := range []string{"slice", "loan"} {
		row := rows[slices.IndexFunc(rows, func(row []string) bool { return row[slices.Index(rows[0], "id")] == id })]
		for key, want := range map[string]string{"team": "vision", "site": "b"} {
			sample := fmt.Sprintf("capacity_holding_tag{id=%q,key=%q,value=", id, key)
			if strings.Count(metrics, sample) != 1 || !strings.Contains(metrics, sample+strconv.Quote(want)) {
				t.Errorf("want one %s%q in\n%s", sample, want, metrics)
			}
			if got := row[slices.Index(rows[0], "tag:"+key)]; got != want {
				t.Errorf("in the CSV, the %s has the %s %q, want %q", id, key, got, want)
			}
		}
	}
}

func TestAnInactiveAccountHasAMetric(t *testing.T) {
	metrics := rendered(t, report.InventoryPrometheus, inventory.Inventory{InactiveAccounts: []string{consumer}})
	if !strings.Contains(metrics, `capacity_account_inactive{account="222222222222"} 1`) {
		t.Errorf("got\n%s", metrics)
	}
}
