package survey

import (
	"fmt"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// LoanFirst starts a remedy that resizes or cancels a lender. It is empty for any other reservation.
func LoanFirst(r reservation.Reservation) string {
	if r.Lent == 0 {
		return ""
	}
	return "It cannot be resized or cancelled while it lends, so first take its loan back in an apply of its own. "
}

// Source is a reservation with what a topology split from it.
type Source struct {
	reservation.Reservation
	HasSlices bool
	// sliced is the instances in its slices, or 0 if that is not known.
	sliced int
}

// SourceOf finds a reservation's slices.
func (r *Region) SourceOf(of reservation.Reservation) Source {
	// Another account may see only some of the slices.
	if of.Owner != r.Account {
		return Source{Reservation: of, HasSlices: of.Tags[reservation.TagTopology] != ""}
	}
	split := r.slices()[of.ID]
	source := Source{Reservation: of, HasSlices: len(split) > 0}
	aSliceLends := false
	for _, slice := range split {
		source.sliced += slice.Total
		aSliceLends = aSliceLends || slice.Lent > 0
	}
	// AWS does not say whether lent slots are in a total.
	if aSliceLends {
		source.sliced = 0
	}
	return source
}

// slicesBySource has those that have not ended.
func (r *Region) slicesBySource() map[string][]reservation.Reservation {
	// A check that cannot list reservations has its own gap, and words no remedy.
	listing, _ := r.Reservations()
	bySource := map[string][]reservation.Reservation{}
	for _, slice := range listing.All {
		if IsSlice(slice) && !slice.State.Ended() {
			bySource[slice.SourceID()] = append(bySource[slice.SourceID()], slice)
		}
	}
	return bySource
}

// IsAtItsLeast is true if only the slot is left that a source must keep, since AWS cancels one that is emptied.
func (s Source) IsAtItsLeast() bool { return s.HasSlices && s.Total == 1 && s.Lent == 0 }

// LeastCount is the lowest instance_count that its topology allows, in words.
func (s Source) LeastCount() string {
	const rule = "what its slices hold, plus the one that a source must keep"
	if s.sliced == 0 {
		return rule
	}
	return fmt.Sprintf("%d (%s)", s.sliced+1, rule)
}

// KeepsOne is the remedy for the idle slot of a source that IsAtItsLeast.
const KeepsOne = "A source must keep one slot while it has slices. " +
	"Launch into it, or remove its capacity_topology and then lower its count."
