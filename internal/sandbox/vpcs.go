package sandbox

import (
	"fmt"
	"net/netip"
	"strings"
)

var vpcKind = &kind{
	resourceType: "vpc", idPrefix: "vpc", idField: "VpcId", list: "vpcSet", unknownID: "InvalidVpcID.NotFound",
	filters: map[string]string{
		"vpc-id": "VpcId", "state": "State", "owner-id": "OwnerId", "is-default": "IsDefault", "isDefault": "IsDefault",
		"cidr": "CidrBlock", "cidr-block": "CidrBlock", "cidrBlock": "CidrBlock", "dhcp-options-id": "DhcpOptionsId",
		"cidr-block-association.cidr-block": "CidrBlock",
	},
}

// A VPC's main route table is the only one.
var routeTableKind = &kind{
	resourceType: "route-table", idPrefix: "rtb", idField: "RouteTableId", list: "routeTableSet",
	unknownID: "InvalidRouteTableID.NotFound",
	filters: map[string]string{
		"route-table-id": "RouteTableId", "vpc-id": "VpcId", "association.main": "Association.1.Main",
	},
}

var vpcAttributes = []string{"EnableDnsSupport", "EnableDnsHostnames", "EnableNetworkAddressUsageMetrics"}

// makeDefaultVPC gives an account its default VPC, with a subnet in each zone, when it first looks for a network.
func (s *Sandbox) makeDefaultVPC(c *call) {
	estate := s.estateOf(c.Account, c.Region)
	if estate.hadDefaultVPC {
		return
	}
	estate.hadDefaultVPC = true
	vpc := s.addVPC(c, "172.31.0.0/16", "default", nil)
	vpc.fields["IsDefault"] = "true"
	vpc.fields["EnableDnsHostnames"] = "true"
	for z := zone(1); z <= zonesPerRegion; z++ {
		block := netip.MustParsePrefix(fmt.Sprintf("172.31.%d.0/20", 16*(z-1)))
		subnet := s.addSubnet(c, vpc, block, z, nil)
		subnet.fields["DefaultForAz"] = "true"
		subnet.fields["MapPublicIpOnLaunch"] = "true"
	}
}

func (s *Sandbox) addVPC(c *call, block, tenancy string, tags map[string]string) *object {
	vpc := s.addObject(c, vpcKind, params{
		"CidrBlock": block, "InstanceTenancy": tenancy, "State": "available", "OwnerId": c.Account,
		"IsDefault": "false", "DhcpOptionsId": "default",
		"EnableDnsSupport": "true", "EnableDnsHostnames": "false", "EnableNetworkAddressUsageMetrics": "false",
		"CidrBlockAssociation.1.AssociationId":        s.newID("vpc-cidr-assoc"),
		"CidrBlockAssociation.1.CidrBlock":            block,
		"CidrBlockAssociation.1.CidrBlockState.State": "associated",
	}, tags)
	routes := params{"VpcId": vpc.id, "OwnerId": c.Account, "Association.1.Main": "true"}
	s.addObject(c, routeTableKind, routes, nil).parent = vpc.id
	s.addSecurityGroup(c, vpc, "default", "default VPC security group", nil).parent = vpc.id
	return vpc
}

// cidrBlock reads the range of a VPC or a subnet.
func (c *call) cidrBlock() netip.Prefix {
	block, err := netip.ParsePrefix(c.required("CidrBlock"))
	if err != nil || !block.Addr().Is4() || block.Bits() < 16 || block.Bits() > 28 {
		c.reject("CidrBlock", "it must be an IPv4 range from /16 to /28")
	}
	for _, name := range []string{"Ipv6CidrBlock", "Ipv6IpamPoolId"} {
		if c.form.Has(name) {
			c.reject(name, "the sandbox has no IPv6")
		}
	}
	if c.form.Get("AmazonProvidedIpv6CidrBlock") == "true" {
		c.reject("AmazonProvidedIpv6CidrBlock", "the sandbox has no IPv6")
	}
	return block.Masked()
}

func createVPC(s *Sandbox, c *call) error {
	block := c.cidrBlock()
	tenancy := c.choice("InstanceTenancy", "default", "dedicated")
	tags := c.tagSpecifications("TagSpecification")
	if c.malformed != nil {
		return c.malformed
	}
	return replyObject(c, "Vpc", s.addVPC(c, block.String(), tenancy, tags))
}

func describeVPCAttribute(_ *Sandbox, c *call, vpc *object) error {
	for _, name := range vpcAttributes {
		if strings.EqualFold(name, c.form.Get("Attribute")) {
			return replyEC2(c, params{"VpcId": vpc.id, name + ".Value": vpc.fields[name]})
		}
	}
	return badValue("A VPC has no attribute '%s'.", c.form.Get("Attribute"))
}

func modifyVPCAttribute(_ *Sandbox, c *call, vpc *object) error {
	for _, name := range vpcAttributes {
		if c.form.Has(name + ".Value") {
			vpc.fields[name] = c.form.Get(name + ".Value")
		}
	}
	return replyTrue(c)
}

func deleteVPC(s *Sandbox, c *call, vpc *object) error {
	subnets := s.objectsWith(c, subnetKind, "VpcId", vpc.id)
	// The default security group goes with the VPC.
	groups := s.objectsWith(c, securityGroupKind, "VpcId", vpc.id)
	if len(subnets) > 0 || len(groups) > 1 {
		return hasDependents(vpc)
	}
	s.removeObject(vpc)
	return replyTrue(c)
}
