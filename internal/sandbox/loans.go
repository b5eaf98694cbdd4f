package sandbox

func replyLoan(source *reservation) func(*call) error {
	return func(c *call) error {
		return replyXML(c, struct {
			Source string `xml:"sourceCapacityReservationId"`
			Target int    `xml:"targetInstanceCount"`
			Status string `xml:"status"`
		}{source.id, source.lent, source.loanStatus})
	}
}

func createLoan(s *Sandbox, c *call) error {
	return s.once(c, func() (func(*call) error, error) {
		count, tags := c.count("InstanceCount"), c.tagSpecifications("TagSpecification")
		source, err := s.findOwn(c, "CapacityReservationId")
		switch {
		case err != nil:
			return nil, err
		case source.state != active || source.isBlock || source.lender != "" || !source.end.IsZero() || source.lent > 0:
			return nil, s.refuse("The source must be active, with no end date and no allocation.")
		case count > source.free():
			return nil, s.refuse("The source has too few free slots.")
		}
		loan := s.add(c, facts{
			state: active, lender: source.id, total: count, zone: source.zone, instanceType: source.instanceType,
			platform: source.platform, tenancy: source.tenancy, match: "targeted", start: c.now,
		}, tags)
		source.loanID, source.loanStatus, source.lent, source.total = loan.id, active, count, source.total-count
		return replyLoan(source), nil
	})
}

func updateLoan(s *Sandbox, c *call) error {
	c.required("TargetInstanceCount")
	target := c.number("TargetInstanceCount", 0, 1<<20)
	source, err := s.findOwn(c, "CapacityReservationId")
	switch {
	case err != nil:
		return err
	case source.lent == 0 || !source.live():
		return s.refuse("%s has no allocation.", source.id)
	case target-source.lent > source.free():
		return s.refuse("The source has too few free slots.")
	}
	loan := s.byID(source.loanID)
	source.total, source.lent, loan.total = source.total+source.lent-target, target, target
	s.evict(loan, loan.used-target, true)
	if target == 0 {
		source.loanStatus = "canceled"
		s.finish(loan, cancelled, c.now)
	}
	return replyLoan(source)(c)
}
