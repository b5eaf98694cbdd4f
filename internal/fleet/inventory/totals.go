package inventory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// The values of GroupBy. A tag's key follows byTag.
const (
	byAccount = "account"
	byRegion  = "region"
	byType    = "type"
	byTag     = "tag:"
)

// ParseGroupBy takes any letter case, but keeps that of a tag's key, as AWS does.
func ParseGroupBy(typed string) (string, error) {
	word, key, hasKey := strings.Cut(typed, ":")
	word = strings.ToLower(strings.TrimSpace(word))
	key = strings.TrimSpace(key)
	switch {
	case word+":" == byTag && key != "":
		// Reservations' tags are composed when they are read.
		return byTag + norm.NFC.String(key), nil
	case !hasKey && slices.Contains([]string{byAccount, byRegion, byType}, word):
		return word, nil
	}
	return "", fmt.Errorf("%q is not a grouping: use account, region, type or tag:KEY, as in tag:team", typed)
}

func (inv *Inventory) addTotals(groupBy string) {
	tagsOf := inv.CountedTags()
	var all Total
	groups := map[string]*Total{}
	for _, h := range inv.Holdings {
		name := groupOf(h, groupBy, tagsOf[h.ID])
		if groups[name] == nil {
			groups[name] = &Total{Group: name}
		}
		groups[name].add(h)
		all.add(h)
	}

	inv.GroupBy = groupBy
	inv.Money = all.Money
	inv.Unpriced = all.Unpriced
	inv.Totals = []Total{}
	for _, total := range groups {
		inv.Totals = append(inv.Totals, *total)
	}
	slices.SortFunc(inv.Totals, func(a, b Total) int {
		return cmp.Or(
			cmp.Compare(b.MonthlyCost, a.MonthlyCost),
			cmp.Compare(b.MonthlyCommitment, a.MonthlyCommitment),
			cmp.Compare(a.Group, b.Group),
		)
	})
}

func groupOf(h Holding, groupBy string, tags map[string]string) string {
	switch groupBy {
	case byAccount:
		return h.Account
	case byRegion:
		return h.Region
	case byType:
		return h.InstanceType
	}
	return tags[strings.TrimPrefix(groupBy, byTag)]
}

func (t *Total) add(h Holding) {
	t.Holdings++
	if h.ReservesCapacity {
		t.Count += h.Count
		t.Idle += h.Idle
	}
	if h.MonthlyCost == nil {
		t.Unpriced++
		return
	}
	t.MonthlyCost = toCents(t.MonthlyCost + *h.MonthlyCost)
	t.IdleMonthlyCost = toCents(t.IdleMonthlyCost + *h.IdleMonthlyCost)
	// What is queued often renews what is active, and would count the same hours twice.
	if h.State != queued {
		t.MonthlyCommitment = toCents(t.MonthlyCommitment + h.MonthlyCommitment)
	}
}
