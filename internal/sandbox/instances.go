package sandbox

import (
	"cmp"
	"maps"
	"slices"
)

type instance struct {
	id, owner, region, instanceType string
	zone                            zone
	in                              *reservation
	terminated                      bool
}

func (s *Sandbox) running(r *reservation) []*instance {
	return slices.DeleteFunc(slices.Clone(s.instances), func(i *instance) bool { return i.in != r })
}

func (s *Sandbox) leave(i *instance) {
	if i.in != nil {
		s.touch(i.in)
		i.in.used--
		i.in = nil
	}
}

// evict puts instances out of a reservation.
func (s *Sandbox) evict(r *reservation, count int, terminate bool) {
	if count <= 0 {
		return
	}
	s.record(map[bool]Event{false: Displaced, true: Terminated}[terminate], r, count, 0)
	for _, i := range s.running(r)[:count] {
		s.leave(i)
		i.terminated = terminate
	}
}

func (s *Sandbox) launch(account, region, instanceType string, z zone, in *reservation) *instance {
	i := &instance{id: s.newID("i"), owner: account, region: region, instanceType: instanceType, zone: z, in: in}
	if in != nil {
		s.touch(in)
		in.used++
		i.zone = in.zone
	}
	s.instances = append(s.instances, i)
	return i
}

// Occupy runs the owner's instances in a reservation, or stops them, until that many slots are used or it is full.
func (s *Sandbox) Occupy(id string, used int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.commit()
	r := s.byID(id)
	for r.used < min(used, r.total) {
		s.launch(r.owner, r.region, r.instanceType, r.zone, r)
	}
	for _, i := range s.running(r)[min(used, r.used):] {
		s.leave(i)
		i.terminated = true
	}
}

// target is where a launch asks to go.
type target struct{ instanceType, reservation, group, preference string }

func (c *call) target(prefix string) target {
	specification := prefix + "CapacityReservationSpecification."
	return target{
		instanceType: c.form.Get(prefix + "InstanceType"),
		reservation:  c.form.Get(specification + "CapacityReservationTarget.CapacityReservationId"),
		group:        c.form.Get(specification + "CapacityReservationTarget.CapacityReservationResourceGroupArn"),
		preference:   c.form.Get(specification + "CapacityReservationPreference"),
	}
}

func runInstances(s *Sandbox, c *call) error {
	count, t := c.count("MinCount"), c.target("")
	if c.malformed != nil {
		return c.malformed
	}
	if template := s.findTemplate(c, c.form.Get("LaunchTemplate.LaunchTemplateId"), c.form.Get("LaunchTemplate.LaunchTemplateName")); template != nil {
		t = target{cmp.Or(t.instanceType, template.instanceType), cmp.Or(t.reservation, template.reservation), cmp.Or(t.group, template.group), cmp.Or(t.preference, template.preference)}
	}
	z := c.zone(c.form.Get("Placement.AvailabilityZone"), "")
	var slots []*reservation
	g := s.findGroup(c, t.group)
	for _, r := range s.reservations {
		aimed := r.id == t.reservation || g != nil && slices.Contains(g.members, r) || t.reservation+t.group == "" && t.preference != "none" && r.match == "open"
		if aimed && r.state == active && s.visible(c, r) && r.instanceType == t.instanceType && (z == 0 || z == r.zone) {
			slots = append(slots, slices.Repeat([]*reservation{r}, r.free())...)
		}
	}
	if len(slots) < count && (t.reservation != "" || t.preference == "capacity-reservations-only") {
		return invalid("ReservationCapacityExceeded", "The requested reservation does not have sufficient compatible and available capacity.")
	}
	var launched []instanceXML
	for _, in := range append(slots, make([]*reservation, count)...)[:count] {
		launched = append(launched, s.launch(c.Account, c.Region, t.instanceType, max(1, z), in).render())
	}
	return replyXML(c, instancesXML{launched})
}

type instanceXML struct {
	ID           string `xml:"instanceId"`
	InstanceType string `xml:"instanceType"`
	Zone         string `xml:"placement>availabilityZone"`
	State        string `xml:"instanceState>name"`
	Reservation  string `xml:"capacityReservationId,omitempty"`
	Lifecycle    string `xml:"instanceLifecycle,omitempty"`
}

type instancesXML struct {
	Instances []instanceXML `xml:"instancesSet>item"`
}

func (i *instance) render() instanceXML {
	x := instanceXML{ID: i.id, InstanceType: i.instanceType, Zone: i.zone.name(i.region, i.owner), State: "running"}
	if i.terminated {
		x.State = "terminated"
	}
	if i.in != nil {
		if x.Reservation = i.in.id; i.in.isBlock {
			x.Lifecycle = "capacity-block"
		}
	}
	return x
}

func (s *Sandbox) ownInstances(c *call) []*instance {
	ids := c.list("InstanceId")
	return slices.DeleteFunc(slices.Clone(s.instances), func(i *instance) bool {
		return i.owner != c.Account || i.region != c.Region || len(ids) > 0 && !slices.Contains(ids, i.id)
	})
}

func terminateInstances(s *Sandbox, c *call) error {
	if c.required("InstanceId.1"); c.malformed != nil {
		return c.malformed
	}
	var ended []instanceXML
	for _, i := range s.ownInstances(c) {
		s.leave(i)
		i.terminated, ended = true, append(ended, i.render())
	}
	return replyXML(c, instancesXML{ended})
}

func describeInstances(s *Sandbox, c *call) error {
	wanted := c.filters("instance-state-name", "instance-type")
	var listed []instancesXML
	for _, i := range s.ownInstances(c) {
		if x := i.render(); wanted.match(map[string]string{"instance-state-name": x.State, "instance-type": x.InstanceType}, nil) {
			listed = append(listed, instancesXML{[]instanceXML{x}})
		}
	}
	listed, next, err := queryPage(s, c, listed)
	if err != nil {
		return err
	}
	return replyXML(c, struct {
		Launches []instancesXML `xml:"reservationSet>item"`
		Next     string         `xml:"nextToken,omitempty"`
	}{listed, next})
}

func getUsage(s *Sandbox, c *call) error {
	r, err := s.findOwn(c, "CapacityReservationId")
	if err != nil {
		return err
	}
	type usageXML struct {
		Account string `xml:"accountId"`
		Used    int    `xml:"usedInstanceCount"`
	}
	used := map[string]int{}
	for _, i := range s.running(r) {
		used[i.owner]++
	}
	var usages []usageXML
	for _, account := range slices.Sorted(maps.Keys(used)) {
		usages = append(usages, usageXML{account, used[account]})
	}
	return replyXML(c, struct {
		ID        string     `xml:"capacityReservationId"`
		State     string     `xml:"state"`
		Total     int        `xml:"totalInstanceCount"`
		Available int        `xml:"availableInstanceCount"`
		Usages    []usageXML `xml:"instanceUsageSet>item"`
	}{r.id, r.state, r.total, r.free(), usages})
}
