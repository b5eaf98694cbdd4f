package reservation

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
)

// Release is a purchase that is to leave the state.
type Release struct {
	Question
	// Successor is what replaces it, if anything does.
	Successor *Purchase
	// MergeSlices undoes a topology whose create failed, and which no state has.
	MergeSlices func(context.Context) error
}

// LetGo cancels a reservation or abandons a block, if the decision still holds for what AWS now shows.
// Its outcome has the record for the next plan, even with an error.
func (c *Client) LetGo(ctx context.Context, release Release) (Outcome, error) {
	defer c.forget()
	planned := release.Have.Seen
	f, err := c.readForRelease(ctx, release.Have.Ref(), planned.State.Live())
	if err != nil {
		return Outcome{Record: release.Have.Record}, err
	}
	outcome, err := c.letGo(ctx, release, f)
	return outcome, WithNote(err, lostDependants(planned, f))
}

// lostDependants says what went before a release that then failed, so that its error does not pass for "nothing happened".
func lostDependants(planned Standing, now Family) string {
	var lost []string
	if planned.Lent > 0 && now.AllLent() == 0 {
		lost = append(lost, "its loan has been taken back")
	}
	if len(planned.SliceIDs) > 0 && len(now.Slices) == 0 {
		lost = append(lost, "its slices are gone")
	}
	if len(lost) == 0 || !now.State.Live() {
		return ""
	}
	return fmt.Sprintf("Terraform destroys what depends on %s first, so %s. "+
		"An apply that keeps the reservation makes them anew, under new IDs.", now.ID, strings.Join(lost, " and "))
}

func (c *Client) letGo(ctx context.Context, release Release, f Family) (Outcome, error) {
	planned := release.Have.Seen
	outcome := Outcome{Record: release.Have.Record}
	holding := *release.Have
	holding.Seen = holding.standingNow(f)
	release.Have = &holding
	decision := Decide(release.Question)
	decision.Log(ctx, release.Question)
	if err := decision.Err(); err != nil {
		return outcome, err
	}
	if decision.Effects.Has(Cancel) && !holding.Unread {
		if moved := movedSinceDestroyPlan(planned, holding.Seen); moved != nil {
			// With this the next plan tells of the change, even if it has no refresh.
			outcome.Record.Seen.Used = holding.Seen.Used
			outcome.Record.Seen.QuoteFound = holding.Seen.needsQuote()
			return outcome, moved
		}
	}
	if len(decision.Effects) > 0 && release.Successor != nil {
		if err := c.checkSuccessor(ctx, *release.Successor, f); err != nil {
			return outcome, err
		}
	}
	var err error
	switch {
	case decision.Effects.Has(Cancel):
		err = c.cancelFamily(ctx, f, release)
	case f.State == Missing && release.Kind != Block:
		// One that is not listed may only be lagging, so AWS is asked all the same. Without a quote, that cannot cost.
		err = c.cancel(ctx, f, nil, planned.State.Live())
	}
	if err == nil && decision.Effects.Has(Cancel) && holding.Seen.Used > 0 {
		outcome.warn(f.ID+" was cancelled while in use", "It had %s running, which now hold no reservation. "+
			"protect_in_use = true refuses that.", Plural(holding.Seen.Used, "instance"))
	}
	return outcome, err
}

// standingNow is the standing of a purchase that has just been read.
func (h Holding) standingNow(f Family) Standing {
	switch {
	case f.State != Missing:
		return f.Standing(h.Seen.Held)
	case h.Seen.Kind == Block && h.mustBeLive(f.At):
		return h.Seen
	}
	return h.Seen.delisted(f)
}

func (c *Client) readForRelease(ctx context.Context, ref Ref, believedLive bool) (Family, error) {
	// A topology or a loan may have gone just before this, and a listing may not show that yet.
	f, err := c.Steady(ctx, ref, func(f Family) bool {
		vanished := believedLive && f.State == Missing
		hasSlices := len(f.Slices) > 0 && f.Topology().Owner != OwnerCreating
		return !vanished && !hasSlices && f.Lent == 0
	})
	if err == nil && f.State == Pending {
		return c.await(ctx, ref, 5*lagLimit, func(f Family) bool { return f.State != Pending })
	}
	return f, err
}

func movedSinceDestroyPlan(planned, now Standing) error {
	switch {
	case planned.Used == 0 && now.Used > 0:
		return NoLongerEmpty(now.ID, now.Used)
	case !planned.State.Live():
		return movedProblem(now.ID, "was %s, and is now %s", planned.State, now.State)
	case now.needsQuote() && !planned.needsQuote():
		return movedProblem(now.ID, "was %s and free to cancel, and is now %s, so AWS may charge for that", planned.State, now.State)
	case now.Held > planned.Held && !planned.Undelivered():
		return movedProblem(now.ID, "held %d instances, and now holds %d", planned.Held, now.Held)
	}
	return nil
}

