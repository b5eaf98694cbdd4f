package report

import (
	"fmt"
	"maps"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet"
)

func placedGaps(audit fleet.AuditReport) []fleet.AuditGap {
	all := slices.Clone(audit.Gaps)
	for _, region := range audit.Regions {
		for _, outcome := range region.Outcomes() {
			for _, gap := range outcome.Gaps {
				all = append(all, fleet.AuditGap{Gap: gap, Account: region.Account, Region: region.Name})
			}
		}
	}
	return all
}

func auditNotes(audit fleet.AuditReport) []string {
	return slices.Concat(notChecked(audit), leftOut(audit), caveatNotes(audit))
}

func leftOut(audit fleet.AuditReport) []string {
	var places []place
	for _, id := range audit.InactiveAccounts {
		places = append(places, place{account: namedAccount(audit.AccountNames, id)})
	}
	if len(places) == 0 {
		return nil
	}
	return []string{"LEFT OUT, as suspended, closed or not yet active: " + listPlaces(places) + "."}
}

// placeOf leaves out the account if there is only one.
func placeOf(audit fleet.AuditReport, account, region string) place {
	if len(audit.Accounts) <= 1 && region != "" {
		return place{region: region}
	}
	return place{account: namedAccount(audit.AccountNames, account), region: region}
}

// notChecked has one note for gaps that differ only in their place.
func notChecked(audit fleet.AuditReport) []string {
	var notes []string
	likeness := func(gap fleet.AuditGap) string { return gap.Name + withoutPlace(gap.Reason, gap.Account, gap.Region) }
	for _, alike := range groupInOrder(placedGaps(audit), likeness) {
		var places []place
		for _, gap := range alike {
			places = append(places, placeOf(audit, gap.Account, gap.Region))
		}
		first := alike[0]
		notes = append(notes, fmt.Sprintf("NOT CHECKED: %s in %s: %s", first.Name, listPlaces(places), first.Reason))
	}
	return notes
}

// caveatNotes names the places of a caveat that does not hold everywhere.
func caveatNotes(audit fleet.AuditReport) []string {
	placesOf := map[string][]place{}
	for _, region := range audit.Regions {
		for _, outcome := range region.Outcomes() {
			for _, caveat := range outcome.Caveats {
				placesOf[caveat] = append(placesOf[caveat], placeOf(audit, region.Account, region.Name))
			}
		}
	}
	var notes []string
	for _, caveat := range slices.Sorted(maps.Keys(placesOf)) {
		if len(placesOf[caveat]) >= len(audit.Regions) {
			notes = append(notes, "Note: "+caveat)
		} else {
			notes = append(notes, fmt.Sprintf("Note for %s: %s", listPlaces(placesOf[caveat]), caveat))
		}
	}
	return notes
}
