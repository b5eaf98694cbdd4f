package sandbox

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// The preferences of a launch or an Auto Scaling group, besides open.
const (
	noReservation     = "none"
	reservationsOnly  = "capacity-reservations-only"
	reservationsFirst = "capacity-reservations-first"
)

// The market types. On-Demand has none.
const (
	spotMarket  = "spot"
	blockMarket = "capacity-block"
	loanMarket  = "interruptible-capacity-reservation"
)

// launch is what RunInstances or an Auto Scaling group asks of EC2.
type launch struct {
	// data is the request, laid over its template.
	data params
	aim
	instanceType, tenancy, market string
	// platform is empty for a launch with no image, which fits any reservation's.
	platform string
	// zone is 0 if EC2 may choose.
	zone                   zone
	subnet, placementGroup *object
	securityGroups         []*object
	tags                   map[string]string
}

// aim is which reservations a launch asks for.
type aim struct {
	reservationIDs, groupARNs []string
	preference                string
}

func (a aim) hasTarget() bool { return len(a.reservationIDs)+len(a.groupARNs) > 0 }

// takesOpen is whether any open reservation will do.
func (a aim) takesOpen() bool { return !a.hasTarget() && a.preference != noReservation }

func aimOf(data params) aim {
	specification := data.under("CapacityReservationSpecification")
	return aim{
		reservationIDs: strings.Fields(specification["CapacityReservationTarget.CapacityReservationId"]),
		groupARNs:      strings.Fields(specification["CapacityReservationTarget.CapacityReservationResourceGroupArn"]),
		preference:     specification["CapacityReservationPreference"],
	}
}

// readLaunch takes the parameters of a RunInstances, and looks up all that they name.
func (s *Sandbox) readLaunch(c *call, request params) (*launch, error) {
	l := &launch{data: request, tags: map[string]string{}}
	if request.has("LaunchTemplate") {
		version, err := s.specifiedVersion(c, request.under("LaunchTemplate"))
		if err != nil {
			return nil, err
		}
		l.data = overTemplate(request, version)
		l.tags = version.fields.under("LaunchTemplateData").tagsFor("instance")
		l.tags["aws:ec2launchtemplate:id"] = version.parent
		l.tags["aws:ec2launchtemplate:version"] = version.fields["VersionNumber"]
	}
	maps.Copy(l.tags, request.tagsFor("instance"))
	l.aim = aimOf(l.data)
	l.instanceType = cmp.Or(l.data["InstanceType"], "m1.small")
	l.market = l.data["InstanceMarketOptions.MarketType"]
	if image := l.data["ImageId"]; image != "" {
		l.data["ImageId"] = resolveImage(image)
		l.platform = s.platformOf(l.data["ImageId"])
	}
	switch {
	case l.data.has("InstanceRequirements") && l.data["InstanceType"] == "":
		return nil, invalid("Unsupported", "The sandbox does not choose a type by its requirements. Name the type.")
	case vcpus(l.instanceType) == 0:
		return nil, badValue("Invalid value '%s' for InstanceType.", l.instanceType)
	case !slices.Contains([]string{"", spotMarket, blockMarket, loanMarket}, l.market):
		return nil, badValue("Invalid value '%s' for MarketType.", l.market)
	}
	if err := s.readPlacement(c, l); err != nil {
		return nil, err
	}
	return l, s.readSecurityGroups(c, l)
}

func (s *Sandbox) readPlacement(c *call, l *launch) (err error) {
	placement := l.data.under("Placement")
	l.tenancy = cmp.Or(placement["Tenancy"], "default")
	l.zone, err = c.askedZone(placement)
	if err != nil {
		return err
	}
	if err := s.readSubnet(c, l); err != nil {
		return err
	}
	if placement["GroupName"]+placement["GroupId"] == "" {
		return nil
	}
	l.placementGroup, err = s.selected(c, placementGroupKind, placement)
	if err != nil {
		return err
	}
	tied := s.clusterZone(l.placementGroup)
	l.zone = cmp.Or(l.zone, tied)
	if tied != 0 && tied != l.zone {
		return badValue("The cluster placement group '%s' is in %s, and cannot span zones.",
			l.placementGroup.fields["GroupName"], tied.name(c.Region, c.Account))
	}
	return nil
}

func (s *Sandbox) readSubnet(c *call, l *launch) (err error) {
	id := cmp.Or(l.data["SubnetId"], l.data["NetworkInterface.1.SubnetId"])
	if id == "" {
		return nil
	}
	l.subnet, err = s.findObject(c, subnetKind, id)
	if err != nil {
		return err
	}
	if l.zone != 0 && l.zone != c.zoneOf(l.subnet) {
		return badValue("The subnet '%s' is in %s, not in %s.",
			id, l.subnet.fields["AvailabilityZone"], l.zone.name(c.Region, c.Account))
	}
	l.zone = c.zoneOf(l.subnet)
	vpc, err := s.findObject(c, vpcKind, l.subnet.fields["VpcId"])
	if err != nil {
		return err
	}
	// A dedicated VPC overrides the default tenancy.
	if l.tenancy == "default" {
		l.tenancy = vpc.fields["InstanceTenancy"]
	}
	return nil
}

// readSecurityGroups passes over an ID that the sandbox does not have, so that a made-up one will do.
func (s *Sandbox) readSecurityGroups(c *call, l *launch) error {
	for _, id := range securityGroupIDs(l.data) {
		for _, g := range s.objectsWith(c, securityGroupKind, "GroupId", id) {
			if l.subnet != nil && g.fields["VpcId"] != l.subnet.fields["VpcId"] {
				return invalid("InvalidParameter",
					"Security group %s and subnet %s belong to different networks.", id, l.subnet.id)
			}
			l.securityGroups = append(l.securityGroups, g)
		}
	}
	return nil
}

func securityGroupIDs(data params) []string {
	return slices.Concat(data.values("SecurityGroupId"), data.values("NetworkInterface.1.SecurityGroupId"))
}

// start runs one instance of a launch, in a reservation unless that is nil.
func (s *Sandbox) start(c *call, l *launch, in *reservation) *instance {
	i := s.launch(c.Account, c.Region, l.instanceType, max(1, l.zone), in)
	i.data = maps.Clone(l.data)
	i.tags = maps.Clone(l.tags)
	i.launched = c.now
	i.platform = cmp.Or(l.platform, i.platform)
	i.tenancy, i.market = l.tenancy, l.market
	i.subnet = cmp.Or(l.subnet, s.defaultSubnet(c, i.zone))
	i.placementGroup, i.securityGroups = l.placementGroup, l.securityGroups
	i.open = l.takesOpen() && l.market == ""
	for _, arn := range l.groupARNs {
		i.group = cmp.Or(i.group, s.findGroup(c, arn))
	}
	if in == nil {
		s.keepUnreserved(i)
	}
	s.launchedTypes[l.instanceType] = true
	return i
}
