package sandbox

import (
	"cmp"
	"slices"
)

var securityGroupKind = &kind{
	resourceType: "security-group", idPrefix: "sg", idField: "GroupId", nameField: "GroupName",
	list: "securityGroupInfo", unknownID: "InvalidGroup.NotFound", unknownName: "InvalidGroup.NotFound",
	filters: map[string]string{
		"group-id": "GroupId", "group-name": "GroupName", "vpc-id": "VpcId", "owner-id": "OwnerId",
		"description": "GroupDescription",
	},
}

// addSecurityGroup makes a group that lets all traffic out, as a new one does.
func (s *Sandbox) addSecurityGroup(c *call, vpc *object, name, description string, tags map[string]string) *object {
	fields := params{"GroupName": name, "GroupDescription": description, "VpcId": vpc.id, "OwnerId": c.Account}
	g := s.addObject(c, securityGroupKind, fields, tags)
	g.fields["SecurityGroupArn"] = arnOf("ec2", c.Region, c.Account, "security-group/"+g.id)
	allOut := params{"IsEgress": "true", "IpProtocol": "-1", "FromPort": "-1", "ToPort": "-1", "CidrIpv4": "0.0.0.0/0"}
	s.addRule(c, g, allOut, nil)
	return g
}

func createSecurityGroup(s *Sandbox, c *call) error {
	name, description := c.required("GroupName"), c.required("GroupDescription")
	tags := c.tagSpecifications("TagSpecification")
	vpcID := c.form.Get("VpcId")
	for _, vpc := range s.objectsWith(c, vpcKind, "IsDefault", "true") {
		vpcID = cmp.Or(vpcID, vpc.id)
	}
	vpc, err := s.selected(c, vpcKind, params{"VpcId": vpcID})
	if err != nil {
		return err
	}
	for _, other := range s.objectsWith(c, securityGroupKind, "VpcId", vpc.id) {
		if other.fields["GroupName"] == name {
			return invalid("InvalidGroup.Duplicate", "The security group '%s' already exists for VPC '%s'.", name, vpc.id)
		}
	}
	return replyEC2(c, s.addSecurityGroup(c, vpc, name, description, tags).render())
}

func describeSecurityGroups(s *Sandbox, c *call) error {
	listed, err := s.listObjects(c, securityGroupKind)
	if err != nil {
		return err
	}
	return replyEC2Page(s, c, securityGroupKind.list, listed, func(g *object) params {
		out := g.render()
		out.putItems("ipPermissions", permissionsOf(s.rulesOf(c, g, ingress)))
		out.putItems("ipPermissionsEgress", permissionsOf(s.rulesOf(c, g, egress)))
		return out
	})
}

func deleteSecurityGroup(s *Sandbox, c *call, g *object) error {
	if g.fields["GroupName"] == "default" {
		return invalid("CannotDelete", "The default security group cannot be deleted.")
	}
	referring := s.objectsWith(c, ruleKind, "ReferencedGroupInfo.GroupId", g.id)
	namedByAnother := slices.ContainsFunc(referring, func(rule *object) bool { return rule.parent != g.id })
	inUse := s.anyRunning(func(i *instance) bool { return slices.Contains(i.securityGroups, g) })
	if namedByAnother || inUse {
		return hasDependents(g)
	}
	s.removeObject(g)
	return replyTrue(c)
}
