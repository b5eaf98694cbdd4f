package sandbox_test

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
)

type (
	quoteInput     = ec2.CreateCapacityReservationCancellationQuoteInput
	dateQuoteInput = ec2.CreateCapacityReservationDateChangeQuoteInput
	quote          = types.CapacityReservationCancellationQuote
	dateQuote      = types.CapacityReservationModificationQuote
)

func (a *account) tryQuote(id string) (*quote, error) {
	out, err := a.ec2.CreateCapacityReservationCancellationQuote(a.t.Context(), &quoteInput{CapacityReservationId: &id})
	if err != nil {
		return nil, err
	}
	return out.CapacityReservationCancellationQuote, nil
}

func (a *account) poll(q *quote) *quote {
	a.t.Helper()
	in := &ec2.DescribeCapacityReservationCancellationQuotesInput{
		CapacityReservationCancellationQuoteIds: []string{*q.CapacityReservationCancellationQuoteId},
	}
	out, err := a.ec2.DescribeCapacityReservationCancellationQuotes(a.t.Context(), in)
	a.check(err)
	return &out.CapacityReservationCancellationQuotes[0]
}

func (a *account) activeQuote(id string) *quote {
	a.t.Helper()
	q, err := a.tryQuote(id)
	a.check(err)
	return a.poll(q)
}

func (a *account) cancelWith(id string, q *quote) string {
	return outcome(a.ec2.CancelCapacityReservation(a.t.Context(), &ec2.CancelCapacityReservationInput{
		CapacityReservationId: &id, QuoteId: q.CapacityReservationCancellationQuoteId,
		ApplyCancellationCharges: "commitment-wind-down",
	}))
}

func (a *account) quoteAndCancel(id string) string {
	q, err := a.tryQuote(id)
	if err != nil {
		return outcome(q, err)
	}
	return a.cancelWith(id, a.poll(q))
}

func (a *account) tryDateQuote(id string, start time.Duration) (*dateQuote, error) {
	in := &dateQuoteInput{CapacityReservationId: &id, NewStartDate: after(start)}
	out, err := a.ec2.CreateCapacityReservationDateChangeQuote(a.t.Context(), in)
	if err != nil {
		return nil, err
	}
	return out.CapacityReservationModificationQuote, nil
}

// postponement quotes a new start, and returns the modification that accepts the quote.
func (a *account) postponement(id string, start time.Duration) modifyInput {
	a.t.Helper()
	q, err := a.tryDateQuote(id, start)
	a.check(err)
	return modifyInput{QuoteId: q.CapacityReservationModificationQuoteId, AcceptModificationTerms: new(true)}
}

// postpone waits for AWS's answer.
func (a *account) postpone(id string, start time.Duration) {
	a.t.Helper()
	a.must(a.modify(id, a.postponement(id, start)))
	equal(a.t, "adjustment", a.get(id).AdjustmentStatus, "requested")
}

func TestCancellationCharges(t *testing.T) {
	// The commitment is 480 hours.
	const start = 100 * day
	for name, test := range map[string]struct {
		at    time.Duration
		hours int64
	}{
		"8 weeks before":       {start - 8*week, 0},
		"under 8 weeks before": {start - 8*week + time.Second, 120},
		"2 weeks before":       {start - 2*week, 120},
		"under 2 weeks before": {start - 2*week + time.Second, 240},
		"with 5 days left":     {start + 15*day, 60},
		"after the commitment": {start + 20*day, 0},
	} {
		t.Run(name, func(t *testing.T) {
			a := plain(t)
			id := a.create(starting(start))
			a.Advance(test.at)
			q := a.activeQuote(id)
			terms := q.CancellationTerms[0]
			equal(t, "hours", *terms.ChargeCommitmentDurationHours, test.hours)
			equal(t, "count", *terms.CommittedInstanceCount, 8)
			if test.hours == 0 {
				a.must(a.cancel(id))
				equal(t, "state", a.state(id), "cancelled")
				equalLists(t, "charges", a.amounts(sandbox.Charge))
				return
			}

			equal(t, "with no quote", a.cancel(id), refused)
			a.must(a.cancelWith(id, q))
			equalLists(t, "charges", a.amounts(sandbox.Charge), float64(test.hours))
			equal(t, "total", a.total(id), 0)
			equal(t, "end of billing", since(a.get(id).CommitmentInfo.CommitmentEndDate), since(terms.ChargeEndDate))
			a.Advance(terms.ChargeEndDate.Sub(a.Now()) - time.Second)
			equal(t, "while it is billed", a.state(id), "cancelling")
			a.Advance(time.Second)
			equal(t, "afterwards", a.state(id), "cancelled")
		})
	}
}

func TestACancellationQuoteMustBeActiveAndItsOwn(t *testing.T) {
	a := plain(t)
	other := a.create(starting(30 * day))
	id := a.scheduled(30 * day)
	q, err := a.tryQuote(id)
	a.check(err)
	equal(t, "new quote", q.QuoteState, "pending")
	equal(t, "while pending", a.cancelWith(id, q), refused)
	equal(t, "polled quote", a.poll(q).QuoteState, "active")
	equal(t, "for another reservation", a.cancelWith(other, q), refused)

	unaccepted := &ec2.CancelCapacityReservationInput{
		CapacityReservationId: &id, QuoteId: q.CapacityReservationCancellationQuoteId,
	}
	equal(t, "charges not accepted", outcome(a.ec2.CancelCapacityReservation(t.Context(), unaccepted)), refused)

	a.Advance(day)
	equal(t, "old quote", a.poll(q).QuoteState, "expired")
	equal(t, "once expired", a.cancelWith(id, q), refused)

	all, err := a.ec2.DescribeCapacityReservationCancellationQuotes(t.Context(), nil)
	a.check(err)
	equal(t, "quotes listed with no ID", len(all.CapacityReservationCancellationQuotes), 1)
}

