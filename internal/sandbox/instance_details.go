package sandbox

import (
	"cmp"
	"maps"
	"net/netip"
	"strconv"
	"strings"
)

// What EC2 shows of an instance.

type launchXML struct {
	Instances []instanceXML `xml:"instancesSet>item"`
}

type instanceXML struct {
	ID             string   `xml:"instanceId"`
	InstanceType   string   `xml:"instanceType"`
	Zone           string   `xml:"placement>availabilityZone"`
	ZoneID         string   `xml:"placement>availabilityZoneId"`
	Tenancy        string   `xml:"placement>tenancy"`
	PlacementGroup string   `xml:"placement>groupName,omitempty"`
	State          string   `xml:"instanceState>name"`
	Platform       string   `xml:"platformDetails"`
	Launched       string   `xml:"launchTime"`
	Reservation    string   `xml:"capacityReservationId,omitempty"`
	Lifecycle      string   `xml:"instanceLifecycle,omitempty"`
	Tags           []tagXML `xml:"tagSet>item"`
	Others         []element
}

// fieldOf is empty if there is no object.
func fieldOf(o *object, field string) string {
	if o == nil {
		return ""
	}
	return o.fields[field]
}

func (i *instance) state() string {
	if i.terminated {
		return "terminated"
	}
	return "running"
}

func (i *instance) reservationID() string {
	if i.in == nil {
		return ""
	}
	return i.in.id
}

func renderLaunch(instances ...*instance) launchXML {
	var x launchXML
	for _, i := range instances {
		x.Instances = append(x.Instances, instanceXML{
			ID: i.id, InstanceType: i.instanceType, State: i.state(), Platform: i.platform, Launched: stamp(i.launched),
			Zone: i.zone.name(i.region, i.owner), ZoneID: i.zone.id(i.region), Tenancy: i.tenancy,
			PlacementGroup: fieldOf(i.placementGroup, "GroupName"), Reservation: i.reservationID(), Lifecycle: i.market,
			Tags: tagsXML(i.tags), Others: i.details().ec2Elements(),
		})
	}
	return x
}

// instanceDefaults is what an instance has where its launch says nothing.
var instanceDefaults = params{
	"RootDeviceName": rootDevice, "RootDeviceType": "ebs", "SourceDestCheck": "true", "EbsOptimized": "false",
	"Monitoring.State": "disabled", "MetadataOptions.State": "applied", "MetadataOptions.HttpEndpoint": "enabled",
	"MetadataOptions.HttpTokens": "optional", "MetadataOptions.HttpPutResponseHopLimit": "1",
	"MetadataOptions.HttpProtocolIpv6": "disabled", "MetadataOptions.InstanceMetadataTags": "disabled",
}

// details gives back what the instance's launch asked for.
func (i *instance) details() params {
	if i.data == nil {
		return nil
	}
	out := i.data.only(
		"ImageId", "KeyName", "EbsOptimized", "SourceDestCheck", "CapacityReservationSpecification", "MetadataOptions",
		"CpuOptions", "EnclaveOptions", "HibernationOptions", "MaintenanceOptions", "PrivateDnsNameOptions",
	).over(instanceDefaults)
	if !out.has("CapacityReservationSpecification") {
		out["CapacityReservationSpecification.CapacityReservationPreference"] = open
	}
	if i.data["Monitoring.Enabled"] == "true" {
		out["Monitoring.State"] = "enabled"
	}
	if profile := i.data.under("IamInstanceProfile"); profile["Arn"]+profile["Name"] != "" {
		out["IamInstanceProfile.Arn"] = cmp.Or(profile["Arn"], "arn:aws:iam::"+i.owner+":instance-profile/"+profile["Name"])
	}
	var devices []params
	for _, volume := range i.volumes {
		attachment := volume.fields.under("Attachment.1")
		devices = append(devices, params{
			"DeviceName": attachment["Device"], "Ebs.VolumeId": volume.id, "Ebs.Status": "attached",
			"Ebs.DeleteOnTermination": attachment["DeleteOnTermination"],
		})
	}
	out.putItems("blockDeviceMapping", devices)
	if i.subnet != nil && !i.terminated {
		i.addNetwork(out)
	}
	return out
}

func (i *instance) addNetwork(out params) {
	network := i.subnet.fields.only("SubnetId", "VpcId")
	network["PrivateIpAddress"] = cmp.Or(
		i.data["PrivateIpAddress"], i.data["NetworkInterface.1.PrivateIpAddress"], i.privateAddress())
	network["SourceDestCheck"] = out["SourceDestCheck"]
	var groups []params
	for _, id := range securityGroupIDs(i.data) {
		groups = append(groups, params{"GroupId": id})
	}
	network.putItems("Group", groups)
	maps.Copy(out, network)

	network["NetworkInterfaceId"] = "eni" + strings.TrimPrefix(i.id, "i")
	network.put("Attachment", params{"DeviceIndex": "0", "NetworkCardIndex": "0", "DeleteOnTermination": "true"})
	public := cmp.Or(i.data["NetworkInterface.1.AssociatePublicIpAddress"], i.subnet.fields["MapPublicIpOnLaunch"])
	if public == "true" {
		// This address is kept for documentation, and leads nowhere.
		out["IpAddress"] = "192.0.2.1"
		network["Association.PublicIp"] = out["IpAddress"]
	}
	out.putItems("NetworkInterface", []params{network})
}

// privateAddress is in the instance's subnet, past the four that AWS keeps. Two instances may have the same.
func (i *instance) privateAddress() string {
	serial, _ := strconv.ParseUint(strings.TrimPrefix(i.id, "i-"), 16, 32)
	offset := 4 + int(serial)%i.subnet.fields.number("AvailableIpAddressCount")
	address := netip.MustParsePrefix(i.subnet.fields["CidrBlock"]).Addr().As4()
	address[2] += byte(offset >> 8)
	address[3] += byte(offset)
	return netip.AddrFrom4(address).String()
}

// instanceAttributes are those that can be read and changed one by one, with their defaults.
var instanceAttributes = params{
	"DisableApiTermination": "false", "DisableApiStop": "false", "SourceDestCheck": "true",
	"InstanceInitiatedShutdownBehavior": "stop", "UserData": "",
}

func describeInstanceAttribute(s *Sandbox, c *call) error {
	i, err := s.findInstance(c, c.form.Get("InstanceId"))
	if err != nil {
		return err
	}
	for name, usual := range instanceAttributes {
		if !strings.EqualFold(name, c.form.Get("Attribute")) {
			continue
		}
		out := params{"InstanceId": i.id, name: ""}
		if value := cmp.Or(i.data[name], usual); value != "" {
			out[name+".Value"] = value
		}
		return replyEC2(c, out)
	}
	return badValue("The sandbox does not have the instance attribute '%s'.", c.form.Get("Attribute"))
}

func modifyInstanceAttribute(s *Sandbox, c *call) error {
	i, err := s.findInstance(c, c.form.Get("InstanceId"))
	if err != nil {
		return err
	}
	for name := range instanceAttributes {
		if c.form.Has(name + ".Value") {
			i.data = params{name: c.form.Get(name + ".Value")}.over(i.data)
			return replyTrue(c)
		}
	}
	return invalid("Unsupported", "The sandbox cannot change that attribute of an instance.")
}
