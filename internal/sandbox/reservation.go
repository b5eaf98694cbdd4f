package sandbox

import (
	"maps"
	"slices"
	"strings"
	"time"
)

// The states of a reservation.
const (
	pending        = "pending"
	assessing      = "assessing"
	scheduled      = "scheduled"
	delayed        = "delayed"
	paymentPending = "payment-pending"
	active         = "active"
	cancelling     = "cancelling"
	unsupported    = "unsupported"
	failed         = "failed"
	paymentFailed  = "payment-failed"
	expired        = "expired"
	cancelled      = "cancelled"
)

// The values of InstanceMatchCriteria.
const (
	open     = "open"
	targeted = "targeted"
)

const (
	// maxCount is the most instances that one call can buy, add or move.
	maxCount = 1000
	// maxTotal bounds counts for which AWS gives no limit.
	maxTotal = 1 << 20
)

type reservation struct {
	facts
	instances []*instance
	billing   *billingRequest

	// Until the sandbox has had staleUntil listings, they show stale, or nothing if that is nil.
	stale      *facts
	staleUntil int
	// seen is whether a listing has shown it since it was made or postponed.
	seen bool

	// before is how it stood when it was touched. It is nil for a new one, and when listings do not lag.
	before  *facts
	touched bool
	counted footprint
}

// facts is all that a listing shows of a reservation.
type facts struct {
	id, owner, region                      string
	zone                                   zone
	instanceType, platform, tenancy, match string
	placementGroup, outpost                string
	ebsOptimized, ephemeralStorage         bool
	state                                  string
	total, used                            int
	created, start, end, ended             time.Time
	// Each account sees only its own tags.
	tags map[string]map[string]string

	// idleBilledTo is the consumer that has accepted the bill for idle slots.
	idleBilledTo string

	// wanted is the size of a request or a block, whose total is 0 until it starts.
	wanted        int
	commitment    time.Duration
	commitmentEnd time.Time
	originalStart time.Time
	adjustment    string
	postponement  *quote
	endChange     *endChange

	isBlock     bool
	ultraServer string
	// interconnect is empty while it is healthy, and broken counts instances that fail their status checks.
	interconnect string
	broken       int

	// A loan names its source, and has a ZeroSizePreference.
	lender, zeroSize string
	// A source describes its latest loan.
	loanID, loanStatus, loanZeroSize string
	lent                             int
}

func (f *facts) live() bool {
	return !slices.Contains([]string{unsupported, failed, paymentFailed, expired, cancelled}, f.state)
}

func (f *facts) free() int { return f.total - f.used }

func (f *facts) pool() pool { return pool{f.region, f.instanceType, f.zone} }

// launchable includes pending, in which launches already work.
func (f *facts) launchable() bool { return f.state == active || f.state == pending }

func (f *facts) futureDated() bool { return f.commitment > 0 }

func (f *facts) endsBefore(at time.Time) bool { return !f.end.IsZero() && f.end.Before(at) }

func (f *facts) inCommitment(now time.Time) bool { return f.commitmentEnd.After(now) }

// blockID is empty but for an UltraServer.
func (f *facts) blockID() string {
	if f.ultraServer == "" {
		return ""
	}
	return "cb" + f.id[2:]
}

func (f *facts) arn() string {
	return arnOf("ec2", f.region, f.owner, "capacity-reservation/"+f.id)
}

func (f facts) clone() *facts {
	f.tags = maps.Clone(f.tags)
	for account, tags := range f.tags {
		f.tags[account] = maps.Clone(tags)
	}
	return &f
}

// add makes a reservation in the caller's account and region.
func (s *Sandbox) add(c *call, f facts, tags map[string]string) *reservation {
	f.id = s.newID("cr")
	f.owner = c.Account
	f.region = c.Region
	f.created = c.now
	f.tags = map[string]map[string]string{c.Account: tags}

	r := &reservation{facts: f, touched: true}
	s.reservations = append(s.reservations, r)
	s.touched = append(s.touched, r)
	s.index.byID[r.id] = r
	if r.isBlock {
		s.blocks = append(s.blocks, r)
	}
	return r
}

func notFound(id string) error {
	if !strings.HasPrefix(id, "cr-") {
		return invalid("InvalidCapacityReservationId.Malformed", "The capacity reservation ID '%s' is malformed", id)
	}
	return invalid("InvalidCapacityReservationId.NotFound", "The capacity reservation ID '%s' was not found", id)
}

// visible is whether the caller owns a reservation or has it shared, and it has not dropped out of the listings.
func (s *Sandbox) visible(c *call, r *reservation) bool {
	listedFor := time.Duration(s.behavior.ListEndedDays) * day
	switch r.state {
	case failed:
		listedFor = time.Hour
	case unsupported:
		listedFor = 30 * day
	}
	gone := !r.live() && listedFor > 0 && c.now.Sub(r.ended) > listedFor
	if gone || r.region != c.Region {
		return false
	}
	return s.canUse(r, c.Account)
}

// find returns the reservation that a parameter names, if the caller can see it.
func (s *Sandbox) find(c *call, parameter string) (*reservation, error) {
	id := c.required(parameter)
	if c.malformed != nil {
		return nil, c.malformed
	}
	return s.findID(c, id)
}

func (s *Sandbox) findID(c *call, id string) (*reservation, error) {
	r := s.index.byID[id]
	if r == nil || !s.visible(c, r) {
		return nil, notFound(id)
	}
	return r, nil
}

// findOwn is find for a call that only the owner may make, and that may change the reservation.
func (s *Sandbox) findOwn(c *call, parameter string) (*reservation, error) {
	r, err := s.find(c, parameter)
	if err != nil {
		return nil, err
	}
	if r.owner != c.Account {
		return nil, s.refuse("Only the owner of %s can do that.", r.id)
	}
	s.touch(r)
	return r, nil
}
