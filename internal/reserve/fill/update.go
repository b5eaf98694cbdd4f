package fill

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// Update carries out what the plan showed, and no more. It is safe to repeat after an error.
// Its outcome has the record for the next plan, even with an error.
func (c *Client) Update(ctx context.Context, q Question) (Outcome, error) {
	planned := Decide(q)
	planned.Log(ctx, q)
	r := c.newRun(*q.Have, *q.Want)
	if err := (reservation.Verdict{Refusals: planned.Refusals}).Err(); err != nil {
		return r.Outcome, err
	}
	tagIsCurrent := q.Want.wantedTag() == q.Have.Asked.wantedTag()
	nothingToDo := len(planned.Effects) == 0 && !planned.ChangesCount() && tagIsCurrent
	if nothingToDo || q.Have.Ending != "" {
		r.Record = r.Record.applied(q.Want.Spec)
		return r.Outcome, nil
	}
	decision, err := r.check(ctx, q, planned)
	if err == nil {
		err = r.carryOut(ctx, q, decision)
	}
	if err == nil {
		r.finish(ctx)
	}
	return r.Outcome, err
}

// check stops the update before its first change if AWS has moved since the plan, or would refuse any of it.
// It returns the decision to carry out, which is the plan's but for cuts that the plan had to leave open.
func (r *run) check(ctx context.Context, q Question, planned Decision) (Decision, error) {
	before := r.Record
	fresh, err := r.look(ctx)
	if err != nil {
		return planned, err
	}
	if err := checkUnmoved(before, fresh, planned, r.want); err != nil {
		return planned, err
	}
	q.Have = &fresh
	now := Decide(q)
	if !planned.ChangesCount() {
		// An edit of tags must not fail, or buy, over a count that the next plan will show.
		now = Decision{Decision: reservation.Decide(q.whole())}
	}
	if err := now.Err(); err != nil {
		return planned, err
	}
	if planned.Undecided {
		planned.Cuts = now.Cuts
	}
	if err := checkStillFree(before, fresh, planned, r.want); err != nil {
		return planned, err
	}
	r.Record = fresh
	return planned, nil
}

func checkUnmoved(before, fresh Record, planned Decision, want Wanted) error {
	if fresh.Ending != "" {
		return reservation.Problemf("", "The fill has ended", "%s %s. Nothing was changed. Plan again.",
			fresh.subject(), reservation.EndingInWords(fresh.Ending))
	}
	for _, m := range fresh.Members {
		if m.Count.Seen.Unlisted {
			return reservation.Problemf("", "AWS does not list the reservation",
				"%s is not listed. Nothing was changed. Wait a few minutes, and plan again.", m.ID())
		}
	}
	// The end says for how long instances are held and billed.
	movesMoney := planned.ChangesCount() || planned.Effects.Has(reservation.SetEnd)
	if !movesMoney {
		return nil
	}
	if change := difference(before, fresh); change != "" {
		return movedProblem(before, change)
	}
	if fresh.gap() != before.gap() {
		return movedProblem(before, "slots looked modified outside, but may have passed to or from another reservation")
	}
	for _, m := range fresh.Members {
		was, is := before.Members[before.index(m.ID())].Count.Seen.End, m.Count.Seen.End
		if !reservation.SameTime(is, was) && !reservation.SameTime(is, want.End) {
			return movedProblem(before,
				fmt.Sprintf("%s ran %s, and now runs %s", m.ID(), reservation.EndInWords(was), reservation.EndInWords(is)))
		}
	}
	return nil
}

// checkStillFree finds instances in slots that are to go, which the plan did not warn of.
func checkStillFree(before, fresh Record, planned Decision, want Wanted) error {
	for _, m := range fresh.Members {
		i := before.index(m.ID())
		if i < 0 {
			continue
		}
		wasUsed := before.Members[i].used()
		endsSooner := planned.Effects.Has(reservation.SetEnd) && reservation.EndsLater(m.Count.Seen.End, want.End)
		if endsSooner && before.used() == 0 && m.used() > 0 {
			return reservation.NoLongerEmpty(m.ID(), m.used())
		}
		for _, cut := range planned.Cuts {
			wasWarnedOf := cut.To == 0 && wasUsed > 0 && want.AllowReplace
			if cut.ID == m.ID() && (m.used() > cut.To && !wasWarnedOf || m.lends()) {
				return movedProblem(before, fmt.Sprintf("the slots to give back from %s are no longer free", m.ID()))
			}
		}
	}
	return nil
}

// carryOut asks last, so that nothing is bought if the rest is refused.
func (r *run) carryOut(ctx context.Context, q Question, decision Decision) error {
	for _, m := range r.Record.Members {
		if err := r.relabel(ctx, m, q, decision); err != nil {
			return err
		}
	}
	for _, cut := range decision.Cuts {
		if err := r.cut(ctx, cut.ID, cut.To); err != nil {
			return r.withProgress(asUnansweredCut(err), *q.Have)
		}
	}
	if decision.Ask == 0 {
		return nil
	}
	// Until AWS shows a tag that was put back, the fill would take its own reservation for another purchase's.
	if len(decision.Effects) > 0 && len(r.Record.Members) > 0 {
		if err := r.awaitShown(ctx); err != nil {
			return r.withProgress(err, *q.Have)
		}
	}
	return r.withProgress(r.topUp(ctx, decision, q), *q.Have)
}