func TestTheQuoteBindsAfterTheChargeHasRisen(t *testing.T) {
	a := plain(t)
	id := a.scheduled(19 * day)
	q := a.activeQuote(id)
	a.Advance(time.Hour)
	a.must(a.cancelWith(id, q))
	equalLists(t, "charges", a.amounts(sandbox.Charge), 120)
}

func TestACommitmentWithInstancesCannotBeCancelled(t *testing.T) {
	a := plain(t)
	id := a.delivered()
	a.Occupy(id, 1)
	equal(t, "in use", a.quoteAndCancel(id), refused)
	a.Occupy(id, 0)
	equal(t, "unused", a.quoteAndCancel(id), ok)
}

func TestTheChargeGoesByTheOriginalStart(t *testing.T) {
	a := plain(t)
	id := a.scheduled(40 * day)
	a.postpone(id, 70*day)
	equal(t, "hours", *a.activeQuote(id).CancellationTerms[0].ChargeCommitmentDurationHours, 120)
}

func TestPostponement(t *testing.T) {
	for name, test := range map[string]struct {
		rejected          bool
		start             time.Duration
		status            types.CapacityReservationAdjustmentStatus
		moved, commitment time.Duration
		addedHours        []float64
	}{
		"over 2 weeks ahead": {start: 20 * day, status: "applied", moved: 3 * day, commitment: 20 * day},
		"2 weeks ahead": {
			start: 19 * day, status: "applied", moved: 3 * day, commitment: 23 * day, addedHours: []float64{72},
		},
		"rejected": {rejected: true, start: 19 * day, status: "rejected", commitment: 20 * day},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAccount(t, sandbox.Behavior{RejectDateChanges: test.rejected})
			id := a.scheduled(test.start)
			a.must(a.modify(id, a.postponement(id, test.start+3*day)))
			r := a.get(id)
			equal(t, "start while requested", since(r.StartDate), test.start)
			equal(t, "requested start", since(r.AdjustmentDetails.StartDate), test.start+3*day)

			r = a.get(id)
			equal(t, "status", r.AdjustmentStatus, test.status)
			equal(t, "start", since(r.StartDate), test.start+test.moved)
			equal(t, "original start", since(r.OriginalStartDate), test.start)
			equal(t, "commitment", r.CommitmentInfo.CommitmentEndDate.Sub(*r.StartDate), test.commitment)
			equalLists(t, "added hours", a.amounts(sandbox.Commitment), test.addedHours...)
		})
	}
}

func TestPostponementLimits(t *testing.T) {
	a := plain(t)
	id := a.scheduled(30 * day)
	equal(t, "earlier", outcome(a.tryDateQuote(id, 29*day)), badValue)
	equal(t, "with no quote", a.modify(id, modifyInput{StartDate: after(31 * day)}), refused)

	first, second, smaller := a.postponement(id, 50*day), a.postponement(id, 55*day), a.postponement(id, 40*day)
	equal(t, "terms not accepted", a.modify(id, modifyInput{QuoteId: first.QuoteId}), refused)
	a.must(a.modify(id, first))
	equal(t, "while one is requested", a.modify(id, second), refused)
	a.Advance(5 * time.Minute)
	equal(t, "a used quote", a.modify(id, first), refused)
	equal(t, "a quote that is now earlier", a.modify(id, smaller), refused)
	equal(t, "30 days in all", outcome(a.tryDateQuote(id, 60*day)), ok)
	equal(t, "over 30 days in all", outcome(a.tryDateQuote(id, 60*day+time.Second)), badValue)
}

func TestPostponementStopsAnHourBeforeTheStart(t *testing.T) {
	a := plain(t)
	id := a.scheduled(5*day + 3*time.Hour)
	q, err := a.tryDateQuote(id, 7*day)
	a.check(err)
	equal(t, "expiry", since(q.ExpirationTime), 5*day+2*time.Hour)
	accept := a.postponement(id, 7*day)
	a.Advance(2*time.Hour + time.Second)
	equal(t, "an earlier quote", a.modify(id, accept), refused)
	equal(t, "a new quote", outcome(a.tryDateQuote(id, 7*day)), refused)
}

func TestPostponementCannotPushTheCommitmentPastTheEnd(t *testing.T) {
	a := plain(t)
	id := a.scheduled(30*day, ending(51*day))
	equal(t, "by two days", a.modify(id, a.postponement(id, 32*day)), refused)
	equal(t, "by one day", a.modify(id, a.postponement(id, 31*day)), ok)
}

func TestCancellingDropsAPostponement(t *testing.T) {
	a := plain(t)
	id := a.scheduled(10 * day)
	a.must(a.modify(id, a.postponement(id, 15*day)))
	a.must(a.quoteAndCancel(id))
	a.Advance(time.Hour)
	equal(t, "status", a.get(id).AdjustmentStatus, "rejected")
	equalLists(t, "added hours", a.amounts(sandbox.Commitment))
}
