package reservation

import (
	"fmt"
	"slices"
	"time"
)

// Reconcile brings a record up to date with what AWS shows, and sorts any change in the count.
// A change is a plain modification, which a plan restores, only if nothing else can explain it.
// Every doubt makes it a gap instead, which a plan warns of and leaves alone.
func (r Record) Reconcile(f Family, around Listing) Record {
	switch {
	case f.State == Missing && r.mustBeLive(f.At):
		r.Seen.Unlisted = true
		return r
	case f.HalfMoved():
		r.Seen.Unsettled = true
		return r
	case f.State == Missing:
		r.Seen = r.Seen.delisted(f)
		return r
	}
	r.adoptCountTag(f)
	r.adoptSlices(f)
	wasUndelivered := r.Seen.Undelivered()
	r.Seen, r.Unread = f.Standing(r.Expected), false
	if r.Seen.Kind == Block && f.State.Live() && r.Seen.Held == 0 {
		r.Seen.Held = r.Asked.Count
	}
	if !r.Seen.hasCount() {
		return r
	}
	if wasUndelivered && r.Seen.Held < r.Asked.Count {
		r.GapCause = "Fewer instances were delivered than were asked for."
	}
	r.sortChange(f, around)
	return r
}

// mustBeLive is true of a purchase that cannot have ended and dropped out of AWS's listings yet.
func (r Record) mustBeLive(now time.Time) bool {
	if !r.Seen.State.Live() {
		return false
	}
	if r.Seen.Kind == Block {
		return r.Seen.End.After(now)
	}
	return now.Sub(r.BoughtAt) < unsettledFor
}

// delisted keeps what names a purchase that AWS no longer lists, with any slices that live on.
func (s Standing) delisted(f Family) Standing {
	now := f.Standing(0)
	now.Name, now.Owner, now.Region, now.Kind, now.InstanceType = s.Name, s.Owner, s.Region, s.Kind, s.InstanceType
	return now
}

// adoptCountTag takes on a resize by an apply that was cut short before it could save the state.
func (r *Record) adoptCountTag(f Family) {
	tagged, counted := parseCounts(f.Tags[TagCount])
	if counted && f.Tags[TagCount] != r.CountTag && f.Held(tagged.held) == tagged.held {
		r.Asked.Count, r.Expected, r.CountTag = tagged.asked, tagged.held, f.Tags[TagCount]
	}
}

// adoptSlices takes on the slices that a state alone does not name, since a topology splits after its source is saved.
func (r *Record) adoptSlices(f Family) {
	if r.Unread && len(r.SliceIDs) == 0 {
		r.SliceIDs = f.Standing(r.Expected).SliceIDs
	}
}

func (r *Record) sortChange(f Family, around Listing) {
	held := r.Seen.Held
	// Whatever narrows a gap is welcome, whoever did it.
	r.Expected = Toward(r.Expected, r.Asked.Count, held)
	change := held - r.Expected
	if change != 0 {
		cause := r.explain(change, f, around)
		if cause == "" {
			// The record stays as it was, so that a later listing can still explain the change.
			return
		}
		r.Expected, r.GapCause = held, cause
	}
	r.confirm(f, around)
}

// Toward moves a count toward a goal, but no further than a limit, and never away from the goal.
func Toward(count, goal, limit int) int {
	if goal > count {
		return max(count, min(goal, limit))
	}
	return min(count, max(goal, limit))
}

// explain says what, other than a modification, could have changed the count. It is empty if nothing could.
func (r Record) explain(change int, f Family, around Listing) string {
	lost := change < 0
	direction := "moved here from"
	if lost {
		direction = "split off or moved to"
	}
	partners := around.partners(f, change)
	strangers := around.strangers(f)
	switch {
	case lost && r.sliceEnded(f):
		return "A slice was cancelled, has expired or has lost its tags."
	case !lost && r.sliceReturned(f):
		return "A slice that was not counted has been found."
	case !lost && f.Kind == Future && r.Seen.Held <= f.Requested:
		return "AWS has delivered more of the request."
	case f.AllLent() > 0:
		return "Part of it is lent, and AWS does not say whether its count includes that."
	case r.WasLent:
		return "Part of it was lent, and AWS does not say whether its count included that."
	case len(partners) > 0:
		return fmt.Sprintf("They may have been %s %s.", direction, someOf(partners))
	case !r.neighboursChanged(f, around):
		return ""
	case len(strangers) > 0:
		return fmt.Sprintf("They may have been %s %s.", direction, someOf(strangers))
	}
	return fmt.Sprintf("They may have been %s another reservation of the same shape.", direction)
}

func (r Record) sliceEnded(f Family) bool {
	if f.endedCount > r.EndedCount {
		return true
	}
	knownOneIsGone := slices.ContainsFunc(r.SliceIDs, func(id string) bool { return f.Member(id).State == Missing })
	// A create that is taken up again has no state to compare with, so it splits anew for a slice that has ended.
	if knownOneIsGone && parseTopology(r.TopologyTag).Owner == OwnerCreating {
		return true
	}
	// A topology that has run since may have merged the slices that were known, and made others.
	if f.Tags[TagTopology] != r.TopologyTag {
		return len(f.Slices) < f.Topology().Slices
	}
	return knownOneIsGone
}

// sliceReturned finds a slice that was there before, and had lost its tags.
func (r Record) sliceReturned(f Family) bool {
	isNew := func(slice Reservation) bool { return !slices.Contains(r.SliceIDs, slice.ID) }
	hadGap := r.GapCause != ""
	topologyHasRun := f.Tags[TagTopology] != r.TopologyTag
	return slices.ContainsFunc(f.Slices, isNew) && (hadGap || !topologyHasRun)
}

func (r Record) neighboursChanged(f Family, around Listing) bool {
	if r.Neighbours == "" {
		return len(around.strangers(f)) > 0
	}
	return around.fingerprint(f.Reservation) != r.Neighbours || !r.NeighboursChangedAt.IsZero()
}

// confirm notes how things stand at a time when the count is as expected.
func (r *Record) confirm(f Family, around Listing) {
	r.SliceIDs, r.EndedCount = r.Seen.SliceIDs, f.endedCount
	r.TopologyTag = f.Tags[TagTopology]
	r.WasLent = f.AllLent() > 0
	if r.CountTag == "" {
		r.CountTag = f.Tags[TagCount]
	}
	if f.Kind == Block {
		return
	}
	fingerprint := around.fingerprint(f.Reservation)
	switch {
	case r.Neighbours != "" && fingerprint != r.Neighbours:
		// A listing can show a neighbour's gain before this reservation's loss, so the change is kept in mind.
		r.NeighboursChangedAt = f.At
	case f.At.Sub(r.NeighboursChangedAt) >= unsettledFor:
		r.NeighboursChangedAt = time.Time{}
	}
	r.Neighbours = fingerprint
}
