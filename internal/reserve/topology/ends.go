package topology

import (
	"context"
	"fmt"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// A source gives its end to every slice that it can find. It may not find one that has lost its tags,
// so the topology gives such a slice the end when it puts the tags back.

// sourceEnd is the source's end as its own change leaves it.
func (r Record) sourceEnd() time.Time {
	if r.SourceChange.MovesEnd {
		return r.SourceChange.End
	}
	return r.Source.End
}

// untaggedToAlign names the slices without tags that stay, and may end apart from their source.
func (q Question) untaggedToAlign() []string {
	if q.Want == nil || q.Record == nil || !q.Record.SourceState.Live() {
		return nil
	}
	var names []string
	for _, name := range q.Record.Untagged {
		slice := q.Record.Slices[name]
		_, configured := q.Want.Slices[name]
		stays := configured || q.CountsUnknown
		mayEndApart := q.Record.SourceChange.EndUnknown || !reservation.SameTime(slice.End, q.Record.sourceEnd())
		// AWS gives no end to a reservation that lends. The source's next plan says what to do about that.
		if stays && mayEndApart && slice.Lent == 0 {
			names = append(names, name)
		}
	}
	return names
}

// protectsEnds takes the source's protect_in_use too, since the end is the source's argument.
func (q Question) protectsEnds() bool { return q.ProtectInUse || q.Record.SourceChange.ProtectInUse }

func (d *Decision) announceEnds(q Question) {
	for _, name := range q.untaggedToAlign() {
		slice, end := q.Record.Slices[name], q.Record.sourceEnd()
		now := fmt.Sprintf("The slice %q is billed %s, and has %s running.",
			name, reservation.EndInWords(slice.End), reservation.Plural(slice.Used, "instance"))
		if q.Record.SourceChange.EndUnknown {
			d.MayBeInUse(q.protectsEnds() && slice.Used > 0, "", "The end of "+slice.ID+" is not known until apply",
				"%s It takes its source's end, which may be sooner or later.", now)
			continue
		}
		d.Warn("", "This moves the end of "+slice.ID,
			"%s It takes its source's end, and is then billed %s.", now, reservation.EndInWords(end))
		d.checkEndInUse(slice, end, q.protectsEnds())
	}
}

// checkEndInUse takes an earlier end for what it is: a cancellation, on that date.
func (d *Decision) checkEndInUse(slice Member, end time.Time, protected bool) {
	if slice.Used == 0 || !reservation.EndsLater(slice.End, end) {
		return
	}
	d.InUse(protected, slice.ID+" is in use",
		"This brings its end forward to its source's, with %s running in it. "+
			"Any that still run then lose their reservation. "+
			"The protect_in_use of the source and of the topology both count.",
		reservation.Plural(slice.Used, "instance"))
}

// checkEnds holds the new ends against what AWS shows now.
func (w *work) checkEnds(q Question) error {
	end := w.family.End
	var verdict Decision
	for _, name := range q.untaggedToAlign() {
		if !q.Record.SourceChange.EndUnknown && !reservation.SameTime(end, q.Record.sourceEnd()) {
			return movedProblem("%s was to run %s, and now runs %s",
				w.family.ID, reservation.EndInWords(q.Record.sourceEnd()), reservation.EndInWords(end))
		}
		planned := q.Record.Slices[name]
		now := memberOf(w.family.Member(planned.ID), planned.Total)
		launchedInto := planned.Used == 0 && now.Used > 0
		if launchedInto && reservation.EndsLater(now.End, end) {
			return reservation.NoLongerEmpty(now.ID, now.Used)
		}
		verdict.checkEndInUse(now, end, q.protectsEnds())
	}
	return verdict.Err()
}

// alignEnds goes before the tags are put back, so that the wait for those covers it too.
func (w *work) alignEnds(ctx context.Context, q Question) error {
	var ids []string
	for _, name := range q.untaggedToAlign() {
		ids = append(ids, q.Record.Slices[name].ID)
	}
	return w.Reservations.AlignEnds(ctx, w.family, ids...)
}
