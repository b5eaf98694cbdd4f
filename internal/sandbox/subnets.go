package sandbox

import (
	"net/netip"
	"strconv"
)

var subnetKind = &kind{
	resourceType: "subnet", idPrefix: "subnet", idField: "SubnetId", list: "subnetSet",
	unknownID: "InvalidSubnetID.NotFound",
	filters: map[string]string{
		"subnet-id": "SubnetId", "subnet-arn": "SubnetArn", "vpc-id": "VpcId", "state": "State", "owner-id": "OwnerId",
		"availability-zone": "AvailabilityZone", "availabilityZone": "AvailabilityZone",
		"availability-zone-id": "AvailabilityZoneId", "availabilityZoneId": "AvailabilityZoneId",
		"cidr": "CidrBlock", "cidr-block": "CidrBlock", "cidrBlock": "CidrBlock",
		"default-for-az": "DefaultForAz", "defaultForAz": "DefaultForAz",
		"map-public-ip-on-launch": "MapPublicIpOnLaunch",
	},
}

// subnetAttributes gives the field that each parameter of ModifySubnetAttribute sets.
var subnetAttributes = map[string]string{
	"MapPublicIpOnLaunch.Value":                     "MapPublicIpOnLaunch",
	"EnableDns64.Value":                             "EnableDns64",
	"PrivateDnsHostnameTypeOnLaunch":                "PrivateDnsNameOptionsOnLaunch.HostnameType",
	"EnableResourceNameDnsARecordOnLaunch.Value":    "PrivateDnsNameOptionsOnLaunch.EnableResourceNameDnsARecord",
	"EnableResourceNameDnsAAAARecordOnLaunch.Value": "PrivateDnsNameOptionsOnLaunch.EnableResourceNameDnsAAAARecord",
}

func (s *Sandbox) addSubnet(c *call, vpc *object, block netip.Prefix, z zone, tags map[string]string) *object {
	const keptByAWS = 5
	subnet := s.addObject(c, subnetKind, params{
		"VpcId": vpc.id, "CidrBlock": block.String(), "State": "available", "OwnerId": c.Account,
		"AvailabilityZone": z.name(c.Region, c.Account), "AvailabilityZoneId": z.id(c.Region),
		"AvailableIpAddressCount": strconv.Itoa(1<<(32-block.Bits()) - keptByAWS),
		"DefaultForAz":            "false", "MapPublicIpOnLaunch": "false",

		"PrivateDnsNameOptionsOnLaunch.HostnameType": "ip-name",
	}, tags)
	subnet.fields["SubnetArn"] = arnOf("ec2", c.Region, c.Account, "subnet/"+subnet.id)
	return subnet
}

func (c *call) zoneOf(subnet *object) zone { return c.zone("", subnet.fields["AvailabilityZoneId"]) }

// defaultSubnet is nil if the account has deleted it.
func (s *Sandbox) defaultSubnet(c *call, z zone) *object {
	for _, subnet := range s.objectsWith(c, subnetKind, "DefaultForAz", "true") {
		if c.zoneOf(subnet) == z {
			return subnet
		}
	}
	return nil
}

// askedZone is 0 if a request names no zone.
func (c *call) askedZone(request params) (zone, error) {
	name, id := request["AvailabilityZone"], request["AvailabilityZoneId"]
	z := c.zone(name, id)
	if z == 0 && name+id != "" {
		return 0, badValue("Invalid availability zone: [%s%s]", name, id)
	}
	return z, nil
}

func createSubnet(s *Sandbox, c *call) error {
	block := c.cidrBlock()
	tags := c.tagSpecifications("TagSpecification")
	vpc, err := s.selected(c, vpcKind, c.params())
	if err != nil {
		return err
	}
	z, err := c.askedZone(c.params())
	if err != nil {
		return err
	}
	whole := netip.MustParsePrefix(vpc.fields["CidrBlock"])
	if !whole.Contains(block.Addr()) || block.Bits() < whole.Bits() {
		return invalid("InvalidSubnet.Range", "The CIDR '%s' is outside the VPC's %s.", block, whole)
	}
	for _, other := range s.objectsWith(c, subnetKind, "VpcId", vpc.id) {
		if block.Overlaps(netip.MustParsePrefix(other.fields["CidrBlock"])) {
			return invalid("InvalidSubnet.Conflict", "The CIDR '%s' conflicts with the subnet %s.", block, other.id)
		}
	}
	return replyObject(c, "Subnet", s.addSubnet(c, vpc, block, max(1, z), tags))
}

func modifySubnetAttribute(_ *Sandbox, c *call, subnet *object) error {
	for parameter, field := range subnetAttributes {
		if c.form.Has(parameter) {
			subnet.fields[field] = c.form.Get(parameter)
		}
	}
	return replyTrue(c)
}

func deleteSubnet(s *Sandbox, c *call, subnet *object) error {
	if s.anyRunning(func(i *instance) bool { return i.subnet == subnet }) {
		return hasDependents(subnet)
	}
	s.removeObject(subnet)
	return replyTrue(c)
}
