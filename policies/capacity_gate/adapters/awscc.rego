package capacity_gate.adapters

import data.capacity_gate.calendar

types contains type if some type in {"awscc_ec2_capacity_reservation", "awscc_ec2_capacity_reservation_fleet"}

# An end date or match criteria that are left out are unknown, and so count as never and as open.
commitment(resource) := object.union(_aws_shape(resource), {
	"id": _first([_value(resource, "capacity_reservation_id"), _value(resource, "id")]),
	"end": _aws_end(resource),
	"match": _match(resource),
}) if {
	resource.type == "awscc_ec2_capacity_reservation"
}

commitment(resource) := object.union(_fleet_size(resource), {
	"id": _value(resource, "id"),
	"region": _aws_region({"values": _fleet_zone(resource), "unknown": {}}),
	"end": _time(resource, "end_date", calendar.never),
	"match": "open",
	"count_attribute": null,
	"details": {
		"tenancy": _value(resource, "tenancy"),
		"how_to_target": "A fleet is always open. Use a capacity_reservation for each type, in a capacity_group.",
	},
}) if {
	resource.type == "awscc_ec2_capacity_reservation_fleet"
}

_fleet_zone(resource) := {"availability_zone": _at(resource, ["instance_type_specifications", 0, "availability_zone"])}

# The target is in units of weight.
_fleet_size(resource) := {"instance_type": type, "count": ceil(resource.values.total_target_capacity / min(weights))} if {
	specifications := resource.values.instance_type_specifications
	[type] = sort({object.get(specification, "instance_type", null) | some specification in specifications})
	weights := [_first([object.get(specification, "weight", null), 0]) | some specification in specifications]
} else := {"details": {"why_unsized": [
	"A fleet can be sized only with one instance type, a weight and a target, since AWS chooses among its types.",
	"Use a capacity_reservation for each type.",
]}}
