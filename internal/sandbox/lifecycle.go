package sandbox

import "time"

const (
	assessmentTime = 5 * day
	slowPayment    = time.Hour
	pendingTime    = 5 * time.Minute
	// restampDelay is how late a delivery that is on time is stamped, under DeliveryRestampsStart.
	restampDelay = 20 * time.Second
)

// never is later than any time that the clock can reach.
var never = time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC)

func due(at, now time.Time) bool { return !at.IsZero() && !now.Before(at) }

// catchUp makes all that was due by now happen. Auto Scaling groups act at each moment that matters on the way.
func (s *Sandbox) catchUp(now time.Time) {
	for {
		at := s.nextScalingMoment(now)
		s.settle(at)
		s.scaleAll(at)
		s.commit()
		if !at.Before(now) {
			return
		}
	}
}

// settle brings reservations and shares up to a time. It walks every reservation only when some deadline has passed.
func (s *Sandbox) settle(now time.Time) {
	// A scenario may have added reservations.
	s.commit()
	s.settleExtensions(now)

	waiting := oldestFirst(s.justSeen)
	s.justSeen = nil
	if !now.Before(s.nextDeadline) {
		waiting = s.reservations
		s.nextDeadline = never
	}
	for _, r := range waiting {
		s.settleAdjustment(r, now)
		for was := ""; was != r.state; {
			was = r.state
			s.step(r, now)
		}
		s.schedule(r)
	}
	s.settleBilling(now)
	s.commit()

	// Without a delay, shares settle at the next RAM call. With one, they settle by the clock.
	if s.behavior.ShareDelayMinutes > 0 || s.behavior.AccessDelayMinutes > 0 {
		s.settleShares(now)
	}
}

// schedule makes sure that catchUp looks at a reservation when time alone would change it.
func (s *Sandbox) schedule(r *reservation) {
	switch r.state {
	case pending:
		s.wakeAt(r.created.Add(pendingTime))
	case assessing:
		s.wakeAt(r.created.Add(assessmentTime))
	case paymentPending:
		s.wakeAt(r.created.Add(slowPayment))
		s.wakeAt(r.lastPayment())
	case scheduled:
		s.wakeAt(r.start)
	case active:
		s.wakeAt(r.end)
		if r.isBlock && r.used > 0 {
			s.wakeAt(r.clearing())
		}
	case cancelling:
		s.wakeAt(r.commitmentEnd)
	}
	if r.postponement != nil {
		s.wakeAt(r.postponement.created.Add(pendingTime))
	}
	if r.endChange != nil {
		s.wakeAt(r.endChange.asked.Add(pendingTime))
	}
}

func (s *Sandbox) wakeAt(deadline time.Time) {
	if !deadline.IsZero() && deadline.Before(s.nextDeadline) {
		s.nextDeadline = deadline
	}
}

// markSeen notes that a listing has shown a reservation. Passing states last until then, so that clients meet them.
func (s *Sandbox) markSeen(r *reservation, shown *facts) {
	if !r.seen {
		r.seen = true
		s.justSeen = append(s.justSeen, r)
	}
	if r.endChange != nil && shown.endChange == r.endChange {
		r.endChange.seen = true
		s.justSeen = append(s.justSeen, r)
	}
}

// step moves a reservation to its next state, if that is due.
func (s *Sandbox) step(r *reservation, now time.Time) {
	switch r.state {
	case pending:
		if r.seen || due(r.created.Add(pendingTime), now) {
			s.activate(r, now)
		}
	case assessing:
		decided := r.created.Add(assessmentTime)
		if due(decided, now) {
			s.decide(r, decided)
		}
	case paymentPending:
		if s.paymentDue(r.seen, r.created, now) || due(r.lastPayment(), now) {
			s.pay(r, now)
		}
	case scheduled, delayed:
		if due(r.start, now) {
			s.deliver(r, now)
		}
	case active:
		if r.isBlock && due(r.clearing(), now) {
			s.reclaim(r, r.used)
		}
		if due(r.end, now) {
			s.finish(r, expired, r.end)
		}
	case cancelling:
		if due(r.commitmentEnd, now) {
			s.finish(r, cancelled, r.commitmentEnd)
		}
	}
}

func (s *Sandbox) activate(r *reservation, now time.Time) {
	s.touch(r)
	// A split's destination wants no new capacity, so it cannot fail for lack of it.
	if s.behavior.CreateFailsLater && r.wanted > 0 {
		s.record(Unpaid, r, r.total, 0)
		s.finish(r, failed, now)
		return
	}
	r.state = active
}

func (s *Sandbox) paymentDue(seen bool, bought, now time.Time) bool {
	prompt := seen && !s.behavior.SlowPayment
	return prompt || due(bought.Add(slowPayment), now)
}

func (s *Sandbox) pay(r *reservation, now time.Time) {
	s.touch(r)
	if s.behavior.FailPayment {
		s.record(Unpaid, r, r.wanted, 0)
		s.finish(r, paymentFailed, now)
		return
	}
	r.state = scheduled
}

func (s *Sandbox) decide(r *reservation, at time.Time) {
	s.touch(r)
	if s.behavior.DeclineRequests {
		s.record(Unpaid, r, r.wanted, 0)
		s.finish(r, unsupported, at)
		return
	}
	granted := time.Duration(s.behavior.GrantedCommitmentDays) * day
	if granted > 0 {
		r.commitment = min(r.commitment, granted)
	}
	r.state = scheduled
	r.commitmentEnd = r.start.Add(r.commitment)
}

func (s *Sandbox) deliver(r *reservation, now time.Time) {
	s.touch(r)
	if r.isBlock {
		r.state = active
		r.total = r.wanted
		return
	}
	if s.behavior.DelayDelivery {
		// AWS waives the commitment when it misses the start.
		r.state = delayed
		r.commitmentEnd = time.Time{}
		return
	}
	if s.otherwise(DeliveryRestampsStart) {
		r.start = r.start.Add(restampDelay)
		if r.state == delayed {
			r.start = now
		}
	}
	r.state = active
	r.total = max(1, r.wanted-s.behavior.DeliverShort)
}

// finish ends a reservation. Its instances run on outside it, except in a block or a loan.
func (s *Sandbox) finish(r *reservation, state string, at time.Time) {
	s.touch(r)
	r.state = state
	r.ended = at
	if r.adjustment == adjustmentRequested {
		r.closeAdjustment(adjustmentRejected)
	}
	if r.isBlock || r.isLoan() {
		s.reclaim(r, r.used)
	} else {
		s.displace(r, r.used)
	}
}
