package fill

import (
	"context"
	"fmt"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// LetGo cancels all of a fill, if the decision still holds for what AWS now shows. successor is what replaces it, or nil.
// Its outcome has the record for the next plan, even with an error.
func (c *Client) LetGo(ctx context.Context, q Question, successor *reservation.Purchase) (Outcome, error) {
	planned := *q.Have
	r := c.newRun(planned, Wanted{Spec: planned.Asked})
	fresh, err := r.look(ctx)
	if err != nil {
		return r.Outcome, err
	}
	// With this the next plan tells of any change, even if it has no refresh.
	r.Record, q.Have = fresh, &fresh
	decision := Decide(q)
	decision.Log(ctx, q)
	if err := decision.Err(); err != nil {
		return r.Outcome, err
	}
	if err := checkAsPlanned(planned, fresh); err != nil {
		return r.Outcome, err
	}
	if successor != nil && len(fresh.Members) > 0 {
		if err := c.aws.CheckSuccessorOfFill(ctx, *successor, fresh.ID, r.now); err != nil {
			return r.Outcome, err
		}
	}
	for _, m := range slices.Backward(fresh.Asked.InOrder(fresh.Members)) {
		if err := r.cut(ctx, m.ID(), 0); err != nil {
			r.warnOfPartInUse(fresh)
			return r.Outcome, r.withProgress(err, fresh)
		}
	}
	if running := fresh.used(); running > 0 {
		r.warn("", fresh.ID+" was cancelled while in use", "It had %s running, which now hold no reservation. "+
			"protect_in_use = true refuses that.", reservation.Plural(running, "instance"))
	}
	if fresh.gap() > 0 {
		r.warn("", "Slots of "+fresh.ID+" may still be billed",
			"%d of them were no longer in its reservations, and have not been cancelled. %s", fresh.gap(), fresh.gapCause())
	}
	return r.Outcome, nil
}

// warnOfPartInUse is for a destroy that stopped part of the way. With -replace, its plan could not warn.
func (r *run) warnOfPartInUse(before Record) {
	asked := slices.DeleteFunc(slices.Clone(before.Members), func(m Member) bool {
		return !slices.Contains(r.cancelled, m.ID())
	})
	if running := sum(asked, Member.used); running > 0 {
		r.warn("", "Part of "+before.ID+" may have been cancelled while in use",
			"AWS was asked to cancel these, with %s running, which may now hold no reservation:\n\n%s",
			reservation.Plural(running, "instance"), listOf(asked))
	}
}

// checkAsPlanned stops a destroy that would give back more than its plan said.
func checkAsPlanned(planned, fresh Record) error {
	switch {
	case !fresh.UnsureAt.IsZero():
		return reservation.Problemf("", "A purchase may have gone through",
			"One for %s was sent minutes ago, and AWS does not list it. It would be left billed, so nothing was cancelled. "+
				"Wait %.0f minutes, and plan again.", fresh.subject(), reservation.UnsettledFor.Minutes())
	case planned.Unread:
		return nil
	case planned.used() == 0 && fresh.used() > 0:
		return reservation.NoLongerEmpty(fresh.ID, fresh.used())
	case fresh.Held() > planned.Held():
		return movedProblem(fresh, fmt.Sprintf("the count has gone from %d to %d", planned.Held(), fresh.Held()))
	}
	return nil
}
