# METADATA
# title: Launch templates and instances, and the reservations that they target
package capacity_gate.launchers

import data.capacity_gate.commitments
import data.capacity_gate.configuration
import data.capacity_gate.groups
import data.capacity_gate.names
import data.capacity_gate.plan
import data.capacity_gate.references

types := {"aws_launch_template", "aws_instance", "aws_spot_instance_request"}

exist if _aims != []

# METADATA
# description: |
#   The launchers that target a commitment's address, or a capacity_group that it is in. Each has its `address`, the
#   groups that it goes `through`, `secret`, and what it `launches`, which lacks any key that is not known.
of(address) := [] if {
	not exist
} else := array.concat(object.get(_by_target, address, []), object.get(_by_target, _every_instance(address), []))

# The module path, type and name of each launcher that sets its target through a local or a dynamic block.
with_hidden_target := {[configuration.module_path(resource.change), resource.change.type, resource.change.name] |
	some resource in _targeting
	_hides_its_target(resource)
}

_hides_its_target(resource) if not _targets(resource.change)

_hides_its_target(resource) if {
	some address in _targets(resource.change)
	regex.match(`(^|\.)local\.`, address)
}

_every_instance(address) := names.join(names.without_last_index(address), "[*]")

_by_target := groups.by_key([aim.launcher | some aim in _aims], [aim.target | some aim in _aims])

_aims := [{"target": target, "launcher": launcher} |
	some resource in _targeting
	named := _narrowed(references.sources(_targets(resource.change)))
	through := [group | some group in _groups; _is_among(group.address, named)]
	members := {member | some group in through; some member in group.members}
	launcher := {
		"address": resource.address,
		"through": {group.block | some group in through},
		"secret": plan.any_marked(resource.sensitive, _printed),
		"launches": _launches(resource),
	}
	some target in (named | members)
]

_printed := {"instance_type", "region", "availability_zone", "placement", "tenancy", "instance_market_options"}

_targeting := [resource |
	some type in types
	some resource in plan.staying(type)
	_has_a_target(resource)
]

_has_a_target(resource) if {
	some specification in resource.values.capacity_reservation_specification
	not specification.capacity_reservation_target == []
}

# A dynamic block may leave it unknown. On an instance it is unknown whenever it is left out.
_has_a_target(resource) if {
	resource.change.type == "aws_launch_template"
	resource.unknown.capacity_reservation_specification == true
}

_groups := [{"address": group.address, "block": names.without_last_index(group.address), "members": members} |
	some group in plan.staying("capacity_group")
	members := _narrowed(references.followed(group.change, "reservation_arns"))
]

_is_among(address, named) if address in named

_is_among(address, named) if _every_instance(address) in named

_targets(place) := configuration.addresses_of(place, written | iterated) if {
	block := configuration.block_of(place)
	written := configuration.references_in(block.expressions.capacity_reservation_specification)

	# each.value is the item of for_each that has the same key.
	iterated := {reference |
		"each.value" in written
		some reference in (configuration.references_in(block.for_each_expression) | {"each.key"})
	}
}

# Terraform lists a block beside any instance of it. The block alone may mean any instance, which is written [*].
_narrowed(addresses) := instances | {names.join(block, "[*]") | some block in (addresses - blocks)} if {
	instances := addresses & _addresses
	blocks := {names.without_last_index(address) | some address in instances}
}

_addresses := {change.address | some change in commitments.changes} | {group.address |
	some group in plan.staying("capacity_group")
}

_launches(resource) := {key: value |
	some key, path in _paths[resource.change.type]
	value := _setting(resource, path)
	not _is_overridden(key, resource)
} if {
	resource.change.type != "aws_spot_instance_request"
} else := {"market": "spot"}

_shared_paths := {
	"instance_type": ["instance_type"],
	"region": ["region"],
	"market": ["instance_market_options", 0, "market_type"],
	"preference": ["capacity_reservation_specification", 0, "capacity_reservation_preference"],
}

_paths := {
	"aws_launch_template": object.union(_shared_paths, {
		"zone": ["placement", 0, "availability_zone"],
		"tenancy": ["placement", 0, "tenancy"],
	}),
	"aws_instance": object.union(_shared_paths, {"zone": ["availability_zone"], "tenancy": ["tenancy"]}),
}

# It is "" where it is left out, and undefined where it is not known.
_setting(resource, path) := value if {
	value := object.get(resource.values, path, null)
	value != null
} else := "" if {
	not _is_unknown(resource.unknown, path)
} else := "" if {
	_is_left_to_aws(resource, path[0])
}

_is_unknown(marks, path) if {
	some length in numbers.range(1, count(path))
	object.get(marks, array.slice(path, 0, length), false) == true
}

# What an instance leaves out is unknown until apply. It is AWS's default, unless a launch template supplies it.
_is_left_to_aws(resource, attribute) if {
	resource.change.type == "aws_instance"
	written := configuration.block_of(resource.change).expressions
	not written[attribute]
	count(object.get(resource.values, "launch_template", [])) == 0
}

# Whatever launches from a template may name other types, and what another module does with it is not followed.
_is_overridden("instance_type", resource) if {
	resource.change.type == "aws_launch_template"
	name := names.join_with(".", resource.change.type, resource.change.name)
	name in _retyped_in(configuration.module_path(resource.change))
}

_retyped_in(path) := configuration.references_in([retyping, handed_on]) if {
	module := configuration.module_at(path)
	retyping := [block.expressions | some block in module.resources; _may_name_types(block)]
	handed_on := [call.expressions | some call in module.module_calls]
}

_may_name_types(block) if {
	not block.type == "aws_launch_template"
	some argument in _retyping_arguments
	block.expressions[argument]
}

_retyping_arguments := {
	"instance_type", "instance_types", "mixed_instances_policy",
	"launch_template_config", "compute_resources",
}