// asUnansweredCut rewords a doubt, whose usual words are for a purchase.
func asUnansweredCut(err error) error {
	unsure, isUnsure := errors.AsType[*reservation.UnsureError](err)
	if !isUnsure {
		return err
	}
	return reservation.WithNote(unsure.Cause,
		"The change may have gone through all the same. Plan again in a few minutes to see how it stands.")
}

// withProgress keeps an error from passing for "nothing happened".
func (r *run) withProgress(err error, before Record) error {
	if r.Record.Held() == before.Held() {
		return err
	}
	return reservation.WithNote(err, fmt.Sprintf("By then %s had gone from %d to %d instances. Plan again to see how it stands.",
		before.subject(), before.Held(), r.Record.Held()))
}

// relabel gives one member the name, tags, end and match criteria that the plan changes.
func (r *run) relabel(ctx context.Context, m Member, q Question, decision Decision) error {
	id, seen, effects := m.ID(), m.Count.Seen, decision.Effects
	if effects.Has(reservation.Retag, reservation.Rename) {
		set, remove := reservation.TagChanges(q.OwnTags(m.Tags), r.want.Tags)
		if m.Tags[reservation.TagFill] != r.Record.ID {
			set = merged(set, reservation.TagFill, r.Record.ID)
		}
		if err := r.editTags(ctx, id, set, remove); err != nil {
			return err
		}
	}
	if effects.Has(reservation.Rename) && seen.Name != r.want.Name {
		tags, err := r.aws.RenameForFill(ctx, r.listed[id], r.Record.ID, r.want.Name)
		if err != nil {
			return err
		}
		r.noteTags(id, tags)
	}
	isCancelled := slices.Contains(decision.Cuts, Cut{ID: id, From: m.Held()})
	if isCancelled {
		return nil
	}
	if effects.Has(reservation.SetEnd) && !reservation.SameTime(seen.End, r.want.End) {
		if err := r.aws.SetEnd(ctx, id, r.want.End); err != nil {
			return err
		}
		r.change(id, func(m *Member) { m.Count.Seen.End = r.want.End })
	}
	if effects.Has(reservation.SetMatch) && seen.Match != r.want.Match {
		if err := r.aws.SetMatch(ctx, id, r.want.Match); err != nil {
			return err
		}
		r.change(id, func(m *Member) { m.Count.Seen.Match = r.want.Match })
	}
	return nil
}

func merged(tags map[string]string, key, value string) map[string]string {
	if tags == nil {
		tags = map[string]string{}
	}
	tags[key] = value
	return tags
}

// topUp asks for the shortfall. Getting none of it is a warning, so that the rest of the apply goes on.
func (r *run) topUp(ctx context.Context, decision Decision, q Question) error {
	if err := r.want.request(place{}, 0).CheckDates(r.now); err != nil {
		return err
	}
	s := r.newSearch(decision.Ask)
	// A plan that saw instances running has not said that they may lose their reservations.
	s.keepsStart = r.Record.used() > 0 || decision.After(*q.Have).used() > 0
	s.keepsReservations = decision.KeepsReservations(q)
	s.seek(ctx)
	gotNone := s.Record.Held() == s.start.Held() && s.Record.UnsureAt.IsZero() && !s.overtaken
	mayGiveUp := s.failure == nil && !s.keepsStart && s.Record.isBelowMinimum(r.want.Spec)
	switch {
	case gotNone && s.failure != nil:
		return reservation.AsNameRefusal(s.failure, r.Record.ID)
	case gotNone && s.wasOnlyRefused():
		return s.refusal()
	// Only AWS's word that it has too few is a reason to give scarce capacity back.
	case mayGiveUp && s.had(refused):
		return s.refusal()
	case mayGiveUp && !s.had(busy):
		s.giveUp(ctx)
	}
	if len(s.Record.Members) == 0 && s.failure == nil {
		r.Warnings = append(r.Warnings, s.nothingHeld())
		return nil
	}
	s.report()
	return nil
}

// giveUp gives back all of a fill that cannot reach min_count, unless instances have come to run in it.
func (s *search) giveUp(ctx context.Context) {
	fresh, err := s.look(ctx)
	switch {
	case err != nil:
		s.failure = err
	case difference(s.Record, fresh) != "":
		s.failure = errors.New(difference(s.Record, fresh))
	case fresh.used() > 0 || slices.ContainsFunc(fresh.Members, Member.lends):
		s.keepsStart = true
	default:
		s.failure = s.giveBackTo(ctx, Record{})
	}
}
