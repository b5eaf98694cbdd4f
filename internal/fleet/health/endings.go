package health

import (
	"fmt"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// One block ends at the minute that the next begins, and an ODCR expires up to an hour late.
const handover = time.Hour

// findEndingSoon gives each successor's slots to one reservation only, the soonest to end first.
func (c *check) findEndingSoon() {
	horizon := c.listing.At.AddDate(0, 0, c.EndingWithinDays)
	var ending []reservation.Reservation
	for _, r := range c.checked {
		endsSoon := !r.End.IsZero() && !r.End.After(horizon)
		if r.State == reservation.Active && endsSoon {
			ending = append(ending, r)
		}
	}
	slices.SortStableFunc(ending, func(a, b reservation.Reservation) int { return a.End.Compare(b.End) })

	taken := map[string]int{}
	for _, r := range ending {
		uncovered := r.Total
		for _, next := range c.listing.All {
			slots := min(uncovered, slotsAfter(r, next)-taken[next.ID])
			if slots > 0 {
				uncovered -= slots
				taken[next.ID] += slots
			}
		}
		if uncovered > 0 {
			problem := fmt.Sprintf("ends on %s, and nothing follows %d of its %d", day(r.End), uncovered, r.Total)
			c.Add(c.finding("ending_soon", r, problem, endingRemedy(r)))
		}
	}
}

// slotsAfter is the room that next has when r ends. A request that AWS has not approved has none.
func slotsAfter(r, next reservation.Reservation) int {
	suits := next.InstanceType == r.InstanceType && next.Kind != reservation.Loan
	startsInTime := !next.Start.After(r.End.Add(handover))
	outlives := next.End.IsZero() || next.End.After(r.End)
	switch {
	case !suits || !startsInTime || !outlives:
		return 0
	case next.State == reservation.Scheduled:
		return next.Size()
	case next.State == reservation.Active:
		return next.Available
	}
	return 0
}
