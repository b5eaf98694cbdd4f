package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// inventoryReport words an inventory once, for the table, Markdown and HTML.
type inventoryReport struct{ inventory.Inventory }

// fact is one of the totals at the top.
type fact struct {
	Label, Figure, Detail string
}

func (r inventoryReport) scope() string {
	return fmt.Sprintf("%s in %s, read at %s UTC.", words.Count(len(r.Accounts), "account"),
		words.Count(len(r.Regions), "region"), r.MeasuredAt.UTC().Format("2006-01-02 15:04"))
}

func (r inventoryReport) facts() []fact {
	all := r.overall()
	return []fact{
		{"Capacity a month", all.cost.dollars(), "before discounts; instances: " + all.count.count()},
		{"Idle a month", all.idleCost.dollars(), "part of the capacity; instances: " + all.idle.count()},
		{"Committed a month", all.commitment.dollars(), "Savings Plans and Reserved Instances, which overlap the capacity"},
	}
}

// incomplete is empty if the totals lack nothing.
func (r inventoryReport) incomplete() string {
	var causes []string
	if len(r.Gaps) > 0 {
		causes = append(causes, words.Count(len(r.Gaps), "gap"))
	}
	if r.Unpriced > 0 {
		causes = append(causes, words.Count(r.Unpriced, "holding")+" without a price")
	}
	if len(causes) == 0 {
		return ""
	}
	return "Incomplete: " + strings.Join(causes, ", and ") + ". A figure with + is at least that much."
}

func (r inventoryReport) account(id string) string { return namedAccount(r.AccountNames, id) }

// shortTables is for a terminal or a comment, where 2,000 rows would push the totals out of sight.
func (r inventoryReport) shortTables() []table {
	const (
		summaryRows = 20
		holdingRows = 50
		groupRows   = 100
	)
	groups, payers, dates := r.groupTable(), r.payerTable(), r.dateTable()
	reservations, discounts := r.reservationTable(), r.discountTable()
	groups.keepFirst(groupRows, "html")
	payers.keepFirst(summaryRows, "html")
	dates.keepFirst(summaryRows, "html")
	reservations.keepFirst(holdingRows, "csv")
	discounts.keepFirst(summaryRows, "csv")
	return []table{groups, payers, dates, reservations, discounts}
}

func (r inventoryReport) groupTable() table {
	by := strings.Replace(r.GroupBy, "tag:", "tag ", 1)
	t := table{Title: "Totals by " + by, Columns: []column{
		textColumn("Group"), numberColumn("Holdings"), numberColumn("Count"), numberColumn("Idle"),
		numberColumn("A month"), numberColumn("Idle a month"), numberColumn("Committed"),
	}}
	for _, s := range r.groups() {
		t.add(r.groupName(s.group), s.holdings.count(), s.count.count(), s.idle.count(),
			s.cost.dollars(), s.idleCost.dollars(), s.commitment.dollars())
	}
	if len(t.Rows) == 0 {
		t.Notes = []string{noneFound(r.overall().holdings.isPartial)}
	}
	return t
}

func (r inventoryReport) groupName(group string) string {
	switch r.GroupBy {
	case "account":
		return r.account(group)
	case "region":
		return cmp.Or(group, "(every region)")
	case "type":
		return cmp.Or(group, "(any type)")
	}
	return cmp.Or(group, "(no tag)")
}

func (r inventoryReport) payerTable() table {
	t := table{Title: "Who pays for idle slots", Columns: []column{
		textColumn("Account"), numberColumn("Reservations"), numberColumn("Idle"), numberColumn("Idle a month"),
	}}
	idle := slices.DeleteFunc(slices.Clone(r.Holdings), func(h inventory.Holding) bool { return h.Idle == 0 })
	var totals []inventory.Total
	for _, billed := range groupInOrder(idle, payer) {
		total := inventory.Total{Group: payer(billed[0]), Holdings: len(billed)}
		for _, h := range billed {
			total.Idle += h.Idle
			total.IdleMonthlyCost += valueOrZero(h.IdleMonthlyCost)
			if h.IdleMonthlyCost == nil {
				total.Unpriced++
			}
		}
		totals = append(totals, total)
	}
	slices.SortStableFunc(totals, func(a, b inventory.Total) int {
		return cmp.Compare(b.IdleMonthlyCost, a.IdleMonthlyCost)
	})
	for _, total := range totals {
		s := r.sumsOf(total, gaps(r.Gaps).in(total.Group, ""))
		reservations := figure{s.holdings.value, s.idle.isPartial}
		t.add(r.account(total.Group), reservations.count(), s.idle.count(), s.idleCost.dollars())
	}
	if len(t.Rows) == 0 {
		t.Notes = []string{noneFound(gaps(r.Gaps).hide(inventory.Reservations))}
	}
	return t
}

// notes are the caveats, and why some holdings have no price.
func (r inventoryReport) notes() []string {
	var notes []string
	unpriced := slices.DeleteFunc(slices.Clone(r.Holdings), func(h inventory.Holding) bool { return h.Unpriced == "" })
	for _, alike := range groupInOrder(unpriced, func(h inventory.Holding) string { return h.Unpriced }) {
		notes = append(notes, fmt.Sprintf("No price for %s: %s", words.Count(len(alike), "holding"), alike[0].Unpriced))
	}
	return append(notes, r.Caveats...)
}
