package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
)

const unknown = "unknown"

// gaps answers what an inventory cannot know.
type gaps []inventory.Gap

// in keeps the gaps that touch an account and a region. Either may be empty, for all.
func (g gaps) in(account, region string) gaps {
	overlap := func(a, b string) bool { return a == "" || b == "" || a == b }
	var touching gaps
	for _, gap := range g {
		if overlap(gap.Account, account) && overlap(gap.Region, region) {
			touching = append(touching, gap)
		}
	}
	return touching
}

func (g gaps) hide(subjects ...inventory.Subject) bool {
	return slices.ContainsFunc(g, func(gap inventory.Gap) bool {
		return gap.Subject == inventory.Everything || slices.Contains(subjects, gap.Subject)
	})
}

var subjectNames = map[inventory.Subject]string{
	inventory.ReservedInstances: "Reserved Instances",
	inventory.SavingsPlans:      "Savings Plans",
	inventory.Use:               "who uses reservations",
	inventory.Billing:           "who is billed for idle slots",
}

// gapNote is the gaps of one subject and cause. A missing role is then one note, however many accounts lack it.
type gapNote struct {
	What, Reason, Remedy string
}

func (r inventoryReport) gapNotes() []gapNote {
	type likeness struct {
		subject       inventory.Subject
		cause, remedy string
	}
	groups := groupInOrder(r.Gaps, func(gap inventory.Gap) likeness {
		remedy := withoutPlace(gap.Remedy, gap.Account, gap.Region)
		return likeness{subject: gap.Subject, cause: gap.Cause, remedy: remedy}
	})
	var notes []gapNote
	for _, group := range groups {
		first := group[0]
		subject := cmp.Or(subjectNames[first.Subject], string(first.Subject))
		cause := strings.ReplaceAll(first.Cause, "_", " ")
		note := gapNote{
			What:   fmt.Sprintf("Not read (%s): %s in %s.", cause, subject, r.places(group)),
			Reason: first.Reason,
			Remedy: first.Remedy,
		}
		if slices.ContainsFunc(group, func(gap inventory.Gap) bool { return gap.Reason != first.Reason }) {
			note.Reason = "The first: " + first.Reason
		}
		notes = append(notes, note)
	}
	return notes
}

func (r inventoryReport) places(group []inventory.Gap) string {
	var places []place
	for _, gap := range group {
		places = append(places, place{account: cmp.Or(r.account(gap.Account), "every account"), region: gap.Region})
	}
	return listPlaces(places)
}
