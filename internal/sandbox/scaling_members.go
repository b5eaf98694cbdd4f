package sandbox

import (
	"slices"
	"strconv"
)

// member is an instance in an Auto Scaling group.
type member struct {
	*instance
	scalingGroup string
	// weight is 0 unless an override gives one.
	weight    int
	protected bool
}

func (m *member) render() params {
	out := params{
		"InstanceId": m.id, "InstanceType": m.instanceType, "AutoScalingGroupName": m.scalingGroup,
		"AvailabilityZone": m.zone.name(m.region, m.owner), "AvailabilityZoneId": m.zone.id(m.region),
		"LifecycleState": "InService", "HealthStatus": "Healthy", "ProtectedFromScaleIn": strconv.FormatBool(m.protected),
	}
	out.put("LaunchTemplate", m.data.under("LaunchTemplate"))
	out["LaunchTemplate.Version"] = m.tags["aws:ec2launchtemplate:version"]
	if m.weight > 0 {
		out["WeightedCapacity"] = strconv.Itoa(m.weight)
	}
	return out
}

// findMember is nil if the instance is not in the group.
func (g *scalingGroup) findMember(id string) *member {
	for _, m := range g.members {
		if m.id == id {
			return m
		}
	}
	return nil
}

// dismiss terminates a member, and takes it out of its group.
func (s *Sandbox) dismiss(c *call, g *scalingGroup, m *member, cause string) activity {
	s.terminate(m.instance)
	g.members = slices.DeleteFunc(g.members, func(other *member) bool { return other == m })
	details := launchSite{m.zone, fieldOf(m.subnet, "SubnetId")}.details(c)
	return s.logActivity(c, g, activity{description: "Terminating EC2 instance: " + m.id, cause: cause, details: details})
}

func describeScalingInstances(s *Sandbox, c *call) error {
	ids := c.list("InstanceIds.member")
	var listed []*member
	for _, g := range s.ownScalingGroups(c) {
		for _, m := range g.members {
			if allows(ids, m.id) {
				listed = append(listed, m)
			}
		}
	}
	return replyResultPage(s, c, "AutoScalingInstances", listed, (*member).render)
}

func terminateInGroup(s *Sandbox, c *call) error {
	id := c.form.Get("InstanceId")
	for _, g := range s.ownScalingGroups(c) {
		m := g.findMember(id)
		if m == nil {
			continue
		}
		if c.form.Get("ShouldDecrementDesiredCapacity") == "true" {
			smaller := max(0, g.desired()-max(1, m.weight))
			if err := g.resize(params{"DesiredCapacity": strconv.Itoa(smaller)}); err != nil {
				return err
			}
		}
		out := params{}
		out.put("Activity", s.dismiss(c, g, m, "a user asked for it").render())
		return replyResult(c, out)
	}
	return notValid("Instance Id not found - No managed instance found for instance ID: %s", id)
}

func setInstanceProtection(_ *Sandbox, c *call, g *scalingGroup) (params, error) {
	ids := c.list("InstanceIds.member")
	for _, id := range ids {
		if g.findMember(id) == nil {
			return nil, notValid("The instance %s is not part of Auto Scaling group %s.", id, g.name)
		}
	}
	for _, id := range ids {
		g.findMember(id).protected = c.form.Get("ProtectedFromScaleIn") == "true"
	}
	return nil, nil
}

// startRefresh replaces, all at once, every member that is not protected.
func startRefresh(s *Sandbox, c *call, g *scalingGroup) (params, error) {
	request := c.params()
	if err := s.configure(c, g, request.under("DesiredConfiguration")); err != nil {
		return nil, err
	}
	for _, m := range slices.Clone(g.members) {
		if !m.protected || request["Preferences.ScaleInProtectedInstances"] == "Refresh" {
			s.dismiss(c, g, m, "an instance refresh replaced it")
		}
	}
	id := s.newUUID()
	refreshRecords.put(g, params{
		"InstanceRefreshId": id, "Status": "Successful", "PercentageComplete": "100", "InstancesToUpdate": "0",
		"StartTime": stamp(c.now), "EndTime": stamp(c.now),
	}.over(request))
	return params{"InstanceRefreshId": id}, nil
}

func cancelRefresh(_ *Sandbox, _ *call, g *scalingGroup) (params, error) {
	return nil, invalid("ActiveInstanceRefreshNotFound", "No instance refresh is in progress for %s.", g.name)
}
