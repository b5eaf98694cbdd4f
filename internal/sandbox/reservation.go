package sandbox

import (
	"maps"
	"reflect"
	"slices"
	"time"
)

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

type reservation struct {
	facts
	// Until the sandbox has had staleUntil listings, they show stale, or nothing if that is nil.
	stale      *facts
	staleUntil int
}

// facts is all that a listing shows of a reservation.
type facts struct {
	id, owner, region                      string
	zone                                   zone
	instanceType, platform, tenancy, match string
	placementGroup                         string
	ebsOptimized, ephemeralStorage         bool
	state                                  string
	total, used                            int
	created, start, end, ended             time.Time
	// Each account sees only its own tags.
	tags map[string]map[string]string

	// wanted is the size of a request or a block, whose total is 0 until it starts.
	wanted        int
	commitment    time.Duration
	commitmentEnd time.Time
	originalStart time.Time
	adjustment    string
	adjustTo      *quote

	isBlock     bool
	ultraServer string
	// interconnect is empty while it is healthy, and broken counts instances that fail their status checks.
	interconnect string
	broken       int
	// seen is whether a listing has shown it in its first state.
	seen bool

	lender, loanID, loanStatus string
	lent                       int
}

func (f *facts) live() bool {
	return !slices.Contains([]string{unsupported, failed, paymentFailed, expired, cancelled}, f.state)
}

func (f *facts) free() int { return f.total - f.used }

func (f *facts) inCommitment(now time.Time) bool { return f.commitmentEnd.After(now) }

// blockID is empty but for an UltraServer.
func (f *facts) blockID() string {
	if f.ultraServer == "" {
		return ""
	}
	return "cb" + f.id[2:]
}

func (f *facts) arn() string {
	return "arn:aws:ec2:" + f.region + ":" + f.owner + ":capacity-reservation/" + f.id
}

func (f facts) clone() *facts {
	f.tags = maps.Clone(f.tags)
	for account, tags := range f.tags {
		f.tags[account] = maps.Clone(tags)
	}
	return &f
}

func (s *Sandbox) add(c *call, f facts, tags map[string]string) *reservation {
	f.id, f.owner, f.region, f.created, f.seen = s.newID("cr"), c.Account, c.Region, c.now, false
	f.tags = map[string]map[string]string{c.Account: tags}
	r := &reservation{facts: f}
	s.reservations = append(s.reservations, r)
	return r
}

func (s *Sandbox) byID(id string) *reservation {
	for _, r := range s.reservations {
		if r.id == id || id != "" && id[0] == 'a' && r.arn() == id {
			return r
		}
	}
	return nil
}

func notFound(id string) error {
	return invalid("InvalidCapacityReservationId.NotFound", "The capacity reservation ID '%s' was not found", id)
}

func (s *Sandbox) visible(c *call, r *reservation) bool {
	listedFor := time.Duration(s.behavior.ListEndedDays) * day
	switch r.state {
	case failed:
		listedFor = time.Hour
	case unsupported:
		listedFor = 30 * day
	}
	gone := !r.live() && listedFor > 0 && c.now.Sub(r.ended) > listedFor
	return r.region == c.Region && !gone && (r.owner == c.Account || s.sharedWith(r, c.Account))
}

// find returns the reservation that a parameter names, if the caller can see it.
func (s *Sandbox) find(c *call, parameter string) (*reservation, error) {
	id := c.required(parameter)
	if c.malformed != nil {
		return nil, c.malformed
	}
	if r := s.byID(id); r != nil && s.visible(c, r) {
		return r, nil
	}
	return nil, notFound(id)
}

func (s *Sandbox) findOwn(c *call, parameter string) (*reservation, error) {
	r, err := s.find(c, parameter)
	if err == nil && r.owner != c.Account {
		return nil, s.refuse("Only the owner of %s can do that.", r.id)
	}
	return r, err
}

// lagBehind notes how things stand. The function that it returns hides what has changed since, for a few listings.
func (s *Sandbox) lagBehind() func() {
	if s.behavior.LagReads == 0 {
		return func() {}
	}
	before := make([]*facts, len(s.reservations))
	for i, r := range s.reservations {
		before[i] = r.clone()
	}
	return func() {
		for i, r := range s.reservations {
			var was *facts
			if i < len(before) {
				was = before[i]
				was.seen = r.seen
			}
			if was != nil && reflect.DeepEqual(*was, r.facts) {
				continue
			}
			if s.reads >= r.staleUntil {
				r.stale = was
			}
			r.staleUntil = s.reads + s.random.IntN(s.behavior.LagReads+1)
		}
	}
}
