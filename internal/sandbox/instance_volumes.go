package sandbox

import (
	"cmp"
	"slices"
)

var volumeKind = &kind{
	resourceType: "volume", idPrefix: "vol", idField: "VolumeId", unknownID: "InvalidVolume.NotFound",
}

// attachVolumes makes the volumes that a launch lists, which hashicorp/aws reads back. They go with the instance.
func (s *Sandbox) attachVolumes(c *call, i *instance) {
	for _, device := range i.data.items("BlockDeviceMapping") {
		ebs := device.under("Ebs")
		if len(ebs) == 0 {
			continue
		}
		fields := ebs.over(params{"VolumeType": "gp3", "VolumeSize": "8", "Encrypted": "false"})
		fields["CreateTime"] = stamp(c.now)
		fields.put("Attachment.1", params{
			"InstanceId": i.id, "Device": device["DeviceName"], "Status": "attached",
			"DeleteOnTermination": cmp.Or(ebs["DeleteOnTermination"], "true"),
		})
		i.volumes = append(i.volumes, s.addObject(c, volumeKind, fields, i.data.tagsFor("volume")))
	}
}

// attachedVolumes returns the volumes of launched instances. Of a listing's filters it reads the instance's alone.
func (s *Sandbox) attachedVolumes(c *call) []volumeXML {
	var instanceIDs []string
	for _, filter := range c.params().items("Filter") {
		if filter["Name"] == "attachment.instance-id" {
			instanceIDs = slices.Concat(instanceIDs, filter.values("Value"))
		}
	}
	var volumes []volumeXML
	for _, volume := range s.objects(c, volumeKind) {
		fields := volume.fields
		if !allows(instanceIDs, fields["Attachment.1.InstanceId"]) {
			continue
		}
		volumes = append(volumes, volumeXML{
			ID: volume.id, Type: fields["VolumeType"], GiB: fields.number("VolumeSize"), State: "in-use",
			IOPS: fields.number("Iops"), Throughput: fields.number("Throughput"), Created: fields["CreateTime"],
			Tags:   tagsXML(volume.tags),
			Others: fields.only("Encrypted", "KmsKeyId", "SnapshotId", "Attachment").ec2Elements(),
		})
	}
	return volumes
}
