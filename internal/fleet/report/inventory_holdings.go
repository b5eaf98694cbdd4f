package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// family is a holding followed by its slices and loans, or the slices of a source that is no longer listed.
type family struct {
	sourceID string
	members  []member
}

type member struct {
	inventory.Holding
	// depth is how many of its sources are listed above it.
	depth int
}

func families(holdings []inventory.Holding) []family {
	sourceOf := map[string]string{}
	for _, h := range holdings {
		sourceOf[h.ID] = h.SourceID
	}
	// The longest line is a loan of a slice. The limit also ends a circle of tags that were edited by hand.
	const deepest = 2
	rootOf := map[string]string{}
	var members []member
	for _, h := range holdings {
		root, depth := h.ID, 0
		for sourceOf[root] != "" && depth < deepest {
			root = sourceOf[root]
			_, isListed := sourceOf[root]
			if isListed {
				depth++
			}
		}
		rootOf[h.ID] = root
		members = append(members, member{Holding: h, depth: depth})
	}
	var all []family
	for _, group := range groupInOrder(members, func(m member) string { return rootOf[m.ID] }) {
		all = append(all, family{sourceID: rootOf[group[0].ID], members: group})
	}
	return all
}

func (f family) costs() (idle, whole float64) {
	for _, m := range f.members {
		idle += valueOrZero(m.IdleMonthlyCost)
		whole += valueOrZero(m.MonthlyCost)
	}
	return idle, whole
}

func valueOrZero(dollars *float64) float64 {
	if dollars == nil {
		return 0
	}
	return *dollars
}

func isDiscount(h inventory.Holding) bool {
	return h.Kind == inventory.SavingsPlan || h.Kind == inventory.ReservedInstance
}

// held is the instances that could run in it now.
func held(h inventory.Holding) int {
	if !h.ReservesCapacity || h.State != "active" {
		return 0
	}
	return max(0, h.Count-h.Undelivered)
}

// reservationTable puts first the sources whose idle slots cost most, so that a short list has what matters.
func (r inventoryReport) reservationTable() table {
	t := table{Title: "Reservations", Columns: []column{
		textColumn("Reservation"), textColumn("Kind"), textColumn("Type"), numberColumn("Count"), numberColumn("Idle"),
		numberColumn("A month"), numberColumn("Idle a month"),
		detailColumn("Name"), detailColumn("In"), detailColumn("Used by"), detailColumn("Idle billed to"),
		detailColumn("Term"),
	}}
	ranked := families(slices.DeleteFunc(slices.Clone(r.Holdings), isDiscount))
	slices.SortStableFunc(ranked, func(a, b family) int {
		idleA, wholeA := a.costs()
		idleB, wholeB := b.costs()
		return cmp.Or(cmp.Compare(idleB, idleA), cmp.Compare(wholeB, wholeA))
	})
	for _, f := range ranked {
		for _, m := range f.members {
			t.Rows = append(t.Rows, row{Depth: m.depth, Cells: []string{
				m.ID, string(m.Kind), m.InstanceType, strconv.Itoa(m.Count), strconv.Itoa(m.Idle),
				dollarsOrUnpriced(m.MonthlyCost), dollarsOrUnpriced(m.IdleMonthlyCost),
				m.Name, r.location(m.Holding), r.usedBy(m.Holding), r.idleBilledTo(m.Holding), r.term(m.Holding),
			}})
		}
	}
	if len(t.Rows) == 0 {
		t.Notes = []string{noneFound(gaps(r.Gaps).hide(inventory.Reservations))}
	}
	return t
}

