package sandbox

import (
	"cmp"
	"slices"
)

// How instances take and lose the slots of reservations.

// running is a copy, so that instances can leave while it is walked.
func (r *reservation) running() []*instance { return slices.Clone(r.instances) }

func (s *Sandbox) enter(i *instance, r *reservation) {
	s.touch(r)
	r.used++
	r.instances = append(r.instances, i)
	i.in = r
	i.zone = r.zone
}

func (s *Sandbox) leave(i *instance) {
	r := i.in
	if r == nil {
		return
	}
	s.touch(r)
	r.used--
	r.instances = slices.DeleteFunc(r.instances, func(other *instance) bool { return other == i })
	i.in = nil
}

func (s *Sandbox) terminate(i *instance) {
	s.leave(i)
	i.terminated = true
	for _, volume := range i.volumes {
		s.removeObject(volume)
	}
	i.volumes = nil
}

// reclaim terminates instances of a block or a loan.
func (s *Sandbox) reclaim(r *reservation, count int) {
	if count <= 0 {
		return
	}
	s.record(Terminated, r, count, 0)
	for _, i := range r.running()[:count] {
		s.terminate(i)
	}
}

// displace puts instances out of a reservation. They run on, in another member of their group if one has room.
func (s *Sandbox) displace(r *reservation, count int) {
	if count <= 0 {
		return
	}
	s.record(Displaced, r, count, 0)
	for _, i := range r.running()[:count] {
		s.leave(i)
		s.rematch(i)
	}
}

// fits is whether a running instance could move into a reservation. None moves into a block or a loan.
func (i *instance) fits(r *reservation) bool {
	sameShape := r.pool() == i.pool() && r.platform == i.platform && cmp.Or(r.tenancy, "default") == i.tenancy
	return sameShape && i.market == "" && r.market() == "" && r.inPlacementGroup(i.placementGroup)
}

func (s *Sandbox) rematch(i *instance) {
	if i.group != nil {
		for _, member := range i.group.members {
			if i.fits(member) && member.launchable() && member.free() > 0 {
				s.enter(i, member)
				return
			}
		}
	}
	s.keepUnreserved(i)
}

// keepUnreserved remembers an instance that has no slot, if an open reservation could absorb it.
func (s *Sandbox) keepUnreserved(i *instance) {
	if i.open {
		s.unreserved[i.pool()] = append(s.unreserved[i.pool()], i)
	}
}

// absorbForGroup moves into a group's member the instances that target the group, and run outside any reservation.
func (s *Sandbox) absorbForGroup(g *group, r *reservation) {
	for _, i := range s.instances {
		waits := i.group == g && i.in == nil && !i.terminated
		if waits && i.fits(r) && r.launchable() && r.free() > 0 {
			s.enter(i, r)
		}
	}
}

// absorb fills a reservation with the matching instances that run outside any: its groups', and if it is open, others.
func (s *Sandbox) absorb(r *reservation) {
	for _, g := range s.groups {
		if slices.Contains(g.members, r) {
			s.absorbForGroup(g, r)
		}
	}
	if r.match != open || !r.launchable() {
		return
	}
	var left []*instance
	for _, i := range s.unreserved[r.pool()] {
		if i.terminated {
			continue
		}
		if r.free() > 0 && i.fits(r) && s.canUse(r, i.owner) {
			s.enter(i, r)
		} else {
			left = append(left, i)
		}
	}
	s.unreserved[r.pool()] = left
}

// launch starts an instance, in a reservation unless that is nil.
func (s *Sandbox) launch(account, region, instanceType string, z zone, in *reservation) *instance {
	i := &instance{
		id: s.newID("i"), owner: account, region: region, instanceType: instanceType, zone: z,
		platform: linux, tenancy: "default", launched: s.now(),
	}
	if in != nil {
		i.open = in.match == open
		i.platform, i.tenancy, i.market = in.platform, cmp.Or(in.tenancy, "default"), in.market()
		s.enter(i, in)
	}
	s.instances = append(s.instances, i)
	return i
}

// Occupy runs the owner's instances in a reservation, or stops them, until that many slots are used or it is full.
func (s *Sandbox) Occupy(id string, used int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.byID(id)
	for r.used < min(used, r.total) {
		s.launch(r.owner, r.region, r.instanceType, r.zone, r)
	}
	for _, i := range r.running()[min(used, r.used):] {
		s.terminate(i)
	}
	s.commit()
}
