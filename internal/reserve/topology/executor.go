package topology

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/google/uuid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/sharing"
)

// ownerUnnamed owns a source whose topology was imported, or has no record.
const ownerUnnamed = "unnamed"

// Executor carries decisions out. It keeps nothing between runs but AWS's tags, so it can resume from any step.
type Executor struct {
	Reservations *reservation.Client
	Shares       *sharing.Client
}

// Outcome is a topology that has been applied.
type Outcome struct {
	Layout   Layout
	Record   Record
	Warnings []*reservation.Problem
}

// work is one apply.
type work struct {
	Executor
	known, want Layout
	// record is the plan's. It may be nil.
	record   *Record
	creating bool
	counts   map[string]int
	family   reservation.Family
	parts    []Part
	// ids has the ID of each part, once it has one.
	ids      []string
	steps    []Step
	warnings []*reservation.Problem
}

// Apply reaches the counts that the plan showed. It checks everything before the first change.
func (e Executor) Apply(ctx context.Context, q Question) (Outcome, error) {
	decision := Decide(q)
	w := newWork(e, q, decision)
	decision.Log(ctx, w.want.SourceID)
	if err := (reservation.Verdict{Refusals: decision.Refusals}).Err(); err != nil {
		return Outcome{}, err
	}
	updating := q.Want != nil && q.Have != nil && q.Record != nil
	err := w.readPastLoans(ctx, func(f reservation.Family) bool {
		if updating {
			return w.movedSincePlan(f, *q.Record) == nil
		}
		return f.State != reservation.Missing && f.State != reservation.Pending
	})
	if err != nil {
		return Outcome{}, err
	}
	if q.Want == nil && takenOver(w.family, q.Record) {
		return Outcome{Warnings: []*reservation.Problem{reservation.Problemf("", "The slices stay",
			"Another capacity_topology has taken over the slices of %s, so none was merged.", w.family.ID)}}, nil
	}
	shares, err := e.Shares.Tagged(ctx, reservation.TagSource, w.want.SourceID)
	if err == nil && updating {
		err = errors.Join(
			w.movedSincePlan(w.family, *q.Record), w.shareGone(shares, *q.Record),
			w.checkWithdrawals(q), w.checkEnds(q),
		)
	}
	if err != nil {
		return Outcome{}, err
	}
	return w.run(ctx, q, shares)
}

func newWork(e Executor, q Question, decision Decision) *work {
	w := &work{Executor: e, record: q.Record, creating: q.Have == nil, counts: decision.Counts}
	if q.Have != nil {
		w.known = *q.Have
		w.want.SourceID = q.Have.SourceID
	}
	if q.Want != nil {
		w.want = *q.Want
		w.known.SourceID = q.Want.SourceID
	}
	return w
}

// takenOver is true where a newer topology manages the source, as after create_before_destroy.
func takenOver(f reservation.Family, record *Record) bool {
	owner := f.Topology().Owner
	named := owner != "" && owner != ownerUnnamed && owner != reservation.OwnerCreating
	return record != nil && named && owner != record.Owner && len(f.Slices) > 0
}

func movedProblem(format string, args ...any) error {
	return reservation.Problemf("", "The slices have changed since the plan",
		"%s. No slot was moved. Plan again, with a refresh.", fmt.Sprintf(format, args...))
}

func (w *work) movedSincePlan(f reservation.Family, planned Record) error {
	if f.State.Live() != planned.SourceState.Live() {
		return movedProblem("%s was %s, and is now %s", f.ID, planned.SourceState, f.State)
	}
	now := w.known.byName(f)
	for name, before := range planned.Slices {
		after := memberOf(now[name], before.Total)
		if after.ID != before.ID || after.Total != before.Total {
			return movedProblem("The slice %q (%s) held %d, and now holds %d", name, before.ID, before.Total, after.Total)
		}
	}
	if len(now) != len(planned.Slices) {
		return movedProblem("%s had %d slices, and now has %d", f.ID, len(planned.Slices), len(now))
	}
	return nil
}

func (w *work) run(ctx context.Context, q Question, shares []sharing.Share) (Outcome, error) {
	owner := ownerUnnamed
	if q.Record != nil && q.Record.Owner != "" && q.Record.Owner != reservation.OwnerCreating {
		owner = q.Record.Owner
	}
	if err := w.prepare(ctx, q, owner); err != nil {
		return Outcome{}, err
	}
	kept, err := w.withdrawShares(ctx, shares)
	if err != nil {
		return Outcome{}, err
	}
	if err := w.reshape(ctx); err != nil {
		return Outcome{}, err
	}
	if err := w.alignEnds(ctx, q); err != nil {
		return Outcome{}, err
	}
	done, err := w.finishSlices(ctx, kept)
	if err != nil {
		return Outcome{}, err
	}
	if w.creating {
		owner = uuid.NewString()
		w.family, err = w.Reservations.HandOver(ctx, w.family, reservation.Topology{Owner: owner, Slices: w.sliceCount()})
	}
	record := observe(w.family, done)
	record.Owner, record.Asked, record.Untagged = owner, done.counts(), nil
	record.SourceTags = sourceTags(w.family, q.Record)
	for name, member := range record.Slices {
		member.ShareARN = done.Slices[name].ShareARN
		record.Slices[name] = member
	}
	done.Remainder = record.Source.Total
	return Outcome{Layout: done, Record: record, Warnings: w.warnings}, err
}

