package reservation

import (
	"cmp"
	"fmt"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

// obstacles finds why AWS would refuse some effects, or should not be asked for them.
// A plan warns of those in what it saw, and an apply stops at those in what it sees.
func obstacles(q Question, effects Effects, seen Standing) []*Problem {
	var v Verdict
	if effects.Has(Resize, SetMatch) && seen.State != Active {
		v.Obstruct("", "The reservation is not active",
			"%s is %s, and its count and match criteria can change only while it is active. Nothing was changed.\n\n"+
				"Set them back, or wait for it to start.%s", seen.ID, seen.State, priceOfReplacing(seen))
		return v.Obstacles
	}
	if effects.Has(SetMatch) && seen.Used > 0 {
		v.Obstruct("instance_match_criteria", "The reservation is in use",
			"AWS changes match criteria only while no instance runs in a reservation, and %s has %d running, slices included. "+
				"Nothing was changed. Stop those instances first; the capacity stays reserved.", seen.ID, seen.Used)
	}
	if effects.Has(SetEnd) {
		v.checkEnd(q.Want.End, seen)
	}
	if effects.Has(Postpone) {
		v.checkPostponement(q.Want.Start, seen)
	}
	if resize, resizes := effects.Find(Resize); resizes {
		v.checkResize(resize.To, q.Have.Terms.Count, seen)
	}
	return v.Obstacles
}

func priceOfReplacing(seen Standing) string {
	switch {
	case seen.State == Assessing, seen.State == Delayed:
		return fmt.Sprintf(" While it is %s, replacing it is free.", seen.State)
	case seen.needsQuote():
		return " Replacing it cancels it, which AWS may charge for."
	}
	return ""
}

func (v *Verdict) checkEnd(end time.Time, seen Standing) {
	switch {
	case seen.State != Active && seen.State != Scheduled:
		v.Obstruct("end_date", "The end cannot move yet", "%s is %s, and AWS moves an end only once it is scheduled or active. "+
			"Nothing was changed. Set end_date back, or wait.", seen.ID, seen.State)
	case end.IsZero():
	case end.Before(seen.CommitmentEnd):
		v.Obstruct("end_date", "The end falls inside the commitment",
			"%s is committed until %s. Nothing was changed. End no sooner than that.", seen.ID, stamp(seen.CommitmentEnd))
	case seen.Lent > 0:
		v.Obstruct("end_date", "Part of the reservation is lent", "AWS lends only from a reservation with no end date. "+
			"Nothing was changed. Remove the capacity_loan of %s first, and until that is gone, remove end_date.", seen.ID)
	}
}

func (v *Verdict) checkPostponement(start time.Time, seen Standing) {
	original := cmp.Or(seen.OriginalStart, seen.Start)
	latest := original.Add(time.Duration(catalog.Future.MaxPostponeDays) * day)
	switch {
	case SameTime(seen.Start, start):
	case seen.State == Assessing:
		v.Obstruct("start_date", "The request is still being assessed",
			"AWS moves a start only once it has approved it. Until then, replacing %s is free: apply with -replace.", seen.ID)
	case seen.State != Scheduled:
		v.Obstruct("start_date", "The start can no longer move",
			"%s is %s, and only a scheduled request can be postponed. Nothing was changed. Plan again.", seen.ID, seen.State)
	case start.After(latest):
		v.Obstruct("start_date", "Too long a postponement",
			"AWS moves a start by at most %d days in all, which is to %s. Set start_date no later than that.",
			catalog.Future.MaxPostponeDays, stamp(latest))
	}
}

// checkResize names the count that changes nothing. After a modification outside, that is not the one last configured.
func (v *Verdict) checkResize(target, current int, seen Standing) {
	release := seen.Held - target
	keep := fmt.Sprintf("To leave it as it is until then, set instance_count = %d.", current)
	switch {
	case release == 0:
	case seen.Lent > 0:
		v.Obstruct("instance_count", "Part of the reservation is lent",
			"AWS does not say whether a total includes lent slots, so a new count could buy or release the wrong number. "+
				"Nothing was changed. Remove the capacity_loan of %s first. %s", seen.ID, keep)
	case release < 0:
	case target < seen.Committed:
		v.Obstruct("instance_count", "The reservation is committed",
			"%s is committed to %d instances until %s. Nothing was changed. %s",
			seen.ID, seen.Committed, stamp(seen.CommitmentEnd), keep)
	case release > seen.Spare && len(seen.SliceIDs) > 0:
		v.Obstruct("instance_count", "Shrink the slices first",
			"Releasing %d instances needs that many free slots in %s itself, which can spare %d. Nothing was changed.\n\n"+
				"Set instance_count = %d, shrink slices in its capacity_topology and apply, then lower instance_count.",
			release, seen.ID, seen.Spare, current)
	case release > seen.Spare:
		v.Obstruct("instance_count", "The slots are in use",
			"Releasing %d instances would push running ones out of %s, which has %d running and %d free. "+
				"Nothing was changed. Stop them first. %s", release, seen.ID, seen.Used, seen.Held-seen.Used, keep)
	}
}
