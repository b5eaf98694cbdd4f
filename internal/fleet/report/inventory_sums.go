package report

import (
	"slices"
	"strconv"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// figure is a sum that may lack a part, because of a gap or a missing price.
type figure struct {
	value     float64
	isPartial bool
}

// isUnknown keeps a gap from being written as a zero.
func (f figure) isUnknown() bool { return f.isPartial && f.value == 0 }

func (f figure) dollars() string { return f.marked(words.Dollars(f.value)) }
func (f figure) count() string   { return f.marked(strconv.Itoa(int(f.value))) }

func (f figure) marked(written string) string {
	switch {
	case f.isUnknown():
		return unknown
	case f.isPartial:
		return written + "+"
	}
	return written
}

// sums is a total, with what is known of each figure.
type sums struct {
	group                      string
	holdings, count, idle      figure
	cost, idleCost, commitment figure
}

func (r inventoryReport) sumsOf(total inventory.Total, within gaps) sums {
	lacksReservations := within.hide(inventory.Reservations)
	lacksDiscounts := within.hide(inventory.ReservedInstances, inventory.SavingsPlans)
	// A zonal Reserved Instance holds capacity too.
	lacksCapacity := within.hide(inventory.Reservations, inventory.ReservedInstances)
	lacksPrices := total.Unpriced > 0
	lacksIdlePrices := lacksPrices && slices.ContainsFunc(r.Holdings, func(h inventory.Holding) bool {
		return h.Idle > 0 && h.IdleMonthlyCost == nil
	})
	return sums{
		group:      total.Group,
		holdings:   figure{float64(total.Holdings), lacksReservations || lacksDiscounts},
		count:      figure{float64(total.Count), lacksCapacity},
		idle:       figure{float64(total.Idle), lacksReservations},
		cost:       figure{total.MonthlyCost, lacksReservations || lacksPrices},
		idleCost:   figure{total.IdleMonthlyCost, lacksReservations || (lacksIdlePrices && total.Idle > 0)},
		commitment: figure{total.MonthlyCommitment, lacksDiscounts},
	}
}

func (s sums) isPartial() bool { return s.holdings.isPartial || s.cost.isPartial }

func (r inventoryReport) overall() sums {
	total := inventory.Total{Holdings: len(r.Holdings), Money: r.Money, Unpriced: r.Unpriced}
	for _, h := range r.Holdings {
		if h.ReservesCapacity {
			total.Count += h.Count
			total.Idle += h.Idle
		}
	}
	return r.sumsOf(total, r.Gaps)
}

// groups ends with the accounts or regions of which nothing is known, which would otherwise seem to hold nothing.
func (r inventoryReport) groups() []sums {
	var unread []sums
	for _, name := range r.askedGroups() {
		hasTotal := slices.ContainsFunc(r.Totals, func(total inventory.Total) bool { return total.Group == name })
		empty := r.sumsOf(inventory.Total{Group: name}, r.gapsOfGroup(name))
		if !hasTotal && empty.isPartial() {
			unread = append(unread, empty)
		}
	}
	var known []sums
	for _, total := range r.Totals {
		known = append(known, r.sumsOf(total, r.gapsOfGroup(total.Group)))
	}
	return append(known, unread...)
}

func (r inventoryReport) askedGroups() []string {
	switch r.GroupBy {
	case "account":
		return r.Accounts
	case "region":
		return r.Regions
	}
	return nil
}

// gapsOfGroup is all gaps for a type or a tag, since what a gap hides could have any.
func (r inventoryReport) gapsOfGroup(group string) gaps {
	switch r.GroupBy {
	case "account":
		return gaps(r.Gaps).in(group, "")
	case "region":
		return gaps(r.Gaps).in("", group)
	}
	return r.Gaps
}
