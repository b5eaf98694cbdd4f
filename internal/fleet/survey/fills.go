package survey

import (
	"fmt"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// A fill buys again what is cancelled or shrunk by hand, so a remedy for one of its reservations edits the fill.

// InFill is true of a reservation that a capacity_fill holds.
func InFill(r reservation.Reservation) bool { return r.FillID() != "" }

// FillInWords names the fill that a reservation is part of.
func FillInWords(r reservation.Reservation) string {
	if r.Name() == "" {
		return "the capacity_fill " + r.FillID()
	}
	return fmt.Sprintf("the capacity_fill %q", r.Name())
}

// FillShrinks says which slots a lower instance_count gives back.
const FillShrinks = "A fill gives back free slots from its least preferred zone and type first, " +
	"and buys again what is cancelled by hand."

// LoweringFill is the edit that makes a reservation's fill give back all of its free slots.
// It counts from what the fill holds, since lowering a target that is not met gives nothing back.
func (r *Region) LoweringFill(of reservation.Reservation) string {
	lower := "lower the instance_count of " + FillInWords(of)
	// Another account may see only some of the fill's reservations.
	if of.Owner != r.Account {
		return lower
	}
	// A check that cannot list reservations has its own gap, and words no remedy.
	listing, _ := r.Reservations()
	hasEnded := func(member reservation.Reservation) bool { return !member.State.Live() }
	members := slices.DeleteFunc(listing.OfFill(of.Owner, of.FillID()), hasEnded)
	held, used := 0, 0
	for _, member := range members {
		held += member.Total
		used += member.Total - member.Available
	}
	if used == 0 {
		return fmt.Sprintf("%s below the %d that it holds, or destroy that fill, in which nothing runs", lower, held)
	}
	return fmt.Sprintf("%s, which holds %d, to as few as the %d in use, with a min_count no higher", lower, held, used)
}
