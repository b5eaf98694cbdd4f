package topology

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

func checkSource(f reservation.Family, account string) error {
	refuse := func(constraint, wayOut string) error { return &Refusal{"", f.ID + " " + constraint, wayOut} }
	switch {
	case !f.State.Live():
		return refuse(fmt.Sprintf("is %s, and has nothing to split", f.State), "Remove this topology, or buy its source again")
	case f.State != reservation.Active:
		return refuse(fmt.Sprintf("is %s, and AWS splits only an active reservation", f.State), "Remove this topology for now, and add it once that is active")
	case f.Owner != account:
		return refuse("belongs to account "+f.Owner, "Put the topology in that account's provider")
	case f.Kind == reservation.Block:
		return refuse("is a Capacity Block, which AWS cannot split", "Share it whole with capacity_share, or buy one block for each team")
	case f.Kind == reservation.Loan || f.FleetID != "" || f.SourceID() != "":
		return refuse("is a loan, a slice or part of a fleet", "Name the reservation that it came from")
	case f.FillID() != "":
		return refuse("is part of "+f.FillID()+", which grows and cancels its reservations as it needs",
			"Share it whole with capacity_share, or give each team a capacity_fill")
	case f.Name() == "":
		return refuse("is not managed by this provider, and whatever manages it would buy the difference again", "Move or import it into a capacity_reservation first")
	case f.InCommitment(f.At):
		return stillCommitted(f.ID, f.CommitmentEnd)
	}
	return nil
}

func stillCommitted(sourceID string, until time.Time) *Refusal {
	constraint := sourceID + " is committed until " + until.Format(time.RFC3339) + ", and AWS does not split it before then"
	return &Refusal{"", constraint, "Remove this topology, and share it whole with capacity_share until then"}
}

func checkSharing(f reservation.Family, account string, want Layout) error {
	for _, name := range slices.Sorted(maps.Keys(want.Slices)) {
		if len(want.Slices[name].ShareWith) > 0 && f.Tenancy != "default" {
			return &Refusal{name, "has share_with, and AWS shares only reservations with default tenancy", "Remove share_with"}
		}
		if slices.Contains(want.Slices[name].ShareWith, account) {
			return &Refusal{name, "is shared with its own account", "Remove " + account + " from share_with: the owner can always use it"}
		}
	}
	return nil
}

// checkParts checks the reservations that the steps touch.
func (w *work) checkParts(f reservation.Family) error {
	for _, step := range w.steps {
		for _, i := range []int{step.From, step.To} {
			switch r, name := f.Member(w.ids[i]), w.parts[i].Name; {
			case w.ids[i] == "":
			case r.State != reservation.Active:
				return &Refusal{name, fmt.Sprintf("is %s, and AWS moves slots only between active reservations", r.State), "Apply again once it is active"}
			}
		}
	}
	return nil
}
