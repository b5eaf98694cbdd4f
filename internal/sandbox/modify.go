package sandbox

func modifyReservation(s *Sandbox, c *call) error {
	count, end := c.number("InstanceCount", 1, 1<<20), c.time("EndDate")
	match := c.choice("InstanceMatchCriteria", "open", "targeted")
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
	if s.otherwise(LoanStaysInTotal) && count > 0 {
		count -= r.lent
	}
	setsCount, setsMatch, setsEnd := c.form.Has("InstanceCount"), c.form.Has("InstanceMatchCriteria"), c.form.Has("EndDateType") || c.form.Has("EndDate")
	onlyEndWhileScheduled := r.state == scheduled && !setsCount && !setsMatch && !s.otherwise(ScheduledEndIsFixed)
	switch {
	case r.isBlock || r.lender != "":
		return s.refuse("A Capacity Block or an interruptible reservation cannot be modified.")
	case r.state != active && !onlyEndWhileScheduled:
		return s.refuse("%s cannot be modified while it is %s.", r.id, r.state)
	case setsCount && (count < 1 || max(count-r.total, r.total-count) > 1000):
		return invalid("InvalidParameterValue", "InstanceCount may change by at most 1000, and must stay above 0.")
	case setsCount && count < r.total && r.inCommitment(c.now) && (count < r.wanted || s.otherwise(NoShrinkInCommitment)):
		return s.refuse("The count cannot go down during the commitment.")
	case setsMatch && match != r.match && r.used > 0:
		return s.refuse("Match criteria can change only while the reservation is unused.")
	case !end.IsZero() && (end.Before(r.commitmentEnd) || r.lends()):
		return s.refuse("EndDate may not fall inside the commitment, or be set while capacity is lent.")
	}
	if setsEnd {
		err = checkEnd(c, end)
	}
	if more := count - r.total; err == nil && more > 0 {
		if err = s.checkCapacity(r.region, r.facts, more); err == nil {
			err = s.checkQuota(c, r.instanceType, more)
		}
	}
	if err != nil {
		return err
	}
	if setsCount && count != r.total {
		s.record(Resized, r, count-r.total, 0)
		r.total = count
		s.evict(r, r.used-count, false)
	}
	if setsMatch {
		r.match = match
	}
	if setsEnd && r.commitment > 0 && !end.Equal(r.end) && s.otherwise(OneModificationAtATime) {
		r.adjustment = adjustmentRequested
		r.endChange = &endChange{end: end, asked: c.now}
		return replyAdjusting(c, r)
	}
	if setsEnd {
		r.end = end
	}
	return replyTrue(c)
}

func cancelReservation(s *Sandbox, c *call) error {
	r, err := s.findOwn(c, "CapacityReservationId")
	switch {
	case err != nil:
		return err
	case r.isBlock || r.lender != "" || r.lends():
		return s.refuse("A Capacity Block, an interruptible reservation or its source cannot be cancelled.")
	case r.state == pending || r.state == cancelling || !r.live():
		return s.refuse("%s cannot be cancelled while it is %s.", r.id, r.state)
	case r.inCommitment(c.now) && r.used > 0:
		return s.refuse("A reservation in its commitment must have no running instances.")
	}
	hours := cancellationHours(r, c.now)
	if hours > 0 || c.form.Has("QuoteId") || r.state == scheduled && s.otherwise(FreeCancelNeedsQuote) {
		q := s.usableQuote(c, r)
		if q == nil || !q.newStart.IsZero() || c.form.Get("ApplyCancellationCharges") != "commitment-wind-down" {
			return s.refuse("This cancellation needs an active quote, and ApplyCancellationCharges.")
		}
		hours = q.hours
	}
	s.record(Cancelled, r, max(r.total, r.wanted*min(1, hours)), 0)
	s.finish(r, cancelled, c.now)
	if hours > 0 {
		s.record(Charge, r, r.wanted, float64(hours))
		r.state, r.total, r.commitmentEnd = cancelling, 0, chargeEnd(r, hours, c.now)
	}
	return replyTrue(c)
}
