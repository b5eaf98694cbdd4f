package sandbox

import "time"

const quoteLife = day

// quote is for a postponement if it has a newStart, and otherwise for a cancellation.
type quote struct {
	id               string
	of               *reservation
	created, expires time.Time
	ready, spent     bool

	// hours is the charge for a cancellation.
	hours int

	newStart      time.Time
	newCommitment time.Duration
}

func (q *quote) postpones() bool { return !q.newStart.IsZero() }

func (q *quote) newCommitmentEnd() time.Time { return q.newStart.Add(q.newCommitment) }

func (q *quote) state(now time.Time) string {
	switch {
	case q.spent || due(q.expires, now):
		return expired
	case !q.ready:
		return pending
	}
	return active
}

func (s *Sandbox) addQuote(c *call, prefix string, r *reservation) *quote {
	q := &quote{id: s.newID(prefix), of: r, created: c.now, expires: c.now.Add(quoteLife)}
	s.quotes[q.id] = q
	return q
}

// usableQuote is nil unless the call names an active quote for the reservation.
func (s *Sandbox) usableQuote(c *call, r *reservation) *quote {
	q := s.quotes[c.form.Get("QuoteId")]
	if q == nil || q.of != r || q.state(c.now) != active {
		return nil
	}
	return q
}
