package sandbox

import (
	"cmp"
	"slices"
)

// Where and how an Auto Scaling group launches its next instance.

// launchSite is a zone of a group, with one of its subnets there. The subnet is empty if the group has none.
type launchSite struct {
	zone     zone
	subnetID string
}

// sites returns the group's sites, those in the emptiest zone first.
func (s *Sandbox) sites(c *call, g *scalingGroup) []launchSite {
	var sites []launchSite
	for _, name := range g.settings.values("AvailabilityZones.member") {
		next := launchSite{zone: c.zone(name, "")}
		for _, id := range subnetIDsOf(g.settings) {
			// A subnet that has been deleted stays a site, so that the launch fails.
			subnet, err := s.findObject(c, subnetKind, id)
			if err == nil && c.zoneOf(subnet) == next.zone {
				next.subnetID = id
				break
			}
			if err != nil {
				next.subnetID = id
			}
		}
		sites = append(sites, next)
	}
	sizes := g.sizeByZone()
	slices.SortStableFunc(sites, func(a, b launchSite) int { return cmp.Compare(sizes[a.zone], sizes[b.zone]) })
	if g.settings[strategySetting] == "balanced-only" {
		least := sizes[sites[0].zone]
		return slices.DeleteFunc(sites, func(at launchSite) bool { return sizes[at.zone] > least })
	}
	return sites
}

// attempt is one way to launch a member.
type attempt struct {
	launchSite
	// override is an item of the mixed instances policy's, or nil.
	override params
	// reservedOnly passes over On-Demand capacity, which a later attempt takes.
	reservedOnly bool
}

// attempts lists the ways in order. Balance comes before reservations, unless the group's strategy says otherwise.
func (s *Sandbox) attempts(c *call, g *scalingGroup) []attempt {
	overrides := g.settings.items(overridesSetting)
	if len(overrides) == 0 {
		overrides = []params{nil}
	}
	var attempts []attempt
	add := func(at launchSite, reservedOnly bool) {
		for _, override := range overrides {
			attempts = append(attempts, attempt{at, override, reservedOnly})
		}
	}
	sites := s.sites(c, g)
	if g.settings[strategySetting] == "reservations-then-balanced" {
		for _, at := range sites {
			add(at, true)
		}
	}
	for _, at := range sites {
		if groupAim(g.settings).preference == reservationsFirst {
			add(at, true)
		}
		add(at, false)
	}
	return attempts
}

// launchMember launches one instance if it can. It also returns the failures in zones that it had to give up.
func (s *Sandbox) launchMember(c *call, g *scalingGroup) (launched bool, failures []failedLaunch) {
	for _, try := range s.attempts(c, g) {
		err := s.tryLaunch(c, g, try)
		if err == nil {
			return true, slices.DeleteFunc(failures, func(f failedLaunch) bool { return f.launchSite == try.launchSite })
		}
		if !try.reservedOnly {
			failures = append(failures, failedLaunch{try.launchSite, asAPIError(err).message})
		}
	}
	return false, failures
}

func (s *Sandbox) tryLaunch(c *call, g *scalingGroup, try attempt) error {
	l, err := s.readLaunch(c, g.request(try))
	if err != nil {
		return err
	}
	l.aim = groupAim(g.settings).over(l.aim)
	if try.reservedOnly && l.preference != noReservation {
		l.preference = reservationsOnly
	}
	for key, tag := range g.tags {
		if tag.propagates {
			l.tags[key] = tag.value
		}
	}
	l.tags["aws:autoscaling:groupName"] = g.name
	places, err := s.land(c, l, 1, 1)
	if err != nil {
		return err
	}
	m := &member{
		instance: s.start(c, l, places[0]), scalingGroup: g.name, weight: try.override.number("WeightedCapacity"),
		protected: g.settings["NewInstancesProtectedFromScaleIn"] == "true",
	}
	g.members = append(g.members, m)
	s.logActivity(c, g, activity{
		description: "Launching a new EC2 instance: " + m.id, cause: belowDesired, details: try.details(c),
	})
	return nil
}

// request is the RunInstances that an attempt amounts to.
func (g *scalingGroup) request(try attempt) params {
	request := try.override.only("InstanceType", "ImageId")
	template := g.settings.under("LaunchTemplate").over(g.settings.under(mixedTemplate))
	if try.override.has("LaunchTemplateSpecification") {
		template = try.override.under("LaunchTemplateSpecification")
	}
	request.put("LaunchTemplate", template)
	request["Placement.AvailabilityZone"] = try.zone.name(g.region, g.owner)
	if try.subnetID != "" {
		request["SubnetId"] = try.subnetID
	}
	if name := g.settings["PlacementGroup"]; name != "" {
		request["Placement.GroupName"], request["Placement.GroupId"] = name, ""
	}
	if g.nextIsSpot() {
		request["InstanceMarketOptions.MarketType"] = spotMarket
	}
	return request
}

// nextIsSpot follows a mixed instances policy, which rounds in favour of On-Demand.
func (g *scalingGroup) nextIsSpot() bool {
	distribution := g.settings.under(distributionSetting)
	if len(distribution) == 0 {
		return false
	}
	base := distribution.number("OnDemandBaseCapacity")
	aboveBase := max(0, g.desired()-base)
	onDemand := base + (aboveBase*distribution.number("OnDemandPercentageAboveBaseCapacity")+99)/100
	return g.capacity(func(m *member) bool { return m.market != spotMarket }) >= onDemand
}

// over lays a group's own aim over its template's.
func (a aim) over(template aim) aim {
	if a.preference == noReservation {
		return a
	}
	if !a.hasTarget() {
		a.reservationIDs, a.groupARNs = template.reservationIDs, template.groupARNs
	}
	if a.preference == "default" {
		a.preference = template.preference
	}
	return a
}
