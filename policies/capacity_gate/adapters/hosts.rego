# hashicorp/aws and hashicorp/awscc: Dedicated Hosts, counted in the instances that they hold.
package capacity_gate.adapters

import data.capacity_gate.catalog

_hosts := {"aws_ec2_host", "awscc_ec2_host"}

# Hosts are often kept for licences, which no usage measures, so only a floor that covers one denies it.
declared[type] := {
	"sensitive": {"instance_type", "instance_family", "region", "availability_zone"},
	"traits": {"kind": "host", "tenancy": "dedicated", "count_attribute": null, "warns_without_floor": true},
} if {
	some type in _hosts
}

commitment(resource) := object.union(_host_size(resource), {
	"id": _value(resource, "id"),
	"region": _aws_region(resource),
	"zone": _value(resource, "availability_zone"),
}) if {
	resource.type in _hosts
}

# A host is billed whole, so it cannot be cut. One for a family counts as whichever of its types a floor names.
_host_size(resource) := {"instance_type": type, "count": fitting, "least_count": fitting} if {
	type := _value(resource, "instance_type")
	type != null
	fitting := catalog.per_host(type)
} else := {"instance_type": largest, "count": 1, "holds": holds} if {
	types := catalog.family(resource.values.instance_family)
	holds := {type: catalog.per_host(type) | some type in types}
	largest := min({type | some type, fitting in holds; fitting == 1})
} else := {"count": 1}
