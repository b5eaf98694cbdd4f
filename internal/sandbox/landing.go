package sandbox

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
)

// Where a launch lands: the one set of rules for RunInstances and for Auto Scaling.

// market is the market type that a launch into the reservation must have.
func (f *facts) market() string {
	switch {
	case f.isBlock:
		return blockMarket
	case f.isLoan():
		return loanMarket
	}
	return ""
}

// inPlacementGroup is whether the reservation takes instances of that placement group, which may be nil.
func (f *facts) inPlacementGroup(g *object) bool {
	return f.placementGroup == "" || g != nil && g.fields["GroupArn"] == f.placementGroup
}

// obstacle says what keeps a launch out of a reservation. It is empty if nothing does.
func (l *launch) obstacle(c *call, r *reservation) string {
	differs := func(what, reserved, asked string) string {
		return fmt.Sprintf("has the %s %s, and the launch has %s", what, cmp.Or(reserved, "none"), cmp.Or(asked, "none"))
	}
	switch {
	case r.instanceType != l.instanceType:
		return differs("instance type", r.instanceType, l.instanceType)
	case l.zone != 0 && r.zone != l.zone:
		return differs("zone", r.zone.name(c.Region, c.Account), l.zone.name(c.Region, c.Account))
	case l.platform != "" && r.platform != l.platform:
		return differs("platform", r.platform, l.platform) + " (the sandbox's image_platforms sets an image's)"
	case cmp.Or(r.tenancy, "default") != l.tenancy:
		return differs("tenancy", r.tenancy, l.tenancy)
	case r.market() != l.market:
		return differs("market type", r.market(), l.market)
	case !r.inPlacementGroup(l.placementGroup):
		return "is in the placement group " + r.placementGroup + ", and the launch is not"
	case !r.launchable():
		return "is " + r.state
	case r.isBlock && due(r.clearing(), c.now):
		return "is about to end"
	case r.free() == 0:
		return "is full"
	}
	return ""
}

// aimedAt returns the reservations that a launch asks for and its account can use.
func (s *Sandbox) aimedAt(c *call, l *launch) []*reservation {
	var aimed []*reservation
	for _, id := range l.reservationIDs {
		if r := s.index.byID[id]; r != nil {
			aimed = append(aimed, r)
		}
	}
	for _, arn := range l.groupARNs {
		if g := s.findGroup(c, arn); g != nil {
			aimed = append(aimed, g.members...)
		}
	}
	if l.takesOpen() {
		for _, r := range s.reservations {
			if r.match == open && r.instanceType == l.instanceType {
				aimed = append(aimed, r)
			}
		}
	}
	return slices.DeleteFunc(oldestFirst(aimed), func(r *reservation) bool { return !s.visible(c, r) })
}

// mayRunOutside is whether a launch runs on when no reservation takes it.
func (l *launch) mayRunOutside() bool {
	switch {
	case l.market == blockMarket || l.market == loanMarket || l.preference == reservationsOnly:
		return false
	case l.market == spotMarket || l.preference == reservationsFirst:
		return true
	}
	return len(l.reservationIDs) == 0
}

// land finds places for as many instances as it can, up to the most. A place is a reservation, or nil for none.
// With fewer places than the least, it says why.
func (s *Sandbox) land(c *call, l *launch, least, most int) ([]*reservation, error) {
	aimed := s.aimedAt(c, l)
	var places []*reservation
	for _, r := range aimed {
		if l.obstacle(c, r) == "" {
			places = append(places, slices.Repeat([]*reservation{r}, min(r.free(), most-len(places)))...)
		}
	}
	if !l.mayRunOutside() {
		if len(places) < least {
			return nil, l.refusal(c, aimed)
		}
		return places, nil
	}

	outside := pool{c.Region, l.instanceType, max(1, l.zone)}
	if l.zone == 0 {
		outside = s.roomiest(outside)
	}
	places = append(places, make([]*reservation, min(s.roomOutside(outside), most-len(places)))...)
	if len(places) < least {
		return nil, &apiError{http.StatusInternalServerError, "InsufficientInstanceCapacity", fmt.Sprintf(
			"We currently do not have sufficient %s capacity in the Availability Zone you requested (%s).",
			l.instanceType, outside.zone.name(c.Region, c.Account))}
	}
	l.zone = outside.zone
	return places, nil
}

// roomOutside is how many more instances a pool can run outside reservations.
func (s *Sandbox) roomOutside(p pool) int {
	room, limited := s.capacityOf(p)
	if !limited {
		return maxTotal
	}
	room -= s.index.held[p]
	for _, i := range s.instances {
		if !i.terminated && i.in == nil && i.pool() == p {
			room--
		}
	}
	return max(0, room)
}

// roomiest returns the same type's pool in the first zone that has most room.
func (s *Sandbox) roomiest(best pool) pool {
	for p := best; p.zone <= zonesPerRegion; p.zone++ {
		if s.roomOutside(p) > s.roomOutside(best) {
			best = p
		}
	}
	return best
}

// refusal has AWS's code and first sentence, and then says more than AWS does.
func (l *launch) refusal(c *call, aimed []*reservation) error {
	const mostReasons = 3
	message := "The requested reservation does not have sufficient compatible and available capacity."
	if len(aimed) == 0 {
		message += " The launch targets no reservation that this account can use."
	}
	for _, r := range aimed {
		waits := r.isBlock && (r.state == paymentPending || r.state == scheduled)
		if waits && slices.Contains(l.reservationIDs, r.id) {
			return invalid("InvalidCapacityReservationState.PendingActivation", "The Capacity Block has not started.")
		}
	}
	// Of a group's members, those of the launch's own type and zone say most.
	near := slices.DeleteFunc(slices.Clone(aimed), func(r *reservation) bool {
		return r.pool() != pool{c.Region, l.instanceType, l.zone}
	})
	if len(near) > 0 {
		aimed = near
	}
	for _, r := range aimed[:min(len(aimed), mostReasons)] {
		reason := cmp.Or(l.obstacle(c, r), fmt.Sprintf("has only %d free", r.free()))
		message += fmt.Sprintf(" %s %s.", r.id, reason)
	}
	return invalid("ReservationCapacityExceeded", "%s", message)
}
