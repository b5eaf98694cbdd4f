package sandbox

import "time"

const (
	assessmentTime = 5 * day
	slowPayment    = time.Hour
	pendingTime    = 5 * time.Minute
)

// catchUp makes all that was due by now happen.
func (s *Sandbox) catchUp(now time.Time) {
	for _, e := range s.extensions {
		s.settleExtension(e, now)
	}
	for _, r := range s.reservations {
		s.adjust(r)
		for was := ""; was != r.state; {
			was = r.state
			s.step(r, now)
		}
	}
}

func (s *Sandbox) step(r *reservation, now time.Time) {
	due := func(at time.Time) bool { return !at.IsZero() && !now.Before(at) }
	switch r.state {
	case pending:
		if !r.seen && !due(r.created.Add(pendingTime)) {
			return
		}
		if r.state = active; s.behavior.CreateFailsLater && r.wanted > 0 {
			s.record(Unpaid, r, r.total, 0)
			s.finish(r, failed, now)
		}
	case assessing:
		if decided := r.created.Add(assessmentTime); due(decided) {
			s.decide(r, decided)
		}
	case paymentPending:
		if !s.paymentDue(r.seen, r.created, now) && !due(r.start) {
			return
		}
		if r.state = scheduled; s.behavior.FailPayment {
			s.record(Unpaid, r, r.wanted, 0)
			s.finish(r, paymentFailed, now)
		}
	case scheduled, delayed:
		if due(r.start) {
			s.deliver(r)
		}
	case active:
		if due(r.end) {
			s.finish(r, expired, r.end)
		}
	case cancelling:
		if due(r.commitmentEnd) {
			s.finish(r, cancelled, r.commitmentEnd)
		}
	}
}

func (s *Sandbox) paymentDue(seen bool, bought, now time.Time) bool {
	return seen && !s.behavior.SlowPayment || !now.Before(bought.Add(slowPayment))
}

func (s *Sandbox) decide(r *reservation, at time.Time) {
	if s.behavior.DeclineRequests {
		s.record(Unpaid, r, r.wanted, 0)
		s.finish(r, unsupported, at)
		return
	}
	if granted := time.Duration(s.behavior.GrantedCommitmentDays) * day; granted > 0 {
		r.commitment = min(r.commitment, granted)
	}
	r.state, r.commitmentEnd = scheduled, r.start.Add(r.commitment)
}

func (s *Sandbox) deliver(r *reservation) {
	switch {
	case r.isBlock:
		r.state, r.total = active, r.wanted
	case s.behavior.DelayDelivery:
		r.state, r.commitmentEnd = delayed, time.Time{}
	default:
		r.state, r.total = active, max(1, r.wanted-s.behavior.DeliverShort)
	}
}

// adjust answers a postponement, once a listing has shown it as requested.
func (s *Sandbox) adjust(r *reservation) {
	q := r.adjustTo
	if q == nil || !r.seen && s.now().Before(q.created.Add(pendingTime)) {
		return
	}
	if r.adjustTo, r.adjustment = nil, "rejected"; s.behavior.RejectDateChanges {
		return
	}
	if added := q.newCommitment - r.commitment; added > 0 {
		s.record(Commitment, r, r.wanted, added.Hours())
	}
	r.adjustment, r.start, r.commitment, r.commitmentEnd = "applied", q.newStart, q.newCommitment, q.newStart.Add(q.newCommitment)
}

// finish ends a reservation. Its instances run on outside it, except in a block or a loan.
func (s *Sandbox) finish(r *reservation, state string, at time.Time) {
	r.state, r.ended = state, at
	s.evict(r, r.used, r.isBlock || r.lender != "")
	if loan := s.byID(r.loanID); loan != nil && loan.live() {
		s.finish(loan, cancelled, at)
	}
}
