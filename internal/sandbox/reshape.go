package sandbox

import "slices"

// findReshapable returns the reservation that a parameter names, if the caller can split it or move its instances.
func (s *Sandbox) findReshapable(c *call, parameter string) (*reservation, error) {
	r, err := s.findOwn(c, parameter)
	switch {
	case err != nil:
		return nil, err
	case r.isBlock || r.isLoan():
		return nil, s.refuse("A Capacity Block or an interruptible reservation cannot be split or moved.")
	case r.state != active:
		return nil, s.refuse("%s is %s, not active.", r.id, r.state)
	case r.inCommitment(c.now):
		return nil, s.refuse("%s is in its commitment.", r.id)
	case r.lends():
		return nil, s.refuse("%s has an interruptible allocation.", r.id)
	}
	return r, nil
}

// movable are the instances that can go with their slots: those that did not ask for this reservation.
func (r *reservation) movable() []*instance {
	return slices.DeleteFunc(r.running(), func(i *instance) bool { return !i.open })
}

func (s *Sandbox) checkSlots(from *reservation, count int, usedCanMove bool) error {
	usedSlots := count - from.free()
	if usedSlots <= 0 {
		return nil
	}
	if !usedCanMove || usedSlots > len(from.movable()) {
		return s.refuse("The source has too few slots that can move.")
	}
	return nil
}

// transfer takes free slots first, then used ones with their instances.
func (s *Sandbox) transfer(from, to *reservation, count int) {
	usedSlots := count - from.free()
	if usedSlots > 0 {
		s.record(Displaced, from, usedSlots, 0)
		for _, i := range from.movable()[:usedSlots] {
			s.leave(i)
			s.enter(i, to)
		}
	}
	from.total -= count
	to.total += count
}

func (s *Sandbox) replyReshaped(from, to *reservation, count int) answer {
	return func(c *call) error {
		return replyXML(c, struct {
			Source      reservationXML `xml:"sourceCapacityReservation"`
			Destination reservationXML `xml:"destinationCapacityReservation"`
			Count       int            `xml:"instanceCount"`
		}{s.render(c, &from.facts), s.render(c, &to.facts), count})
	}
}

func splitReservation(s *Sandbox, c *call) (answer, error) {
	count := c.count("InstanceCount")
	tags := c.tagSpecifications("TagSpecification")
	from, err := s.findReshapable(c, "SourceCapacityReservationId")
	if err != nil {
		return nil, err
	}
	if count >= from.total {
		return nil, badValue("At least one instance must stay in the source.")
	}
	usedCanMove := from.match == open && len(s.consumers(from)) == 0
	if err := s.checkSlots(from, count, usedCanMove); err != nil {
		return nil, err
	}

	to := s.add(c, facts{
		state: active, start: c.now, end: from.end, match: from.match,
		zone: from.zone, instanceType: from.instanceType, platform: from.platform, tenancy: from.tenancy,
		placementGroup: from.placementGroup, outpost: from.outpost,
		ebsOptimized: from.ebsOptimized, ephemeralStorage: from.ephemeralStorage,
	}, tags)
	if s.otherwise(SplitStartsPending) {
		to.state = pending
	}
	s.transfer(from, to, count)
	s.record(Split, to, count, 0)
	return s.replyReshaped(from, to, count), nil
}

func canMoveBetween(from, to *reservation) bool {
	sameInstances := from.instanceType == to.instanceType && from.platform == to.platform && from.tenancy == to.tenancy
	samePlace := from.zone == to.zone && from.placementGroup == to.placementGroup && from.outpost == to.outpost
	return from != to && sameInstances && samePlace && from.end.Equal(to.end)
}

func moveInstances(s *Sandbox, c *call) (answer, error) {
	count := c.count("InstanceCount")
	from, err := s.findReshapable(c, "SourceCapacityReservationId")
	if err != nil {
		return nil, err
	}
	to, err := s.findReshapable(c, "DestinationCapacityReservationId")
	if err != nil {
		return nil, err
	}
	if !canMoveBetween(from, to) {
		return nil, s.refuse("The two reservations must differ, " +
			"and match in type, platform, zone, tenancy, placement group, Outpost and end.")
	}
	bothOpen := from.match == open && to.match == open
	sharedAlike := slices.Equal(s.consumers(from), s.consumers(to))
	usedCanMove := bothOpen && sharedAlike && !s.otherwise(OnlyFreeSlotsMove)
	if err := s.checkSlots(from, count, usedCanMove); err != nil {
		return nil, err
	}

	s.transfer(from, to, count)
	s.record(Moved, to, count, 0)
	if from.total == 0 {
		s.finish(from, cancelled, c.now)
	}
	return s.replyReshaped(from, to, count), nil
}
