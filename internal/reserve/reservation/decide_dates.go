package reservation

import (
	"fmt"
	"time"
)

// What a plan says of a new end or start.

// EndsLater reports whether one end comes after another. It takes a zero end as never.
func EndsLater(end, than time.Time) bool {
	if than.IsZero() {
		return false
	}
	return end.IsZero() || end.After(than) && !SameTime(end, than)
}

func (d *Decision) announceEnd(q Question) {
	seen, end := q.Have.Seen, q.Want.End
	if !end.IsZero() && !end.After(q.Now) {
		d.Refuse("end_date", "The end date has passed",
			"%s is not in the future, and %s is live. Move end_date, or remove the resource to cancel it now.",
			stamp(end), seen.ID)
		return
	}
	if seen.StraySlice != "" {
		d.Warn("end_date", fmt.Sprintf("The end of %s was changed outside", seen.StraySlice),
			"That slice of %s runs %s. It is set to end with its source.", seen.subject(), EndInWords(seen.StrayEnd))
	}
	if !SameTime(end, seen.End) {
		d.Warn("end_date", "This moves the end of "+instances(q.countAfter(), seen.InstanceType),
			"%s was billed %s, and is now billed %s. It has %s running.",
			seen.subject(), EndInWords(seen.End), EndInWords(end), Plural(seen.Used, "instance"))
	}
	d.checkEndInUse(q, seen)
}

// endsSoonerAt reports whether a new end comes before that of the source, or of a slice.
func (s Standing) endsSoonerAt(end time.Time) bool {
	sourceEndsSooner := EndsLater(s.End, end)
	sliceEndsSooner := s.StraySlice != "" && EndsLater(s.StrayEnd, end)
	return sourceEndsSooner || sliceEndsSooner
}

// checkEndInUse takes an earlier end for what it is: a cancellation, on that date.
func (v *Verdict) checkEndInUse(q Question, seen Standing) {
	end := q.Want.End
	if !seen.endsSoonerAt(end) || seen.Used == 0 {
		return
	}
	v.InUse(q.ProtectInUse, seen.ID+" is in use",
		"This brings the end of %s forward to %s, with %s running in it. Any that still run then lose their reservation.",
		seen.subject(), stamp(end), Plural(seen.Used, "instance"))
}

func (d *Decision) announceUnknownEnd(q Question) {
	seen := q.Have.Seen
	d.MayBeInUse(q.ProtectInUse && seen.Used > 0, "end_date", "The end of "+seen.ID+" is not known until apply",
		"%s is billed %s, and has %s running. The apply may bill it for longer, or bring its end forward.",
		seen.subject(), EndInWords(seen.End), Plural(seen.Used, "instance"))
}

// announcePostponement gives the limit, since the price is known only from a quote, which the apply asks for.
func (d *Decision) announcePostponement(q Question) {
	seen, want := q.Have.Seen, q.Want
	size := instances(q.Have.Terms.Count, seen.InstanceType)
	move := fmt.Sprintf("The start of %s moves from %s to %s.", seen.subject(), stamp(seen.Start), stamp(want.Start))
	if want.unknown("start_date") {
		move = fmt.Sprintf("The start of %s is not known until apply, and may move later than %s.", seen.subject(), stamp(seen.Start))
	}
	const byQuote = "%s The apply accepts AWS's quote if that adds no more than max_added_commitment_days%s. " +
		"Added days are billed, used or not."
	switch {
	case want.unknown("max_added_commitment_days"):
		d.Warn("start_date", "This may add days of commitment for "+size, byQuote, move, ", which is not known until apply")
	case want.MaxAddedCommitmentDays > 0:
		summary := fmt.Sprintf("This may add up to %s of commitment for %s", days(want.MaxAddedCommitmentDays), size)
		d.Warn("start_date", summary, byQuote, move, "")
	default:
		d.Warn("start_date", "This may postpone "+size,
			"%s The apply stops if AWS's quote adds any commitment, since max_added_commitment_days is 0.", move)
	}
}
