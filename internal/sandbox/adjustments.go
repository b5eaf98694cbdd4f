package sandbox

import "time"

// An adjustment is a change that AWS answers later: a postponement, or under OneModificationAtATime a new end.
const (
	adjustmentRequested = "requested"
	adjustmentApplied   = "applied"
	adjustmentRejected  = "rejected"
)

// endChange is a new end that is not applied yet. A zero end is unlimited.
type endChange struct {
	end, asked time.Time
	seen       bool
}

type adjustmentXML struct {
	Start         string `xml:"startDate,omitempty"`
	End           string `xml:"endDate,omitempty"`
	EndType       string `xml:"endDateType,omitempty"`
	Commitment    int    `xml:"commitmentDuration,omitempty"`
	CommitmentEnd string `xml:"commitmentEndDate,omitempty"`
}

// adjustmentDetails is nil unless an adjustment is waiting.
func (f *facts) adjustmentDetails() *adjustmentXML {
	switch {
	case f.postponement != nil:
		q := f.postponement
		return &adjustmentXML{
			Start:         stamp(q.newStart),
			Commitment:    int(q.newCommitment.Seconds()),
			CommitmentEnd: stamp(q.newCommitmentEnd()),
		}
	case f.endChange != nil:
		return &adjustmentXML{End: stamp(f.endChange.end), EndType: endType(f.endChange.end)}
	}
	return nil
}

func replyAdjusting(c *call, r *reservation) error {
	return replyXML(c, struct {
		Return  bool           `xml:"return"`
		Status  string         `xml:"adjustmentStatus"`
		Details *adjustmentXML `xml:"adjustmentDetails"`
	}{true, r.adjustment, r.adjustmentDetails()})
}

func (s *Sandbox) checkNotAdjusting(r *reservation) error {
	if r.adjustment == adjustmentRequested && s.otherwise(OneModificationAtATime) {
		return s.refuse("%s has a modification under way.", r.id)
	}
	return nil
}

// settleAdjustment answers an adjustment once a listing has shown it, or after five minutes.
func (s *Sandbox) settleAdjustment(r *reservation, now time.Time) {
	switch {
	case r.postponement != nil:
		if r.seen || due(r.postponement.created.Add(pendingTime), now) {
			s.settlePostponement(r)
		}
	case r.endChange != nil:
		if r.endChange.seen || due(r.endChange.asked.Add(pendingTime), now) {
			s.touch(r)
			r.end = r.endChange.end
			r.closeAdjustment(adjustmentApplied)
		}
	}
}

func (s *Sandbox) settlePostponement(r *reservation) {
	s.touch(r)
	if s.behavior.RejectDateChanges {
		r.closeAdjustment(adjustmentRejected)
		return
	}
	q := r.postponement
	added := q.newCommitment - r.commitment
	if added > 0 {
		s.record(Commitment, r, r.wanted, added.Hours())
	}
	r.start = q.newStart
	r.commitment = q.newCommitment
	r.commitmentEnd = q.newCommitmentEnd()
	r.closeAdjustment(adjustmentApplied)
}

func (f *facts) closeAdjustment(status string) {
	f.adjustment = status
	f.postponement = nil
	f.endChange = nil
}