func (w *work) sliceCount() int {
	count := 0
	for _, instances := range w.counts {
		if instances > 0 {
			count++
		}
	}
	return count
}

// prepare finds the steps, marks the family, and finds them again from a listing that shows the mark.
func (w *work) prepare(ctx context.Context, q Question, owner string) (err error) {
	if !w.family.State.Live() && !w.creating {
		return w.prepareWithoutSource()
	}
	if err := w.plan(); err != nil {
		return err
	}
	// A create that takes over slices, and a destroy, leave the owner as it is.
	keepsOwner := q.Want == nil || w.creating && len(w.family.Slices) > 0
	switch {
	case keepsOwner && w.family.Topology().Owner != "":
		owner = w.family.Topology().Owner
	case w.creating && !keepsOwner:
		owner = reservation.OwnerCreating
	}
	w.family, err = w.Reservations.BeginReshape(ctx, w.family, reservation.Topology{Owner: owner, Slices: w.sliceCount()})
	if err != nil {
		return err
	}
	return w.plan()
}

// prepareWithoutSource lets the slices of a source that has ended be tagged and shared, but not moved.
func (w *work) prepareWithoutSource() error {
	record := observe(w.family, w.known)
	for name, slice := range record.Slices {
		if w.counts[name] < slice.Total {
			return nowhereToGo(record)
		}
	}
	maps.DeleteFunc(w.counts, func(name string, _ int) bool { return record.Slices[name].ID == "" })
	w.setParts(record)
	return nil
}

func (w *work) setParts(record Record) {
	w.parts, w.ids = record.parts(w.counts), []string{w.family.ID}
	for _, part := range w.parts[1:] {
		w.ids = append(w.ids, record.Slices[part.Name].ID)
	}
}

// observed is the record of the family as it was last read.
func (w *work) observed() Record {
	// A slice that is lent may show either total, so it is expected to have the one that it is to be left with.
	expected := w.known
	expected.Slices = map[string]Slice{}
	for name := range w.known.byName(w.family) {
		expected.Slices[name] = Slice{ID: w.known.Slices[name].ID, Count: w.counts[name]}
	}
	return observe(w.family, expected)
}

func (w *work) plan() (err error) {
	record := w.observed()
	w.setParts(record)
	if err = w.checkLayout(); err == nil {
		w.steps, err = record.plan(w.parts)
	}
	if err == nil {
		err = w.checkParts(w.family)
	}
	if refusal, refused := errors.AsType[*Refusal](err); refused {
		return refusal.problem(w.family.ID)
	}
	return err
}

func (w *work) checkLayout() error {
	changes := w.creating
	resuming := w.family.Topology().Owner == reservation.OwnerCreating
	for _, part := range w.parts[1:] {
		if w.creating && !resuming && part.Want == 0 {
			return &Refusal{part.Name, "exists, and is not in this configuration",
				fmt.Sprintf("A source has one capacity_topology. If this is it, import it with the ID %q", w.family.ID)}
		}
		changes = changes || part.Want > part.Total
	}
	if changes {
		if err := checkSource(w.family, w.Reservations.Account); err != nil {
			return err
		}
	}
	return checkSharing(w.family, w.Reservations.Account, w.want)
}

func (w *work) reshape(ctx context.Context) (err error) {
	for _, step := range w.steps {
		// No call can be limited to free slots, so this is checked against the listing that confirmed the step before.
		from := w.family.Member(w.ids[step.From])
		if from.Available < step.Count {
			return fmt.Errorf("instances were launched into %s while it was being reshaped. No capacity is lost; plan again", from.ID)
		}
		if err := w.Reservations.AlignEnds(ctx, w.family, from.ID, w.ids[step.To]); err != nil {
			return err
		}
		if step.Split {
			name := w.parts[step.To].Name
			tags, _ := w.tagsFor(name)
			w.family, w.ids[step.To], err = w.Reservations.Split(ctx, w.family, from.ID, name, step.Count, tags)
		} else {
			w.family, err = w.Reservations.Move(ctx, w.family, from.ID, w.ids[step.To], step.Count)
		}
		if err != nil {
			return err
		}
	}
	if w.family.State.Live() {
		w.family, err = w.Reservations.EndReshape(ctx, w.family)
	}
	return err
}
