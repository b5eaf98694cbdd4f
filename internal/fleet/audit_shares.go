package fleet

import (
	"slices"
	"sync"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// useOwnersViews gives each account the owner's view of what is shared with it, since only the owner sees the tags.
func useOwnersViews(surveys []*survey.Region) {
	type site struct{ account, region string }
	listingOf := map[site]func() (reservation.Listing, error){}
	for _, s := range surveys {
		listingOf[site{s.Account, s.Name}] = s.Reservations
	}
	for _, s := range surveys {
		own := s.Reservations
		s.Reservations = sync.OnceValues(func() (reservation.Listing, error) {
			listing, err := own()
			all := slices.Clone(listing.All)
			for i, r := range all {
				owners := listingOf[site{r.Owner, s.Name}]
				if r.Owner == s.Account || owners == nil {
					continue
				}
				// The owner's own checks report it if this fails.
				ownersListing, _ := owners()
				ownersView := ownersListing.Find(r.ID)
				if ownersView.State != reservation.Missing {
					all[i] = ownersView
				}
			}
			return reservation.Listing{At: listing.At, All: all}, err
		})
	}
}

// dropRepeats leaves each finding about a shared reservation with its owner, or else the first account that has it.
func dropRepeats(regions []RegionAudit) {
	type subject struct{ kind, id string }
	reported := map[subject]bool{}
	for _, region := range regions {
		owned := ownedIDs(region)
		for _, finding := range region.Health.Findings {
			if owned[finding.Resource] {
				reported[subject{finding.Kind, finding.Resource}] = true
			}
		}
	}
	for i, region := range regions {
		owned := ownedIDs(region)
		health := &regions[i].Health
		health.Findings = slices.DeleteFunc(health.Findings, func(finding survey.Finding) bool {
			// Failed launches are each account's own, even into one reservation.
			if owned[finding.Resource] || finding.Kind == survey.LaunchFailures {
				return false
			}
			isRepeat := reported[subject{finding.Kind, finding.Resource}]
			reported[subject{finding.Kind, finding.Resource}] = true
			return isRepeat
		})
		health.Finish()
	}
}

func ownedIDs(region RegionAudit) map[string]bool {
	owned := map[string]bool{}
	for _, row := range region.Health.Reservations {
		owned[row.ID] = row.Owned
	}
	return owned
}