// checkSuccessor asks, at the last moment, all that can be asked about a replacement without buying it.
func (c *Client) checkSuccessor(ctx context.Context, successor Purchase, old Family) error {
	if successor.UnknownStart {
		return Problemf("", "The replacement has a date that the plan did not know",
			"%s was not cancelled, and nothing was bought. "+uncheckedDate+makeTheDateKnown, old.ID, "start_date")
	}
	err := successor.checkDates(old.At)
	inThisRegion := successor.Region == c.Region
	if err == nil && inThisRegion && successor.Name() != "" {
		_, err = c.checkName(ctx, successor.Name(), old.ID)
	}
	if err == nil && inThisRegion && successor.Complete && successor.Request != nil {
		err = c.checkPermission(ctx, *successor.Request)
	}
	if err == nil {
		return nil
	}
	reason := err.Error()
	if _, taken := errors.AsType[*DuplicateError](err); taken {
		reason += ". Choose another name."
	}
	return Problemf("", "The replacement would be refused", "%s was not cancelled, and nothing was bought.\n\n%s", old.ID, reason)
}

// checkPermission is a dry run, which proves nothing about capacity or quota.
func (c *Client) checkPermission(ctx context.Context, request Request) error {
	input := request.input(attempt{name: request.Name, id: "dry-run"})
	input.DryRun = new(true)
	_, err := c.ec2.CreateCapacityReservation(ctx, input)
	if awsconfig.Code(err) == "UnauthorizedOperation" {
		return awsconfig.Brief(err)
	}
	return nil
}

func (c *Client) cancelFamily(ctx context.Context, f Family, release Release) error {
	switch {
	case f.AllLent() > 0:
		return Problemf("", "The reservation is still lent", "%d of its slots are lent. Nothing was cancelled.\n\n"+
			"Destroy the capacity_loan of %s first. If no state has it, import it with the ID %q.", f.AllLent(), f.ID, f.anyLoanID())
	case len(f.Slices) > 0 && f.Topology().Owner != OwnerCreating:
		return Problemf("", "The reservation still has slices",
			"%s would go on being billed with nothing to manage them. Nothing was cancelled.\n\n"+
				"Destroy the capacity_topology of %s first. If no state has it, import it with the ID %[2]q, or end the slices yourself. %s",
			strings.Join(f.SliceIDs(), ", "), f.ID, WaysToEndSlices(f.Region, f.SliceIDs(), false))
	case f.Topology().Owner == OwnerCreating:
		if err := release.MergeSlices(ctx); err != nil {
			return err
		}
	}
	if f.LoanID != "" {
		// AWS can retain a loan at 0, and then refuses to cancel its source.
		if _, err := c.Lend(ctx, Lending{SourceID: f.ID}); err != nil {
			return err
		}
	}
	return c.cancelWithin(ctx, f, release.Have.MaxChargeHours)
}

func (f Family) anyLoanID() string {
	for _, r := range f.Members() {
		if r.Lent > 0 {
			return r.LoanID
		}
	}
	return ""
}

// withdraw cancels a purchase that has only just been made, if that is free.
func (c *Client) withdraw(ctx context.Context, bought Family) error {
	f, err := c.readForRelease(ctx, bought.ref(), true)
	if err != nil {
		return err
	}
	return c.cancelWithin(ctx, f, 0)
}

// cancelWithin cancels a reservation, unless that costs more than maxChargeHours.
func (c *Client) cancelWithin(ctx context.Context, f Family, maxChargeHours int) error {
	needsQuote := f.State == Scheduled || f.State == Active && f.InCommitment(f.At)
	if !needsQuote {
		return c.cancel(ctx, f, nil, true)
	}
	quoteID, err := c.quoteCancellation(ctx, f, maxChargeHours)
	if err != nil {
		return err
	}
	return c.cancel(ctx, f, quoteID, true)
}

// cancel sends the call, and waits for a listing to show it. believedLive says whether a refusal would be a surprise.
func (c *Client) cancel(ctx context.Context, f Family, quoteID *string, believedLive bool) error {
	input := &ec2.CancelCapacityReservationInput{CapacityReservationId: &f.ID, QuoteId: quoteID}
	if quoteID != nil {
		input.ApplyCancellationCharges = types.ApplyCancellationChargesCommitmentWindDown
	}
	_, err := c.ec2.CancelCapacityReservation(ctx, input)
	alreadyGone := strings.HasSuffix(awsconfig.Code(err), ".NotFound") || !believedLive && awsconfig.Refused(err)
	if f.State == Missing && alreadyGone {
		return nil
	}
	// After an error it may still be cancelled, if only the reply was lost.
	limit := lagLimit
	if err != nil {
		limit = doubtLimit
	}
	_, unseen := c.AwaitByID(ctx, []string{f.ID}, limit, func(l Listing) bool {
		state := l.Find(f.ID).State
		return !state.Live() && state != Missing
	})
	if err != nil && unseen != nil {
		return fmt.Errorf("%s (%s) was not seen to be cancelled: %w", f.ID, f.State, awsconfig.Brief(err))
	}
	c.release(ctx, f.Reservation)
	return nil
}
