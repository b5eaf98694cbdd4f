package sandbox

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// How the settings of an Auto Scaling group are checked and changed.

const (
	strategySetting     = "AvailabilityZoneDistribution.CapacityDistributionStrategy"
	mixedTemplate       = "MixedInstancesPolicy.LaunchTemplate.LaunchTemplateSpecification"
	overridesSetting    = "MixedInstancesPolicy.LaunchTemplate.Overrides.member"
	distributionSetting = "MixedInstancesPolicy.InstancesDistribution"
)

var distributionDefaults = params{
	"OnDemandAllocationStrategy": "prioritized", "OnDemandBaseCapacity": "0",
	"OnDemandPercentageAboveBaseCapacity": "100", "SpotAllocationStrategy": "lowest-price",
}

// displacedBy gives the settings that a field of a request removes.
var displacedBy = map[string][]string{
	"LaunchTemplate":                   {"LaunchTemplate", "MixedInstancesPolicy"},
	"MixedInstancesPolicy":             {"LaunchTemplate"},
	mixedTemplate:                      {mixedTemplate},
	"CapacityReservationSpecification": {"CapacityReservationSpecification"},
	"AvailabilityZones":                {"AvailabilityZoneIds"},
	"AvailabilityZoneIds":              {"AvailabilityZones"},

	"MixedInstancesPolicy.LaunchTemplate.Overrides": {overridesSetting},
}

// configure lays a create's or an update's request over the group's settings. If it fails, nothing has changed.
func (s *Sandbox) configure(c *call, g *scalingGroup, request params) error {
	switch {
	case request["LaunchConfigurationName"]+request["InstanceId"] != "":
		return notValid("The sandbox's groups launch only from launch templates.")
	case request.has("LaunchTemplate") && request.has("MixedInstancesPolicy"):
		return notValid("Give a LaunchTemplate or a MixedInstancesPolicy, not both.")
	case request.has(distributionSetting + ".DistributionSegments"):
		return notValid("The sandbox has no distribution segments.")
	case cmp.Or(request["DesiredCapacityType"], "units") != "units":
		return notValid("The sandbox counts a group's capacity only in units.")
	}
	draft := *g
	draft.settings = maps.Clone(g.settings)
	for field, displaced := range displacedBy {
		if request.has(field) {
			draft.settings.drop(displaced...)
		}
	}
	if err := draft.resize(request); err != nil {
		return err
	}
	draft.settings = request.over(draft.settings)
	draft.tidy()
	if err := s.resolveZones(c, draft.settings, request); err != nil {
		return err
	}
	if err := s.resolveTemplates(c, draft.settings, request); err != nil {
		return err
	}
	if err := s.checkGroupLaunch(c, draft.settings, request); err != nil {
		return err
	}
	*g = draft
	return nil
}

// tidy removes the settings that a request has cleared, and fills in defaults.
func (g *scalingGroup) tidy() {
	maps.DeleteFunc(g.settings, func(_, value string) bool { return value == "" })
	g.settings.drop("SkipZonalShiftValidation")
	if g.settings["DefaultInstanceWarmup"] == "-1" {
		g.settings.drop("DefaultInstanceWarmup")
	}
	if g.settings["InstanceMaintenancePolicy.MinHealthyPercentage"] == "-1" {
		g.settings.drop("InstanceMaintenancePolicy")
	}
	g.settings = g.settings.over(scalingDefaults)
	if g.settings.has("MixedInstancesPolicy") {
		g.settings.put(distributionSetting, g.settings.under(distributionSetting).over(distributionDefaults))
	}
}

var sizeSettings = []string{"MinSize", "MaxSize", "DesiredCapacity"}

func checkSizes(request params) error {
	for name, text := range request.only(sizeSettings...) {
		size, err := strconv.Atoi(text)
		if err != nil || size < 0 {
			return notValid("%s must be a whole number, 0 or more.", name)
		}
		if name != "MaxSize" && size > maxGroupSize {
			return notValid("The sandbox's groups have at most %d instances.", maxGroupSize)
		}
	}
	return nil
}

// resize takes the sizes that a request has. A desired capacity that it leaves out moves inside the new bounds.
func (g *scalingGroup) resize(request params) error {
	if err := checkSizes(request); err != nil {
		return err
	}
	sizes := request.only(sizeSettings...).over(g.settings.only(sizeSettings...))
	least, most, desired := sizes.number("MinSize"), sizes.number("MaxSize"), sizes.number("DesiredCapacity")
	bounded := min(max(desired, least), most)
	switch {
	case most < least:
		return notValid("Max bound, %d, must be greater than or equal to min bound, %d", most, least)
	case bounded != desired && request.has("DesiredCapacity"):
		return notValid("Desired capacity:%d must be between the specified min size:%d and max size:%d",
			desired, least, most)
	}
	sizes["DesiredCapacity"] = strconv.Itoa(bounded)
	maps.Copy(g.settings, sizes)
	g.failedAt = time.Time{}
	return nil
}

