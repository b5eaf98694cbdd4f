package sandbox

import (
	"cmp"
	"maps"
	"slices"
)

type instance struct {
	id, owner, region, instanceType, platform string
	zone                                      zone
	in                                        *reservation
	terminated                                bool
	// open is whether it takes any open reservation. Otherwise it asked for one reservation, for a group, or for none.
	open  bool
	group *group
}

func (i *instance) pool() pool { return pool{i.region, i.instanceType, i.zone} }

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

// over fills in what a launch leaves out from its template.
func (t target) over(template target) target {
	return target{
		instanceType: cmp.Or(t.instanceType, template.instanceType),
		reservation:  cmp.Or(t.reservation, template.reservation),
		group:        cmp.Or(t.group, template.group),
		preference:   cmp.Or(t.preference, template.preference),
	}
}

func (t target) open() bool { return t.reservation == "" && t.group == "" && t.preference != "none" }

// freeSlots gives each reservation that a launch can use, once for each of its free slots.
func (s *Sandbox) freeSlots(c *call, t target, z zone) []*reservation {
	g := s.findGroup(c, t.group)
	var slots []*reservation
	for _, r := range s.reservations {
		inGroup := g != nil && slices.Contains(g.members, r)
		matchesOpenly := t.open() && r.match == open
		aimed := r.id == t.reservation || inGroup || matchesOpenly
		inZone := z == 0 || z == r.zone
		if aimed && inZone && r.instanceType == t.instanceType && r.launchable() && s.visible(c, r) {
			slots = append(slots, slices.Repeat([]*reservation{r}, r.free())...)
		}
	}
	return slots
}

func (s *Sandbox) checkStarted(c *call, t target) error {
	r := s.byID(t.reservation)
	if r == nil || !r.isBlock || !s.visible(c, r) {
		return nil
	}
	if r.state == paymentPending || r.state == scheduled {
		return invalid("InvalidCapacityReservationState.PendingActivation", "The Capacity Block has not started.")
	}
	return nil
}

func runInstances(s *Sandbox, c *call) error {
	count := c.count("MinCount")
	if c.malformed != nil {
		return c.malformed
	}
	t := c.target("")
	templateID := c.form.Get("LaunchTemplate.LaunchTemplateId")
	templateName := c.form.Get("LaunchTemplate.LaunchTemplateName")
	template := s.findTemplate(c, templateID, templateName)
	if template != nil {
		t = t.over(template.target)
	}
	if err := s.checkStarted(c, t); err != nil {
		return err
	}
	z := c.zone(c.form.Get("Placement.AvailabilityZone"), "")
	slots := s.freeSlots(c, t, z)
	noFallback := t.reservation != "" || t.preference == "capacity-reservations-only"
	if len(slots) < count && noFallback {
		return invalid("ReservationCapacityExceeded",
			"The requested reservation does not have sufficient compatible and available capacity.")
	}

	var launched []instanceXML
	for n := range count {
		var in *reservation
		if n < len(slots) {
			in = slots[n]
		}
		i := s.launch(c.Account, c.Region, t.instanceType, max(1, z), in)
		i.open = t.open()
		i.group = s.findGroup(c, t.group)
		if in == nil {
			s.keepUnreserved(i)
		}
		launched = append(launched, i.render())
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
		x.Reservation = i.in.id
		if i.in.isBlock {
			x.Lifecycle = "capacity-block"
		}
	}
	return x
}

func (s *Sandbox) ownInstances(c *call) []*instance {
	ids := c.list("InstanceId")
	return slices.DeleteFunc(slices.Clone(s.instances), func(i *instance) bool {
		return i.owner != c.Account || i.region != c.Region || !allows(ids, i.id)
	})
}

func terminateInstances(s *Sandbox, c *call) error {
	c.required("InstanceId.1")
	if c.malformed != nil {
		return c.malformed
	}
	var ended []instanceXML
	for _, i := range s.ownInstances(c) {
		s.terminate(i)
		ended = append(ended, i.render())
	}
	return replyXML(c, instancesXML{ended})
}

func describeInstances(s *Sandbox, c *call) error {
	wanted := c.filters("instance-state-name", "instance-type")
	var listed []instancesXML
	for _, i := range s.ownInstances(c) {
		x := i.render()
		fields := map[string]string{"instance-state-name": x.State, "instance-type": x.InstanceType}
		if wanted.match(fields, nil) {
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
	for _, i := range r.instances {
		used[i.owner]++
	}
	var usages []usageXML
	for _, account := range slices.Sorted(maps.Keys(used)) {
		usages = append(usages, usageXML{account, used[account]})
	}
	usages, next, err := queryPage(s, c, usages)
	if err != nil {
		return err
	}
	shown := s.render(c, &r.facts)
	return replyXML(c, struct {
		ID        string     `xml:"capacityReservationId"`
		Type      string     `xml:"instanceType"`
		State     string     `xml:"state"`
		Total     int        `xml:"totalInstanceCount"`
		Available int        `xml:"availableInstanceCount"`
		Usages    []usageXML `xml:"instanceUsageSet>item"`
		Next      string     `xml:"nextToken,omitempty"`
	}{r.id, r.instanceType, r.state, shown.Total, shown.Available, usages, next})
}
