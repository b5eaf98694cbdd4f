package sandbox

import (
	"maps"
	"math"
	"slices"
	"time"
)

const windDown = "commitment-wind-down"

func cancelReservation(s *Sandbox, c *call) error {
	r, err := s.findOwn(c, "CapacityReservationId")
	if err != nil {
		return err
	}
	switch {
	case r.isBlock || r.isLoan() || r.lends():
		return s.refuse("A Capacity Block, an interruptible reservation or its source cannot be cancelled.")
	case r.state == pending || r.state == cancelling || !r.live():
		return s.refuse("%s cannot be cancelled while it is %s.", r.id, r.state)
	case r.inCommitment(c.now) && r.used > 0:
		return s.refuse("A reservation in its commitment must have no running instances.")
	}

	hours := cancellationHours(r, c.now)
	if hours > 0 || s.alwaysNeedsQuote(r) || c.form.Has("QuoteId") {
		q := s.usableQuote(c, r)
		if q == nil || q.postpones() || c.form.Get("ApplyCancellationCharges") != windDown {
			return s.refuse("This cancellation needs an active quote, and ApplyCancellationCharges.")
		}
		hours = q.hours
	}

	if hours == 0 {
		s.record(Cancelled, r, r.total, 0)
		s.finish(r, cancelled, c.now)
		return replyTrue(c)
	}
	s.record(Cancelled, r, max(r.total, r.wanted), 0)
	s.finish(r, cancelling, c.now)
	s.record(Charge, r, r.wanted, float64(hours))
	r.total = 0
	r.commitmentEnd = chargeEnd(r, hours, c.now)
	return replyTrue(c)
}

func (s *Sandbox) alwaysNeedsQuote(r *reservation) bool {
	return r.state == scheduled && s.otherwise(FreeCancelNeedsQuote)
}

// cancellationHours is the least charge that the user guide gives.
func cancellationHours(r *reservation, now time.Time) int {
	lead := r.originalStart.Sub(now)
	var charged time.Duration
	switch {
	case !r.inCommitment(now):
		return 0
	case r.state == active:
		charged = r.commitmentEnd.Sub(now) / 2
	case lead >= 56*day:
		return 0
	case lead >= 14*day:
		charged = r.commitment / 4
	default:
		charged = r.commitment / 2
	}
	return int(math.Ceil(charged.Hours()))
}

// chargeEnd counts the charged hours from the cancellation, or from the start if that is still to come.
func chargeEnd(r *reservation, hours int, cancelledAt time.Time) time.Time {
	from := cancelledAt
	if r.start.After(from) {
		from = r.start
	}
	return from.Add(time.Duration(hours) * time.Hour)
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
		Type: windDown, Hours: q.hours, ChargeEnd: stamp(chargeEnd(q.of, q.hours, q.created)),
		Count: q.of.wanted, State: q.of.state,
	}}
	return x
}

func createCancellationQuote(s *Sandbox, c *call) (answer, error) {
	r, err := s.findOwn(c, "CapacityReservationId")
	if err != nil {
		return nil, err
	}
	hours := cancellationHours(r, c.now)
	approved := r.state == scheduled || r.state == active
	needless := hours == 0 && !s.alwaysNeedsQuote(r)
	refusedAsFree := needless && s.otherwise(FreeQuoteIsAnError)
	if !r.futureDated() || !approved || refusedAsFree {
		return nil, s.refuse("%s has no commitment to quote for.", r.id)
	}
	q := s.addQuote(c, "crcq", r)
	q.hours = hours
	return func(c *call) error {
		return replyXML(c, struct {
			Quote cancellationQuoteXML `xml:"capacityReservationCancellationQuote"`
		}{s.renderCancellationQuote(q, c.now)})
	}, nil
}

// describeCancellationQuotes also makes the quotes active, so that a client has to poll before it cancels.
func describeCancellationQuotes(s *Sandbox, c *call) error {
	ids := c.list("CapacityReservationCancellationQuoteId")
	if len(ids) == 0 {
		ids = slices.Sorted(maps.Keys(s.quotes))
	}
	var listed []cancellationQuoteXML
	for _, id := range ids {
		q := s.quotes[id]
		if q == nil || q.postpones() || !c.owns(q.of) {
			continue
		}
		q.ready = true
		listed = append(listed, s.renderCancellationQuote(q, c.now))
	}
	listed, next, err := queryPage(s, c, listed)
	if err != nil {
		return err
	}
	return replyXML(c, struct {
		Quotes []cancellationQuoteXML `xml:"capacityReservationCancellationQuoteSet>item"`
		Next   string                 `xml:"nextToken,omitempty"`
	}{listed, next})
}