func subnetIDsOf(settings params) []string {
	return strings.FieldsFunc(settings["VPCZoneIdentifier"], func(r rune) bool { return r == ',' || r == ' ' })
}

// resolveZones lists the group's zones by name and by ID. Its subnets decide them, if it has any.
func (s *Sandbox) resolveZones(c *call, settings, request params) error {
	var zones []zone
	for _, list := range []string{"AvailabilityZones.member", "AvailabilityZoneIds.member"} {
		for _, name := range request.values(list) {
			z := c.zone(name, name)
			if z == 0 {
				return notValid("The availability zone '%s' is not valid.", name)
			}
			zones = append(zones, z)
		}
	}
	if len(zones) == 0 && request["VPCZoneIdentifier"] == "" {
		if !settings.has("AvailabilityZones") {
			return notValid("At least one Availability Zone or VPC Subnet is required.")
		}
		return nil
	}
	var ofSubnets []zone
	for _, id := range subnetIDsOf(settings) {
		subnet, err := s.findObject(c, subnetKind, id)
		if err != nil {
			return notValid("The subnet ID '%s' does not exist", id)
		}
		ofSubnets = append(ofSubnets, c.zoneOf(subnet))
	}
	slices.Sort(zones)
	slices.Sort(ofSubnets)
	zones, ofSubnets = slices.Compact(zones), slices.Compact(ofSubnets)
	if len(zones) == 0 {
		zones = ofSubnets
	}
	if len(zones) == 0 || len(ofSubnets) > 0 && !slices.Equal(zones, ofSubnets) {
		return notValid("The availability zones of the specified subnets and the Auto Scaling group do not match")
	}
	var names, ids []string
	for _, z := range zones {
		names, ids = append(names, z.name(c.Region, c.Account)), append(ids, z.id(c.Region))
	}
	settings.putValues("AvailabilityZones.member", names)
	settings.putValues("AvailabilityZoneIds.member", ids)
	return nil
}

// resolveTemplates gives both its ID and its name to each template that the request names.
func (s *Sandbox) resolveTemplates(c *call, settings, request params) error {
	const malformed = "You must use a valid fully-formed launch template. "
	if !settings.has("LaunchTemplate") && !settings.has(mixedTemplate) {
		return notValid("Valid requests must contain either LaunchTemplate or MixedInstancesPolicy.")
	}
	fields := []string{"LaunchTemplate", mixedTemplate}
	for at := range settings.items(overridesSetting) {
		fields = append(fields, nth(overridesSetting, at)+".LaunchTemplateSpecification")
	}
	for _, field := range fields {
		if !request.has(field) {
			continue
		}
		specification := settings.under(field)
		version, err := s.specifiedVersion(c, specification)
		if err != nil {
			return notValid(malformed+"%s", asAPIError(err).message)
		}
		if version.fields["LaunchTemplateData.ImageId"] == "" {
			return notValid(malformed + "The request must contain the parameter ImageId")
		}
		resolved := version.fields.only("LaunchTemplateId", "LaunchTemplateName")
		resolved["Version"] = cmp.Or(specification["Version"], defaultVersion)
		settings.put(field, resolved)
	}
	return nil
}

// groupAim is the group's own preference and target.
func groupAim(settings params) aim {
	specification := settings.under("CapacityReservationSpecification")
	return aim{
		reservationIDs: specification.values("CapacityReservationTarget.CapacityReservationIds.member"),
		groupARNs:      specification.values("CapacityReservationTarget.CapacityReservationResourceGroupArns.member"),
		preference:     specification["CapacityReservationPreference"],
	}
}

func (s *Sandbox) checkGroupLaunch(c *call, settings, request params) error {
	own := groupAim(settings)
	switch {
	case !slices.Contains([]string{"default", noReservation, reservationsFirst, reservationsOnly}, own.preference):
		return notValid("There is no CapacityReservationPreference '%s'.", own.preference)
	case own.preference == noReservation && own.hasTarget():
		return notValid("A CapacityReservationPreference of none takes no CapacityReservationTarget.")
	case len(own.reservationIDs) > 0 && len(own.groupARNs) > 0:
		return notValid("Target Capacity Reservations or a group of them, not both.")
	}
	for _, override := range settings.items(overridesSetting) {
		weight := override.number("WeightedCapacity")
		switch {
		case override.has("InstanceRequirements"):
			return notValid("The sandbox does not choose a type by its requirements. Name the types.")
		case override.has("WeightedCapacity") && (weight < 1 || weight > 999):
			return notValid("WeightedCapacity must be from 1 to 999.")
		}
	}
	if name := request["PlacementGroup"]; name != "" {
		if _, err := s.findNamed(c, placementGroupKind, name); err != nil {
			return notValid("%s", asAPIError(err).message)
		}
	}
	return nil
}
