package sandbox

import "cmp"

var placementGroupKind = &kind{
	resourceType: "placement-group", idPrefix: "pg", idField: "GroupId", nameField: "GroupName",
	list: "placementGroupSet", unknownID: "InvalidPlacementGroup.Unknown", unknownName: "InvalidPlacementGroup.Unknown",
	filters: map[string]string{
		"group-name": "GroupName", "group-arn": "GroupArn", "state": "State", "strategy": "Strategy",
		"spread-level": "SpreadLevel",
	},
}

func createPlacementGroup(s *Sandbox, c *call) error {
	name := c.required("GroupName")
	strategy := c.choice("Strategy", "cluster", "spread", "partition")
	tags := c.tagSpecifications("TagSpecification")
	if c.malformed != nil {
		return c.malformed
	}
	if len(s.objectsWith(c, placementGroupKind, "GroupName", name)) > 0 {
		return invalid("InvalidPlacementGroup.Duplicate", "The placement group '%s' already exists.", name)
	}
	fields := params{
		"GroupName": name, "Strategy": strategy, "State": "available",
		"GroupArn": arnOf("ec2", c.Region, c.Account, "placement-group/"+name),
	}
	switch strategy {
	case "spread":
		fields["SpreadLevel"] = cmp.Or(c.form.Get("SpreadLevel"), "rack")
	case "partition":
		fields["PartitionCount"] = cmp.Or(c.form.Get("PartitionCount"), "2")
	}
	return replyObject(c, "PlacementGroup", s.addObject(c, placementGroupKind, fields, tags))
}

// clusterZone is the zone to which its running instances tie a cluster placement group. It is 0 if there is none.
func (s *Sandbox) clusterZone(g *object) zone {
	if g == nil || g.fields["Strategy"] != "cluster" {
		return 0
	}
	for _, i := range s.instances {
		if !i.terminated && i.placementGroup == g {
			return i.zone
		}
	}
	return 0
}

func deletePlacementGroup(s *Sandbox, c *call, g *object) error {
	inUse := s.anyRunning(func(i *instance) bool { return i.placementGroup == g })
	for _, r := range s.reservations {
		inUse = inUse || r.live() && r.placementGroup == g.fields["GroupArn"]
	}
	if inUse {
		return invalid("InvalidPlacementGroup.InUse",
			"The placement group '%s' has instances or Capacity Reservations.", g.fields["GroupName"])
	}
	s.removeObject(g)
	return replyTrue(c)
}
