package inventory

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/accounts"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// holdingCaveats are each said if some holding needs it.
var holdingCaveats = []struct {
	needs func(Holding) bool
	text  string
}{
	{
		func(h Holding) bool { return h.Kind == Block && h.MonthlyCost != nil && *h.MonthlyCost > 0 },
		"A block is already paid for. Its monthly cost is the rate that its fee comes to while it runs.",
	},
	{
		func(h Holding) bool {
			return h.Kind == Block && slices.Contains(notStarted, reservation.State(h.State))
		},
		"A block that has not started adds nothing to the monthly cost, although its fee is charged upfront.",
	},
	{
		func(h Holding) bool { return h.State == string(reservation.Cancelling) },
		"A reservation that is cancelling has no capacity and is billed until it ends, so all of it counts as idle.",
	},
	{
		func(h Holding) bool { return h.State == string(reservation.Unavailable) },
		"AWS does not say whether an unavailable reservation is billed. It is in the monthly cost, and is not idle.",
	},
	{
		func(h Holding) bool { return h.Kind == SavingsPlan || h.Kind == ReservedInstance },
		"How much of a Savings Plan or a Reserved Instance is used is not read, so none of it counts as idle.",
	},
	{
		func(h Holding) bool { return h.State == queued },
		"A queued Savings Plan or Reserved Instance is listed with its commitment, and is not in the totals.",
	},
}

func caveats(inv Inventory, fleet *accounts.Fleet, readings []*reading) []string {
	all := []string{"Costs are for a month of 730 hours as things stand now, at public on-demand prices in US dollars."}
	for _, caveat := range holdingCaveats {
		if slices.ContainsFunc(inv.Holdings, caveat.needs) {
			all = append(all, caveat.text)
		}
	}
	all = append(all, seenThroughShares(inv), inactive(fleet), notEnabled(fleet, readings), tagSpellings(inv))
	return slices.DeleteFunc(all, func(text string) bool { return text == "" })
}

func seenThroughShares(inv Inventory) string {
	var shared Total
	owners := map[string]bool{}
	for _, h := range inv.Holdings {
		if h.SeenFrom != "" {
			shared.add(h)
			owners[h.Account] = true
		}
	}
	if shared.Holdings == 0 {
		return ""
	}
	return fmt.Sprintf("The totals include %s seen only through a share, at %s a month, of which %s is idle. "+
		"The owner (%s) was not read, so its tags and the users are not known.",
		words.Count(shared.Holdings, "reservation"), words.Dollars(shared.MonthlyCost),
		words.Dollars(shared.IdleMonthlyCost), words.Some(slices.Sorted(maps.Keys(owners))))
}

func inactive(fleet *accounts.Fleet) string {
	var labels []string
	for _, member := range fleet.Inactive {
		labels = append(labels, member.Label())
	}
	if len(labels) == 0 {
		return ""
	}
	return "Accounts that are suspended, closed or not yet active are left out: " + words.Some(labels) + "."
}

// notEnabled names the regions that were asked for and that no account which was reached can use.
func notEnabled(fleet *accounts.Fleet, readings []*reading) string {
	unused := fleet.NamedRegions()
	anyReached := false
	for _, read := range readings {
		anyReached = anyReached || read.account.Gap == nil
		enabled := func(name string) bool { return slices.Contains(read.account.Regions, name) }
		unused = slices.DeleteFunc(unused, enabled)
	}
	if !anyReached || len(unused) == 0 {
		return ""
	}
	return "No account that was read has enabled " + words.Some(unused) + "."
}

// tagSpellings explains holdings that fall under no group because their key differs only in letter case.
func tagSpellings(inv Inventory) string {
	key, isTag := strings.CutPrefix(inv.GroupBy, byTag)
	if !isTag {
		return ""
	}
	others := map[string]bool{}
	for _, h := range inv.Holdings {
		for other := range h.Tags {
			if other != key && strings.EqualFold(other, key) {
				others[other] = true
			}
		}
	}
	if len(others) == 0 {
		return ""
	}
	return fmt.Sprintf("The totals go by the tag %s. Some holdings have %s, which to AWS is another tag.",
		key, words.Some(slices.Sorted(maps.Keys(others))))
}
