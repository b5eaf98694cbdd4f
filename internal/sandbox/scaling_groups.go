package sandbox

import (
	"maps"
	"slices"
	"strings"
	"time"
)

// scalingGroup is an Auto Scaling group.
type scalingGroup struct {
	name, owner, region string
	// settings are what the group was made and updated with, under the names by which it is described.
	settings params
	tags     map[string]scalingTag
	members  []*member
	records  map[*recordKind][]*record
	// failedAt is when a failed launch was last written down. It is zero after a change of settings.
	failedAt time.Time
}

// scalingDefaults is what a group has where its request says nothing.
var scalingDefaults = params{
	"MinSize": "0", "MaxSize": "0", "DesiredCapacity": "0", "DefaultCooldown": "300",
	"HealthCheckType": "EC2", "HealthCheckGracePeriod": "0", "NewInstancesProtectedFromScaleIn": "false",
	"TerminationPolicies.member.1": "Default", strategySetting: "balanced-best-effort",
	"CapacityReservationSpecification.CapacityReservationPreference": "default",
}

func (s *Sandbox) newScalingGroup(c *call, name string) *scalingGroup {
	const role = ":role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling"
	resource := "autoScalingGroup:" + s.newUUID() + ":autoScalingGroupName/" + name
	settings := params{
		"AutoScalingGroupName": name, "AutoScalingGroupARN": arnOf("autoscaling", c.Region, c.Account, resource),
		"CreatedTime": stamp(c.now), "ServiceLinkedRoleARN": "arn:aws:iam::" + c.Account + role,
	}
	return &scalingGroup{
		name: name, owner: c.Account, region: c.Region, settings: settings.over(scalingDefaults),
		tags: map[string]scalingTag{}, records: map[*recordKind][]*record{},
	}
}

func createScalingGroup(s *Sandbox, c *call) error {
	name := c.form.Get("AutoScalingGroupName")
	request := c.params()
	if name == "" || !request.has("MinSize") || !request.has("MaxSize") {
		return notValid("An Auto Scaling group needs AutoScalingGroupName, MinSize and MaxSize.")
	}
	if _, err := s.findScalingGroup(c, name); err == nil {
		return invalid("AlreadyExists", "AutoScalingGroup by this name already exists: %s", name)
	}
	g := s.newScalingGroup(c, name)
	tags, hooks := request.items("Tags.member"), request.items("LifecycleHookSpecificationList.member")
	request.drop("Tags", "LifecycleHookSpecificationList")
	if err := s.configure(c, g, request); err != nil {
		return err
	}
	for _, tag := range tags {
		g.putTag(tag)
	}
	for _, hook := range hooks {
		hookRecords.put(g, hook.over(hookDefaults))
	}
	s.scalingGroups = append(s.scalingGroups, g)
	return replyResult(c, nil)
}

func updateScalingGroup(s *Sandbox, c *call, g *scalingGroup) (params, error) {
	return nil, s.configure(c, g, c.params())
}

func setDesiredCapacity(_ *Sandbox, c *call, g *scalingGroup) (params, error) {
	if !c.form.Has("DesiredCapacity") {
		return nil, notValid("DesiredCapacity is required.")
	}
	return nil, g.resize(c.params())
}

func deleteScalingGroup(s *Sandbox, c *call, g *scalingGroup) (params, error) {
	forced := c.form.Get("ForceDelete") == "true"
	protection := g.settings["DeletionProtection"]
	switch {
	case protection == "prevent-all-deletion" || forced && protection == "prevent-force-deletion":
		return nil, notValid("The group's deletion protection is %s.", protection)
	case len(g.members) > 0 && !forced:
		return nil, invalid("ResourceInUse", "You cannot delete an AutoScalingGroup while there are instances in it.")
	}
	for _, m := range slices.Clone(g.members) {
		s.dismiss(c, g, m, "the group was deleted")
	}
	s.scalingGroups = slices.DeleteFunc(s.scalingGroups, func(other *scalingGroup) bool { return other == g })
	activities := s.estateOf(c.Account, c.Region).activities
	for at := range activities {
		if activities[at].group == g.name {
			activities[at].groupDeleted = true
		}
	}
	return nil, nil
}

func (g *scalingGroup) render() params {
	out := maps.Clone(g.settings)
	var members []params
	for _, m := range g.members {
		members = append(members, m.render())
	}
	out.putItems("Instances.member", members)
	out.putItems("Tags.member", g.renderTags())
	return out
}

// scalingFilters reads the call's filters, which Auto Scaling sends under other names than EC2.
func (c *call) scalingFilters() filters {
	wanted := filters{}
	for _, filter := range c.params().items("Filters.member") {
		wanted[filter["Name"]] = filter.values("Values.member")
	}
	return wanted
}

func (g *scalingGroup) passes(wanted filters) bool {
	tags := map[string]string{}
	for key, tag := range g.tags {
		tags[key] = tag.value
	}
	wanted = maps.Clone(wanted)
	values, byValue := wanted["tag-value"]
	delete(wanted, "tag-value")
	return wanted.match(nil, tags) && (!byValue || anyMatch(values, slices.Collect(maps.Values(tags))))
}

func describeScalingGroups(s *Sandbox, c *call) error {
	names, wanted := c.list("AutoScalingGroupNames.member"), c.scalingFilters()
	for name := range wanted {
		if name != "tag-key" && name != "tag-value" && !strings.HasPrefix(name, "tag:") {
			return notValid("There is no filter '%s'.", name)
		}
	}
	groups := slices.DeleteFunc(s.ownScalingGroups(c), func(g *scalingGroup) bool {
		return !allows(names, g.name) || !g.passes(wanted)
	})
	return replyResultPage(s, c, "AutoScalingGroups", groups, (*scalingGroup).render)
}
