# METADATA
# title: The capacity_reservation_specification of a launch template, an instance or an Auto Scaling group
package capacity_gate.launch_targets

import data.capacity_gate.aims
import data.capacity_gate.fit
import data.capacity_gate.references
import data.capacity_gate.sides
import data.capacity_gate.targets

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
aim(resource) := aims.merged([aims.at(resource, array.concat(_target, [argument]), _kind_in(resource, argument)) |
	some argument, _ in _target_arguments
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
} else := [limit |
	some argument, _ in _target_arguments
	some limit in fit.limit("id", argument, [_misplaced(resource, argument)])
]

# A target in the wrong argument is still the one that was meant.
_kind_in(resource, argument) := _kinds[_misplaced(resource, argument)] if {
	_misplaced(resource, argument)
} else := _target_arguments[argument]

_kinds := {"reservation_id": "reservations", "reservation_arn": "reservations", "group_arn": "groups"}

_taken := {"reservations": "reservation_id", "groups": "group_arn"}

# What an argument holds, if it takes something else.
_misplaced(resource, argument) := form if {
	[form] := sort(_forms(resource, array.concat(_target, [argument])))
	not form in {"other", _taken[_target_arguments[argument]]}
}

_forms(resource, path) := {_form_of_source(source) | some source in references.at(resource, path)} if {
	sides.is_unknown(resource.unknown, path)
} else := {_form_of_text(text) | walk(object.get(resource.values, path, null), [_, text]); is_string(text)}

_form_of_text(text) := "reservation_id" if {
	startswith(text, "cr-")
} else := "reservation_arn" if {
	regex.match(`^arn:.*:capacity-reservation/`, text)
} else := "group_arn" if {
	regex.match(`^arn:[^:]*:resource-groups:`, text)
} else := "other"

_form_of_source(source) := {".id": "reservation_id", ".arn": "reservation_arn"}[source.attribute] if {
	source.type in targets.types
} else := "group_arn" if {
	source.type in aims.group_types
	source.attribute == ".arn"
} else := "other"

# Whether its target is something that the plan creates.
has_new_target(resource) if {
	some argument, _ in _target_arguments
	sides.is_unknown(resource.unknown, array.concat(_target, [argument]))
}

# Whether the plan edits a template to have a target that it did not have.
is_retargeted(template) if {
	template.change.change.actions == ["update"]
	some argument, _ in _target_arguments
	path := array.concat(_target, [argument])
	not sides.value(template, path) in {"", object.get(template.change.change.before, path, "")}
}
