package sandbox

import "slices"

func (s *Sandbox) checkReshapable(c *call, r *reservation) error {
	switch {
	case r.isBlock || r.lender != "":
		return s.refuse("A Capacity Block or an interruptible reservation cannot be split or moved.")
	case r.state != active:
		return s.refuse("%s is %s, not active.", r.id, r.state)
	case r.inCommitment(c.now):
		return s.refuse("%s is in its commitment.", r.id)
	case r.lends():
		return s.refuse("%s has an interruptible allocation.", r.id)
	}
	return nil
}

// transfer takes free slots first, then used ones with their instances.
func (s *Sandbox) transfer(from, to *reservation, count int) {
	if taken := count - from.free(); taken > 0 {
		s.record(Displaced, from, taken, 0)
		for _, i := range s.running(from)[:taken] {
			i.in = to
		}
		from.used, to.used = from.used-taken, to.used+taken
	}
	from.total, to.total = from.total-count, to.total+count
}

func (s *Sandbox) replyReshaped(from, to *reservation, count int) func(*call) error {
	return func(c *call) error {
		return replyXML(c, struct {
			Source      reservationXML `xml:"sourceCapacityReservation"`
			Destination reservationXML `xml:"destinationCapacityReservation"`
			Count       int            `xml:"instanceCount"`
		}{s.render(c, &from.facts), s.render(c, &to.facts), count})
	}
}

func splitReservation(s *Sandbox, c *call) error {
	return s.once(c, func() (func(*call) error, error) {
		count, tags := c.count("InstanceCount"), c.tagSpecifications("TagSpecification")
		from, err := s.findOwn(c, "SourceCapacityReservationId")
		if err == nil {
			err = s.checkReshapable(c, from)
		}
		switch {
		case err != nil:
			return nil, err
		case count >= from.total:
			return nil, invalid("InvalidParameterValue", "At least one instance must stay in the source.")
		case count > from.free() && (from.match != "open" || len(s.consumers(from)) > 0):
			return nil, s.refuse("The source has too few slots that can move.")
		}
		to := s.add(c, facts{
			state: active, zone: from.zone, instanceType: from.instanceType, platform: from.platform, tenancy: from.tenancy, match: from.match,
			placementGroup: from.placementGroup, outpost: from.outpost, ebsOptimized: from.ebsOptimized, start: c.now, end: from.end,
		}, tags)
		if s.otherwise(SplitStartsPending) {
			to.state = pending
		}
		s.transfer(from, to, count)
		s.record(Split, to, count, 0)
		return s.replyReshaped(from, to, count), nil
	})
}

func moveInstances(s *Sandbox, c *call) error {
	return s.once(c, func() (func(*call) error, error) {
		count := c.count("InstanceCount")
		var ends [2]*reservation
		for i, parameter := range []string{"SourceCapacityReservationId", "DestinationCapacityReservationId"} {
			r, err := s.findOwn(c, parameter)
			if err == nil {
				err = s.checkReshapable(c, r)
			}
			if ends[i] = r; err != nil {
				return nil, err
			}
		}
		from, to := ends[0], ends[1]
		usedCanMove := from.match == "open" && to.match == "open" && slices.Equal(s.consumers(from), s.consumers(to)) && !s.otherwise(OnlyFreeSlotsMove)
		switch {
		case from == to || from.instanceType != to.instanceType || from.platform != to.platform || from.zone != to.zone ||
			from.tenancy != to.tenancy || from.placementGroup != to.placementGroup || from.outpost != to.outpost || !from.end.Equal(to.end):
			return nil, s.refuse("The two reservations must differ, and match in type, platform, zone, tenancy, placement group, Outpost and end.")
		case count > from.total || count > from.free() && !usedCanMove:
			return nil, s.refuse("The source has too few slots that can move.")
		}
		s.transfer(from, to, count)
		s.record(Moved, to, count, 0)
		if from.total == 0 {
			s.finish(from, cancelled, c.now)
		}
		return s.replyReshaped(from, to, count), nil
	})
}
