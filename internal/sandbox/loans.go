package sandbox

// A loan is an interruptible reservation, made of free slots of its source.

const (
	// loanCanceled has one "l", unlike the state of a reservation.
	loanCanceled = "canceled"

	// The values of ZeroSizePreference.
	cancelAtZero = "default"
	retainAtZero = "retain"
)

func (f *facts) isLoan() bool { return f.lender != "" }

// lends is also true of a source whose loan is retained at 0.
func (f *facts) lends() bool { return f.loanStatus == active }

func replyLoan(source *reservation) answer {
	return func(c *call) error {
		return replyXML(c, struct {
			Source string `xml:"sourceCapacityReservationId"`
			Target int    `xml:"targetInstanceCount"`
			Status string `xml:"status"`
		}{source.id, source.lent, source.loanStatus})
	}
}

func createLoan(s *Sandbox, c *call) (answer, error) {
	count := c.count("InstanceCount")
	tags := c.tagSpecifications("TagSpecification")
	preference := c.choice("ZeroSizePreference", cancelAtZero, retainAtZero)
	source, err := s.findOwn(c, "CapacityReservationId")
	switch {
	case err != nil:
		return nil, err
	case source.state != active || source.isBlock || source.isLoan() || !source.end.IsZero() || source.lends():
		return nil, s.refuse("The source must be active, with no end date and no allocation.")
	case source.endChange != nil:
		return nil, s.refuse("The source has a modification under way.")
	case count > source.free():
		return nil, s.refuse("The source has too few free slots.")
	}
	loan := s.add(c, facts{
		state: active, lender: source.id, total: count, match: targeted, start: c.now, zeroSize: preference,
		zone: source.zone, instanceType: source.instanceType, platform: source.platform, tenancy: source.tenancy,
		outpost: source.outpost,
	}, tags)
	source.loanID = loan.id
	source.loanStatus = active
	source.loanZeroSize = preference
	source.lent = count
	source.total -= count
	return replyLoan(source), nil
}

// updateLoan keeps the target or the preference that the call leaves out.
func updateLoan(s *Sandbox, c *call) error {
	setsPreference := c.form.Has("ZeroSizePreference")
	if !setsPreference {
		c.required("TargetInstanceCount")
	}
	target := c.number("TargetInstanceCount", 0, maxTotal)
	preference := c.choice("ZeroSizePreference", cancelAtZero, retainAtZero)
	source, err := s.findOwn(c, "CapacityReservationId")
	if err != nil {
		return err
	}
	if !c.form.Has("TargetInstanceCount") {
		target = source.lent
	}
	more := target - source.lent
	switch {
	case !source.lends() || !source.live():
		return s.refuse("%s has no allocation.", source.id)
	case more > source.free():
		return s.refuse("The source has too few free slots.")
	}

	loan := s.byID(source.loanID)
	s.touch(loan)
	if setsPreference {
		source.loanZeroSize = preference
		loan.zeroSize = preference
	}
	source.total -= more
	source.lent = target
	loan.total = target
	s.reclaim(loan, loan.used-target)
	if target == 0 && loan.zeroSize != retainAtZero {
		source.loanStatus = loanCanceled
		s.finish(loan, cancelled, c.now)
	}
	return replyLoan(source)(c)
}
