package sandbox

import (
	"cmp"
	"maps"
	"slices"
)

var ruleKind = &kind{
	resourceType: "security-group-rule", idPrefix: "sgr", idField: "SecurityGroupRuleId",
	list: "securityGroupRuleSet", unknownID: "InvalidSecurityGroupRuleId.NotFound",
	filters: map[string]string{"group-id": "GroupId", "security-group-rule-id": "SecurityGroupRuleId"},
}

// direction is a rule's IsEgress.
type direction string

const (
	ingress direction = "false"
	egress  direction = "true"
)

// peers are what a rule can let in or out. A permission has a list of each, and a rule has just one.
var peers = []struct{ requestList, replyList, field, ruleField string }{
	{"IpRanges", "ipRanges", "CidrIp", "CidrIpv4"},
	{"Ipv6Ranges", "ipv6Ranges", "CidrIpv6", "CidrIpv6"},
	{"PrefixListIds", "prefixListIds", "PrefixListId", "PrefixListId"},
	{"Groups", "groups", "GroupId", "ReferencedGroupInfo.GroupId"},
}

func (s *Sandbox) addRule(c *call, g *object, fields params, tags map[string]string) *object {
	fields["GroupId"], fields["GroupOwnerId"] = g.id, g.owner
	rule := s.addObject(c, ruleKind, fields, tags)
	rule.parent = g.id
	return rule
}

func (s *Sandbox) rulesOf(c *call, g *object, way direction) []*object {
	return slices.DeleteFunc(s.objectsWith(c, ruleKind, "GroupId", g.id), func(rule *object) bool {
		return rule.fields["IsEgress"] != string(way)
	})
}

// trafficOf returns a permission's protocol and ports. All protocols means all ports.
func trafficOf(permission params) params {
	traffic := params{"IpProtocol": permission["IpProtocol"], "FromPort": "-1", "ToPort": "-1"}
	if traffic["IpProtocol"] != "-1" {
		traffic["FromPort"] = cmp.Or(permission["FromPort"], "-1")
		traffic["ToPort"] = cmp.Or(permission["ToPort"], "-1")
	}
	return traffic
}

// askedRules splits the call's permissions into rules.
func (c *call) askedRules(way direction) []params {
	var rules []params
	for _, permission := range c.params().items("IpPermissions") {
		for _, peer := range peers {
			for _, item := range permission.items(peer.requestList) {
				rule := item.only("Description").over(trafficOf(permission))
				rule["IsEgress"] = string(way)
				rule[peer.ruleField] = item[peer.field]
				rules = append(rules, rule)
			}
		}
	}
	return rules
}

// permissionsOf joins the rules that have the same protocol and ports.
func permissionsOf(rules []*object) []params {
	var permissions []params
	for _, rule := range rules {
		traffic := trafficOf(rule.fields)
		at := slices.IndexFunc(permissions, func(p params) bool { return maps.Equal(trafficOf(p), traffic) })
		if at < 0 {
			at = len(permissions)
			if traffic["IpProtocol"] == "-1" {
				traffic.drop("FromPort", "ToPort")
			}
			permissions = append(permissions, traffic)
		}
		for _, peer := range peers {
			if value := rule.fields[peer.ruleField]; value != "" {
				item := rule.fields.only("Description")
				item[peer.field] = value
				permissions[at].putItems(peer.replyList, append(permissions[at].items(peer.replyList), item))
			}
		}
	}
	return permissions
}

// findRule returns the rule with the same traffic and peer, or nil.
func findRule(rules []*object, asked params) *object {
	identity := []string{"IpProtocol", "FromPort", "ToPort"}
	for _, peer := range peers {
		identity = append(identity, peer.ruleField)
	}
	for _, rule := range rules {
		if maps.Equal(rule.fields.only(identity...), asked.only(identity...)) {
			return rule
		}
	}
	return nil
}

func authorize(way direction) action {
	return onObject(securityGroupKind, func(s *Sandbox, c *call, g *object) error {
		tags := c.tagSpecifications("TagSpecification")
		asked := c.askedRules(way)
		if len(asked) == 0 {
			c.required("IpPermissions")
		}
		if c.malformed != nil {
			return c.malformed
		}
		for _, rule := range asked {
			if findRule(s.rulesOf(c, g, way), rule) != nil {
				return invalid("InvalidPermission.Duplicate", "The specified rule already exists.")
			}
		}
		var added []params
		for _, rule := range asked {
			added = append(added, s.addRule(c, g, rule, maps.Clone(tags)).render())
		}
		out := params{"Return": "true"}
		out.putItems("SecurityGroupRule", added)
		return replyEC2(c, out)
	})
}

func revoke(way direction) action {
	return onObject(securityGroupKind, func(s *Sandbox, c *call, g *object) error {
		var gone []*object
		for _, id := range c.list("SecurityGroupRuleId") {
			rule, err := s.findObject(c, ruleKind, id)
			if err != nil {
				return err
			}
			gone = append(gone, rule)
		}
		for _, asked := range c.askedRules(way) {
			rule := findRule(s.rulesOf(c, g, way), asked)
			if rule == nil {
				return invalid("InvalidPermission.NotFound", "The specified rule does not exist in this security group.")
			}
			gone = append(gone, rule)
		}
		for _, rule := range gone {
			s.removeObject(rule)
		}
		return replyTrue(c)
	})
}

func modifyRules(s *Sandbox, c *call, _ *object) error {
	for _, update := range c.params().items("SecurityGroupRule") {
		rule, err := s.selected(c, ruleKind, update)
		if err != nil {
			return err
		}
		asked := update.under("SecurityGroupRule")
		fields := asked.only("CidrIpv4", "CidrIpv6", "PrefixListId", "Description").over(trafficOf(asked))
		if id := asked["ReferencedGroupId"]; id != "" {
			fields["ReferencedGroupInfo.GroupId"] = id
		}
		rule.fields = fields.over(rule.fields.only("SecurityGroupRuleId", "GroupId", "GroupOwnerId", "IsEgress"))
	}
	return replyTrue(c)
}
