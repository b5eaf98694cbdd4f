# METADATA
# title: The capacity_reservation_specification of a launch template, an instance or an Auto Scaling group
package capacity_gate.launch_targets

import data.capacity_gate.aims
import data.capacity_gate.fit

has_target(_, resource) if {
	specification := resource.values.capacity_reservation_specification[0]
	not specification.capacity_reservation_target == []
	aim(resource) != aims.none
}

# A dynamic block may leave it unknown. On the others it is unknown whenever it is left out.
has_target("aws_launch_template", resource) if resource.unknown.capacity_reservation_specification == true

_specification := ["capacity_reservation_specification", 0]

_target := array.concat(_specification, ["capacity_reservation_target", 0])

_target_arguments := {
	"capacity_reservation_id": "reservations",
	"capacity_reservation_ids": "reservations",
	"capacity_reservation_resource_group_arn": "groups",
	"capacity_reservation_resource_group_arns": "groups",
}

# As aims.rego describes it.
aim(resource) := aims.merged([aims.at(resource, array.concat(_target, [argument]), kind) |
	some argument, kind in _target_arguments
]) if {
	_shows_its_target_block(resource)
} else := object.union(aims.none, {"names": found}) if {
	found := aims.merged(_whole_specification(resource)).names
	count(found) > 0
} else := object.union(aims.merged(_whole_specification(resource)), {"whole": false})

_shows_its_target_block(resource) if resource.values.capacity_reservation_specification[0].capacity_reservation_target

# Where a dynamic block is unknown, it may target either kind, or nothing.
_whole_specification(resource) := [aims.traced(resource, _specification, kind) |
	some kind in ["reservations", "groups"]
]

# The ID of a fill is easily taken for a reservation's.
limits(resource) := fit.limit("id", "capacity_reservation_target", ["fill"]) if {
	some argument in ["capacity_reservation_id", "capacity_reservation_ids"]
	aims.is_id_of_a_fill(resource, array.concat(_target, [argument]))
} else := []
