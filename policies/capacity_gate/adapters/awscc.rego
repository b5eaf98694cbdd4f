# hashicorp/awscc: reservations and reservation fleets.
package capacity_gate.adapters

import data.capacity_gate.calendar

declared["awscc_ec2_capacity_reservation"] := {
	"sensitive": _ec2_sensitive,
	"traits": {"end_attribute": "end_date", "yields_to_waiver": true},
}

declared["awscc_ec2_capacity_reservation_fleet"] := {
	"sensitive": {"instance_type_specifications", "total_target_capacity", "end_date"},
	"traits": {"match": "open", "count_attribute": null, "end_attribute": "end_date", "yields_to_waiver": true},
}

advice["awscc_ec2_capacity_reservation_fleet"] := {
	"to_target": "A fleet is always open. Use a capacity_reservation for each type, in a capacity_group.",
	"mixed_fleet": {
		"message": concat(" ", [
			"A fleet can be sized only with one instance type, a weight and a target,",
			"since AWS chooses among its types.",
		]),
		"remedy": "Use a capacity_reservation for each type.",
	},
}

# An end date or match criteria that are left out are unknown, and so count as never and as open.
commitment(resource) := object.union(_ec2_reservation(resource), {"id": id}) if {
	resource.type == "awscc_ec2_capacity_reservation"
	id := _first([_value(resource, "capacity_reservation_id"), _value(resource, "id")])
}

commitment(resource) := object.union(_fleet_size(resource), {
	"id": _value(resource, "id"),
	"region": _aws_region({"values": {"availability_zone": zone}, "unknown": {}}),
	"end": _time(resource, "end_date", calendar.never),
	"tenancy": _value(resource, "tenancy"),
}) if {
	resource.type == "awscc_ec2_capacity_reservation_fleet"
	zone := _at(resource, ["instance_type_specifications", 0, "availability_zone"])
}

# The target is in units of weight, so the lightest specification gives the most instances.
_fleet_size(resource) := {"instance_type": type, "count": ceil(target / min(weights))} if {
	target := resource.values.total_target_capacity
	specifications := resource.values.instance_type_specifications
	type := _only({object.get(specification, "instance_type", null) | some specification in specifications})
	weights := [_first([object.get(specification, "weight", null), 0]) | some specification in specifications]
} else := {"unsized_reason": "mixed_fleet"}
