package sandbox

import (
	"math"
	"time"
)

// quote is for a postponement if it has a newStart, and otherwise for a cancellation.
type quote struct {
	id               string
	of               *reservation
	created, expires time.Time
	ready, spent     bool

	hours         int
	newStart      time.Time
	newCommitment time.Duration
}

func (q *quote) newCommitmentEnd() time.Time { return q.newStart.Add(q.newCommitment) }

func (q *quote) state(now time.Time) string {
	switch {
	case q.spent || !now.Before(q.expires):
		return expired
	case !q.ready:
		return pending
	}
	return active
}

func (s *Sandbox) usableQuote(c *call, r *reservation) *quote {
	if q := s.quotes[c.form.Get("QuoteId")]; q != nil && q.of == r && q.state(c.now) == active {
		return q
	}
	return nil
}

// cancellationHours is the least charge that the user guide gives.
func cancellationHours(r *reservation, now time.Time) int {
	lead, charged := r.originalStart.Sub(now), time.Duration(0)
	switch {
	case !r.inCommitment(now), r.state == scheduled && lead >= 56*day:
	case r.state == active:
		charged = r.commitmentEnd.Sub(now) / 2
	case lead >= 14*day:
		charged = r.commitment / 4
	default:
		charged = r.commitment / 2
	}
	return int(math.Ceil(charged.Hours()))
}

func chargeEnd(r *reservation, hours int, now time.Time) time.Time {
	if r.start.After(now) {
		now = r.start
	}
	return now.Add(time.Duration(hours) * time.Hour)
}

type cancellationQuoteXML struct {
	ID          string                `xml:"capacityReservationCancellationQuoteId"`
	Reservation string                `xml:"capacityReservationId"`
	State       string                `xml:"quoteState"`
	Created     string                `xml:"createTime"`
	Expires     string                `xml:"expirationTime"`
	Terms       []cancellationTermXML `xml:"cancellationTermSet>item"`
}

type cancellationTermXML struct {
	Type      string `xml:"cancellationType"`
	Hours     int    `xml:"chargeCommitmentDurationHours"`
	ChargeEnd string `xml:"chargeEndDate"`
	Count     int    `xml:"committedInstanceCount"`
	State     string `xml:"reservationState"`
}

func (s *Sandbox) renderCancellationQuote(q *quote, now time.Time) cancellationQuoteXML {
	x := cancellationQuoteXML{
		ID: q.id, Reservation: q.of.id, State: q.state(now), Created: stamp(q.created), Expires: stamp(q.expires),
	}
	if q.hours == 0 && s.otherwise(FreeQuoteHasNoTerms) {
		return x
	}
	x.Terms = []cancellationTermXML{{
		Type: "commitment-wind-down", Hours: q.hours, ChargeEnd: stamp(chargeEnd(q.of, q.hours, q.created)),
		Count: q.of.wanted, State: q.of.state,
	}}
	return x
}

func createCancellationQuote(s *Sandbox, c *call) error {
	r, err := s.findOwn(c, "CapacityReservationId")
	if err != nil {
		return err
	}
	hours := cancellationHours(r, c.now)
	needed := r.state == scheduled && s.otherwise(FreeCancelNeedsQuote)
	if r.commitment == 0 || r.state != scheduled && r.state != active || hours == 0 && s.otherwise(FreeQuoteIsAnError) && !needed {
		return s.refuse("%s has no commitment to quote for.", r.id)
	}
	q := &quote{id: s.newID("crcq"), of: r, created: c.now, expires: c.now.Add(day), hours: hours}
	s.quotes[q.id] = q
	return replyXML(c, struct {
		Quote cancellationQuoteXML `xml:"capacityReservationCancellationQuote"`
	}{s.renderCancellationQuote(q, c.now)})
}

func describeCancellationQuotes(s *Sandbox, c *call) error {
	var listed []cancellationQuoteXML
	for _, id := range c.list("CapacityReservationCancellationQuoteId") {
		if q := s.quotes[id]; q != nil && q.of.owner == c.Account {
			q.ready = true
			listed = append(listed, s.renderCancellationQuote(q, c.now))
		}
	}
	return replyXML(c, struct {
		Quotes []cancellationQuoteXML `xml:"capacityReservationCancellationQuoteSet>item"`
	}{listed})
}

func createDateChangeQuote(s *Sandbox, c *call) error {
	c.required("NewStartDate")
	start := c.time("NewStartDate")
	r, err := s.findOwn(c, "CapacityReservationId")
	if err == nil {
		err = s.checkNotAdjusting(r)
	}
	switch {
	case err != nil:
		return err
	case r.state != scheduled || r.isBlock || r.start.Sub(c.now) < time.Hour:
		return s.refuse("Only a scheduled request can be postponed, until an hour before its start.")
	case !start.After(r.start) || start.Sub(r.originalStart) > 30*day:
		return invalid("InvalidParameterValue", "NewStartDate must be later, and within 30 days of the original start date.")
	}
	q := &quote{id: s.newID("crmq"), of: r, created: c.now, expires: c.now.Add(day), ready: true, newStart: start, newCommitment: r.commitment}
	if r.start.Sub(c.now) <= 14*day {
		q.newCommitment += start.Sub(r.start)
	}
	s.quotes[q.id] = q
	type quoteXML struct {
		ID          string `xml:"capacityReservationModificationQuoteId"`
		Reservation string `xml:"capacityReservationId"`
		State       string `xml:"quoteState"`
		Expires     string `xml:"expirationTime"`
		Start       string `xml:"modificationTerms>reservationUpdate>newStartDate"`
		Duration    int    `xml:"modificationTerms>reservationUpdate>newCommitmentDuration"`
		End         string `xml:"modificationTerms>reservationUpdate>newCommitmentEndDate"`
	}
	return replyXML(c, struct {
		Quote quoteXML `xml:"capacityReservationModificationQuote"`
	}{quoteXML{q.id, r.id, active, stamp(q.expires), stamp(start), int(q.newCommitment.Seconds()), stamp(start.Add(q.newCommitment))}})
}

func (s *Sandbox) postpone(c *call, r *reservation) error {
	q, dated := s.usableQuote(c, r), c.form.Has("StartDate")
	switch {
	case r.state != scheduled || r.adjustment == adjustmentRequested:
		return s.refuse("%s is not scheduled, or has a change under way.", r.id)
	case q == nil || q.newStart.IsZero() || c.form.Get("AcceptModificationTerms") != "true":
		return s.refuse("A new start date needs an active quote, and AcceptModificationTerms.")
	case !dated && s.otherwise(PostponeNeedsStartDate):
		return invalid("MissingParameter", "The request must contain the parameter StartDate.")
	case dated && (!c.time("StartDate").Equal(q.newStart) || s.otherwise(PostponeRefusesDate) && !s.otherwise(PostponeNeedsStartDate)):
		return invalid("InvalidParameterCombination", "StartDate comes from the quote.")
	case !r.end.IsZero() && r.end.Before(q.newStart.Add(q.newCommitment)):
		return s.refuse("EndDate would fall inside the commitment.")
	}
	q.spent = true
	r.postponement = q
	r.adjustment = adjustmentRequested
	r.seen = false
	return replyAdjusting(c, r)
}
