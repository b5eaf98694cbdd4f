package sandbox

import (
	"cmp"
	"slices"
	"time"
)

// How an Auto Scaling group gets to its desired capacity.

const (
	// maxGroupSize keeps a slip of the finger from filling the sandbox's memory.
	maxGroupSize = 5000
	// failureInterval is how often a group that stays short writes that down. It tries far more often.
	failureInterval = time.Minute
)

// nextScalingMoment is the first time, up to now, at which a schedule runs or a reservation changes by itself.
func (s *Sandbox) nextScalingMoment(now time.Time) time.Time {
	next := now
	consider := func(at time.Time) {
		if at.After(s.scaledAt) && at.Before(next) {
			next = at
		}
	}
	for _, g := range s.scalingGroups {
		consider(s.nextDeadline)
		for _, schedule := range g.records[scheduleRecords] {
			consider(schedule.due)
		}
	}
	return next
}

// scaleAll runs around every call, so a group takes capacity as soon as there is some.
func (s *Sandbox) scaleAll(now time.Time) {
	s.scaledAt = now
	if len(s.scalingGroups) == 0 {
		return
	}
	// Every group shrinks before any grows, so that one can take the slots that another leaves.
	for _, g := range s.scalingGroups {
		g.runSchedules(now)
		s.scaleIn(g.caller(now), g)
	}
	for _, g := range s.scalingGroups {
		s.scaleOut(g.caller(now), g)
	}
}

// caller stands for the group's own calls to EC2.
func (g *scalingGroup) caller(now time.Time) *call {
	return &call{Call: Call{Account: g.owner, Region: g.region}, now: now}
}

func (g *scalingGroup) desired() int { return g.settings.number("DesiredCapacity") }

// capacity adds up the weights of the members that pass the test.
func (g *scalingGroup) capacity(counts func(*member) bool) int {
	total := 0
	for _, m := range g.members {
		if counts(m) {
			total += max(1, m.weight)
		}
	}
	return total
}

func (g *scalingGroup) size() int { return g.capacity(func(*member) bool { return true }) }

func (g *scalingGroup) sizeByZone() map[zone]int {
	sizes := map[zone]int{}
	for _, m := range g.members {
		sizes[m.zone] += max(1, m.weight)
	}
	return sizes
}

func (s *Sandbox) scaleIn(c *call, g *scalingGroup) {
	for _, m := range slices.Clone(g.members) {
		if m.terminated {
			s.dismiss(c, g, m, "an EC2 health check found it terminated")
		}
	}
	for g.size() > g.desired() && !g.suspends("Terminate") {
		m := g.nextToLeave()
		if m == nil {
			return
		}
		s.dismiss(c, g, m, "the group was above its desired capacity")
	}
}

// nextToLeave is the oldest member in the fullest zone, of those that the group can spare. It may be nil.
func (g *scalingGroup) nextToLeave() *member {
	surplus := g.size() - g.desired()
	spare := slices.DeleteFunc(slices.Clone(g.members), func(m *member) bool { return m.protected || m.weight > surplus })
	if len(spare) == 0 {
		return nil
	}
	if g.settings["TerminationPolicies.member.1"] == "NewestInstance" {
		slices.Reverse(spare)
	}
	sizes := g.sizeByZone()
	// A zone that the group no longer has is emptied first.
	for z := range sizes {
		if !slices.Contains(g.settings.values("AvailabilityZones.member"), z.name(g.region, g.owner)) {
			sizes[z] += maxTotal
		}
	}
	return slices.MaxFunc(spare, func(a, b *member) int { return cmp.Compare(sizes[a.zone], sizes[b.zone]) })
}

func (s *Sandbox) scaleOut(c *call, g *scalingGroup) {
	if g.size() >= g.desired() || g.suspends("Launch") {
		return
	}
	var failures []failedLaunch
	launched := true
	for launched && g.size() < g.desired() {
		var met []failedLaunch
		launched, met = s.launchMember(c, g)
		// A group that knows its reservations goes round a zone without trying it.
		if launched && g.seeksReservations() {
			continue
		}
		for _, failure := range met {
			if !slices.Contains(failures, failure) {
				failures = append(failures, failure)
			}
		}
	}
	if len(failures) == 0 || c.now.Before(g.failedAt.Add(failureInterval)) {
		return
	}
	g.failedAt = c.now
	for _, failure := range failures {
		s.logFailure(c, g, failure)
	}
}

// seeksReservations is whether the group itself prefers reservations, and does not just pass a template on to EC2.
func (g *scalingGroup) seeksReservations() bool {
	preference := groupAim(g.settings).preference
	return preference == reservationsFirst || preference == reservationsOnly
}
