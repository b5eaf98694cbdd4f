package sandbox

import "time"

// modification is what a ModifyCapacityReservation asks for, unless it is a postponement.
type modification struct {
	setsCount, setsMatch, setsEnd bool

	count int
	match string
	end   time.Time
}

func modifyReservation(s *Sandbox, c *call) error {
	m := modification{
		setsCount: c.form.Has("InstanceCount"),
		setsMatch: c.form.Has("InstanceMatchCriteria"),
		setsEnd:   c.form.Has("EndDateType") || c.form.Has("EndDate"),
		count:     c.number("InstanceCount", 1, maxTotal),
		match:     c.choice("InstanceMatchCriteria", open, targeted),
		end:       c.time("EndDate"),
	}
	r, err := s.findOwn(c, "CapacityReservationId")
	if err != nil {
		return err
	}
	if err := s.checkNotAdjusting(r); err != nil {
		return err
	}
	if c.form.Has("QuoteId") || c.form.Has("StartDate") {
		return s.postpone(c, r)
	}
	if s.otherwise(LoanStaysInTotal) {
		m.count -= r.lent
	}
	if err := s.checkModification(c, r, m); err != nil {
		return err
	}
	return s.modify(c, r, m)
}

func (s *Sandbox) checkModification(c *call, r *reservation, m modification) error {
	onlyEnd := !m.setsCount && !m.setsMatch
	allowedWhileScheduled := r.state == scheduled && onlyEnd && !s.otherwise(ScheduledEndIsFixed)
	changesMatch := m.setsMatch && m.match != r.match
	dated := !m.end.IsZero()
	switch {
	case r.isBlock || r.isLoan():
		return s.refuse("A Capacity Block or an interruptible reservation cannot be modified.")
	case r.state != active && !allowedWhileScheduled:
		return s.refuse("%s cannot be modified while it is %s.", r.id, r.state)
	case changesMatch && r.used > 0:
		return s.refuse("Match criteria can change only while the reservation is unused.")
	case dated && m.end.Before(r.commitmentEnd):
		return s.refuse("EndDate may not fall inside the commitment.")
	case dated && r.lends():
		return s.refuse("EndDate may not be set while capacity is lent.")
	}
	if m.setsEnd {
		if err := checkEnd(c, m.end); err != nil {
			return err
		}
	}
	if m.setsCount {
		return s.checkCount(c, r, m.count)
	}
	return nil
}

func (s *Sandbox) checkCount(c *call, r *reservation, count int) error {
	more := count - r.total
	shrinksInCommitment := more < 0 && r.inCommitment(c.now)
	mayShrink := count >= r.wanted && !s.otherwise(NoShrinkInCommitment)
	switch {
	case count < 1 || max(more, -more) > maxCount:
		return badValue("InstanceCount may change by at most 1000, and must stay above 0.")
	case shrinksInCommitment && !mayShrink:
		return s.refuse("The count cannot go down during the commitment.")
	case more <= 0:
		return nil
	}
	if err := s.checkCapacity(r.region, r.facts, more); err != nil {
		return err
	}
	return s.checkQuota(c, r.instanceType, more)
}

func (s *Sandbox) modify(c *call, r *reservation, m modification) error {
	if m.setsMatch && m.match != r.match {
		r.match = m.match
		s.absorb(r)
	}
	if m.setsCount && m.count != r.total {
		s.record(Resized, r, m.count-r.total, 0)
		r.total = m.count
		s.displace(r, r.used-m.count)
		s.absorb(r)
	}
	if !m.setsEnd || m.end.Equal(r.end) {
		return replyTrue(c)
	}
	if r.futureDated() && s.otherwise(OneModificationAtATime) {
		r.adjustment = adjustmentRequested
		r.endChange = &endChange{end: m.end, asked: c.now}
		return replyAdjusting(c, r)
	}
	r.end = m.end
	return replyTrue(c)
}
