package sandbox

import "time"

const (
	longestPostponement = 30 * day
	// With freePostponementLead or less to go, each day of delay adds a day of commitment.
	freePostponementLead = 14 * day
)

type dateChangeQuoteXML struct {
	ID          string `xml:"capacityReservationModificationQuoteId"`
	Reservation string `xml:"capacityReservationId"`
	State       string `xml:"quoteState"`
	Created     string `xml:"createTime"`
	Expires     string `xml:"expirationTime"`
	Start       string `xml:"modificationTerms>reservationUpdate>newStartDate"`
	Duration    int    `xml:"modificationTerms>reservationUpdate>newCommitmentDuration"`
	End         string `xml:"modificationTerms>reservationUpdate>newCommitmentEndDate"`
}

func createDateChangeQuote(s *Sandbox, c *call) (answer, error) {
	c.required("NewStartDate")
	start := c.time("NewStartDate")
	r, err := s.findOwn(c, "CapacityReservationId")
	if err != nil {
		return nil, err
	}
	if err := s.checkNotAdjusting(r); err != nil {
		return nil, err
	}
	lastChance := r.start.Add(-time.Hour)
	switch {
	case r.state != scheduled || r.isBlock || due(lastChance, c.now):
		return nil, s.refuse("Only a scheduled request can be postponed, until an hour before its start.")
	case !start.After(r.start) || start.Sub(r.originalStart) > longestPostponement:
		return nil, badValue("NewStartDate must be later, and within 30 days of the original start date.")
	}

	q := s.addQuote(c, "crmq", r)
	q.ready = true
	q.newStart = start
	q.newCommitment = r.commitment
	if r.start.Sub(c.now) <= freePostponementLead {
		q.newCommitment += start.Sub(r.start)
	}
	if lastChance.Before(q.expires) {
		q.expires = lastChance
	}
	return func(c *call) error {
		return replyXML(c, struct {
			Quote dateChangeQuoteXML `xml:"capacityReservationModificationQuote"`
		}{dateChangeQuoteXML{
			ID: q.id, Reservation: r.id, State: q.state(c.now), Created: stamp(q.created), Expires: stamp(q.expires),
			Start: stamp(start), Duration: int(q.newCommitment.Seconds()), End: stamp(q.newCommitmentEnd()),
		}})
	}, nil
}

func (s *Sandbox) postpone(c *call, r *reservation) error {
	q := s.usableQuote(c, r)
	dated := c.form.Has("StartDate")
	needsDate := s.otherwise(PostponeNeedsStartDate)
	// With both doubts on, no call could succeed, so the need for a date wins.
	refusesDate := s.otherwise(PostponeRefusesDate) && !needsDate
	switch {
	case r.state != scheduled || r.adjustment == adjustmentRequested:
		return s.refuse("%s is not scheduled, or has a change under way.", r.id)
	case q == nil || !q.postpones() || c.form.Get("AcceptModificationTerms") != "true":
		return s.refuse("A new start date needs an active quote, and AcceptModificationTerms.")
	case !q.newStart.After(r.start):
		return s.refuse("The start has moved since the quote was made.")
	case !dated && needsDate:
		return invalid("MissingParameter", "The request must contain the parameter StartDate.")
	case dated && refusesDate, dated && !c.time("StartDate").Equal(q.newStart):
		return badCombination("StartDate comes from the quote.")
	case r.endsBefore(q.newCommitmentEnd()):
		return s.refuse("EndDate would fall inside the commitment.")
	}
	q.spent = true
	r.postponement = q
	r.adjustment = adjustmentRequested
	r.seen = false
	return replyAdjusting(c, r)
}