func (r inventoryReport) discountTable() table {
	t := table{Title: "Savings Plans and Reserved Instances", Columns: []column{
		textColumn("Discount"), textColumn("Type"), numberColumn("Count"), numberColumn("Committed a month"),
		detailColumn("Name"), detailColumn("Plan"), detailColumn("In"), detailColumn("Term"),
	}}
	discounts := slices.DeleteFunc(slices.Clone(r.Holdings), func(h inventory.Holding) bool { return !isDiscount(h) })
	slices.SortStableFunc(discounts, func(a, b inventory.Holding) int {
		return cmp.Compare(b.MonthlyCommitment, a.MonthlyCommitment)
	})
	for _, h := range discounts {
		count := strconv.Itoa(h.Count)
		if h.Kind == inventory.SavingsPlan {
			count = ""
		}
		plan := cmp.Or(h.Plan, string(h.Kind))
		if h.ReservesCapacity {
			plan += ", reserves capacity"
		}
		t.add(h.ID, h.InstanceType, count, words.Dollars(h.MonthlyCommitment), h.Name, plan, r.location(h), r.term(h))
	}
	if len(t.Rows) == 0 {
		t.Notes = []string{noneFound(gaps(r.Gaps).hide(inventory.SavingsPlans, inventory.ReservedInstances))}
	}
	return t
}

func noneFound(hasGap bool) string {
	if hasGap {
		return "None in what could be read."
	}
	return "None."
}

func dollarsOrUnpriced(dollars *float64) string {
	if dollars == nil {
		return "unpriced"
	}
	return words.Dollars(*dollars)
}

func (r inventoryReport) location(h inventory.Holding) string {
	location := r.account(h.Account) + ", " + cmp.Or(h.Zone, h.ZoneID, h.Region, "every region")
	if r.isSharedIn(h) {
		return location + ", shared in"
	}
	return location
}

func (r inventoryReport) isSharedIn(h inventory.Holding) bool {
	return !slices.Contains(r.Accounts, h.Account)
}

// unattributed is the instances that run in a reservation, in accounts that are not known.
func unattributed(h inventory.Holding) int {
	if isDiscount(h) {
		return 0
	}
	running := held(h) - h.Idle
	for _, user := range h.UsedBy {
		running -= user.Count
	}
	return max(0, running)
}

func (r inventoryReport) usedBy(h inventory.Holding) string {
	var users []string
	for _, user := range h.UsedBy {
		users = append(users, fmt.Sprintf("%s: %d", r.account(user.Account), user.Count))
	}
	if unattributed(h) > 0 {
		users = append(users, fmt.Sprintf("%s: %d", unknown, unattributed(h)))
	}
	if len(users) == 0 && held(h) > 0 {
		return "nobody"
	}
	return words.Some(users)
}

// payer is the account that pays for idle slots, or unknown.
func payer(h inventory.Holding) string { return cmp.Or(h.IdleBilledTo, unknown) }

func (r inventoryReport) idleBilledTo(h inventory.Holding) string {
	isAssigned := h.IdleBilledTo != "" && h.IdleBilledTo != h.Account
	if h.Idle == 0 && !isAssigned {
		return ""
	}
	return r.account(payer(h))
}

// term has the state, unless that is active, and the dates that are still to come.
func (r inventoryReport) term(h inventory.Holding) string {
	var parts []string
	if h.State != "active" {
		parts = append(parts, h.State)
	}
	if h.Undelivered > 0 {
		parts = append(parts, fmt.Sprintf("%d not delivered", h.Undelivered))
	}
	if r.startsLater(h) {
		parts = append(parts, "starts "+day(*h.Start))
	}
	if r.isAhead(h.CommitmentEnd) && !endsWithCommitment(h) {
		parts = append(parts, "committed until "+day(*h.CommitmentEnd))
	}
	switch {
	case h.End == nil:
		parts = append(parts, "no end date")
	case endsWithCommitment(h):
		parts = append(parts, "committed until it ends "+day(*h.End))
	default:
		parts = append(parts, "ends "+day(*h.End))
	}
	return strings.Join(parts, ", ")
}

func endsWithCommitment(h inventory.Holding) bool {
	return h.End != nil && h.CommitmentEnd != nil && h.End.Equal(*h.CommitmentEnd)
}

// startsLater trusts the state over the date, since this machine's clock may be behind AWS's.
func (r inventoryReport) startsLater(h inventory.Holding) bool {
	return h.IsWaitingToStart() && r.isAhead(h.Start)
}

func (r inventoryReport) isAhead(at *time.Time) bool { return at != nil && at.After(r.MeasuredAt) }

func day(at time.Time) string { return at.UTC().Format(time.DateOnly) }
