package market

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/ladder"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// AddToLadder counts what inventories hold of a ladder's pool, and returns caveats.
// A ladder of spend counts every Savings Plan, since the gate holds all of them to one floor.
func AddToLadder(spec *ladder.Spec, inventories []inventory.Inventory, region string, zones []string) []string {
	taken := eachHoldingOnce(inventories)
	caveats := []string{accountsCaveat(taken.Accounts)}
	if spec.History.Unit != ladder.SpendUnit {
		return append(caveats, addInstances(spec, taken, region, zones)...)
	}
	addSavingsPlans(spec, taken)
	caveats = append(caveats, "An inventory lists a Savings Plan for one region only if it covers that region. "+
		"Take it in every region where you have plans.")
	return append(newReservedInstanceCaveats(spec.History, taken), caveats...)
}

func accountsCaveat(accounts []string) string {
	if len(accounts) == 0 {
		return "The inventory does not say which accounts it covers. It must cover all whose usage was measured."
	}
	accounts = slices.Compact(slices.Sorted(slices.Values(accounts)))
	return fmt.Sprintf("The inventory covers %s (%s), and may miss what any other holds. "+
		"It must cover all whose usage was measured.", words.Count(len(accounts), "account"), words.Some(accounts))
}

// newReservedInstanceCaveats warns of those that the measured spend does not yet show. They apply before any plan.
func newReservedInstanceCaveats(history usage.History, taken inventory.Inventory) []string {
	forecastStart := history.Start.Add(time.Duration(len(history.Hours)-ladder.RecentHours) * time.Hour)
	var sizes []string
	hourlyCost := 0.0
	for _, holding := range taken.Holdings {
		isNew := holding.Start != nil && holding.Start.After(forecastStart)
		if holding.Kind == inventory.ReservedInstance && isNew {
			sizes = append(sizes, fmt.Sprintf("%d x %s from %s",
				holding.Count, holding.InstanceType, holding.Start.UTC().Format(time.DateOnly)))
			hourlyCost += holding.MonthlyCommitment / catalog.HoursPerMonth
		}
	}
	if len(sizes) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Reserved Instances that commit $%.2f an hour are too new for the measured spend to "+
		"show (%s). They apply before any Savings Plan, so the target is too high by the usage that they take. "+
		"Unless they renew others, add --held %.2f, or wait until the bill has two weeks of them.",
		hourlyCost, words.Some(sizes), hourlyCost)}
}

// eachHoldingOnce merges inventories, which overlap where a reservation is shared.
func eachHoldingOnce(inventories []inventory.Inventory) inventory.Inventory {
	var merged inventory.Inventory
	seen := map[string]bool{}
	for _, taken := range inventories {
		merged.Accounts = append(merged.Accounts, taken.Accounts...)
		merged.Gaps = append(merged.Gaps, taken.Gaps...)
		for _, holding := range taken.Holdings {
			if holding.ID == "" || !seen[holding.ID] {
				merged.Holdings = append(merged.Holdings, holding)
			}
			seen[holding.ID] = true
		}
	}
	return merged
}

func addSavingsPlans(spec *ladder.Spec, taken inventory.Inventory) {
	for _, holding := range taken.Holdings {
		if holding.Kind == inventory.SavingsPlan {
			held := heldOver(holding)
			held.IsForOneFamily = holding.InstanceType != ""
			// AWS takes a commitment to a tenth of a cent.
			held.Quantity = math.Round(holding.MonthlyCommitment/catalog.HoursPerMonth*1000) / 1000
			spec.Held = append(spec.Held, held)
		}
	}
	for _, gap := range taken.Gaps {
		if gap.Subject == inventory.Everything || gap.Subject == inventory.SavingsPlans {
			spec.HeldDoubts = append(spec.HeldDoubts, doubtOf(gap))
		}
	}
}

func addInstances(spec *ladder.Spec, taken inventory.Inventory, region string, zones []string) (caveats []string) {
	kinds := map[inventory.Kind]int{}
	for _, holding := range taken.Holdings {
		_, isPoolType := spec.History.UnitsPerInstance[holding.InstanceType]
		inZones := len(zones) == 0 || holding.Zone == "" ||
			slices.Contains(zones, holding.Zone) || slices.Contains(zones, holding.ZoneID)
		switch {
		case holding.Kind == inventory.SavingsPlan:
			if holding.Region == "" || holding.Region == region {
				kinds[holding.Kind]++
			}
		case isPoolType && inZones && holding.Region == region:
			held := heldOver(holding)
			held.InstanceType, held.InstanceCount = holding.InstanceType, float64(holding.Count)
			spec.Held = append(spec.Held, held)
			kinds[holding.Kind]++
		}
	}
	hiding := []inventory.Subject{inventory.Everything, inventory.Reservations, inventory.ReservedInstances}
	for _, gap := range taken.Gaps {
		inRegion := gap.Region == "" || gap.Region == region
		if inRegion && slices.Contains(hiding, gap.Subject) {
			spec.HeldDoubts = append(spec.HeldDoubts, doubtOf(gap))
		}
	}

	if kinds[inventory.SavingsPlan] > 0 {
		caveats = append(caveats, fmt.Sprintf("The inventory's %s may already discount this usage, and no figure "+
			"here counts that. Usage is discounted only once.", words.Count(kinds[inventory.SavingsPlan],
			"Savings Plan")))
	}
	if kinds[inventory.ReservedInstance] > 0 && kinds[inventory.Immediate] > 0 {
		caveats = append(caveats, "Reserved Instances and reservations are added up. "+
			"If they cover the same instances, less is held than this says.")
	}
	return caveats
}

// heldOver takes the later end, since a reservation that ends early still owes the rest of its commitment.
func heldOver(holding inventory.Holding) ladder.Held {
	var held ladder.Held
	if holding.Start != nil {
		held.Starts = *holding.Start
	}
	if holding.End != nil {
		held.Expires = *holding.End
		if holding.CommitmentEnd != nil && holding.CommitmentEnd.After(held.Expires) {
			held.Expires = *holding.CommitmentEnd
		}
	}
	return held
}

func doubtOf(gap inventory.Gap) string {
	where := "any account"
	if gap.Account != "" {
		where = "account " + gap.Account
	}
	return fmt.Sprintf("The inventory has a gap (%s in %s: %s), so more may be held than it lists. "+
		"Close the gap and take it again, or give what is held with --held.", gap.Subject, where, gap.Cause)
}
