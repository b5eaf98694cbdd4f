# METADATA
# title: What uses a commitment
# description: A reference counts only in the commitment's own module, unless it is a launcher's target.
package capacity_gate.uses

import data.capacity_gate.adapters
import data.capacity_gate.configuration
import data.capacity_gate.launchers
import data.capacity_gate.names
import data.capacity_gate.plan
import data.capacity_gate.plan_files

# Whether anything refers to any commitment. If nothing does, none of them need be asked about.
exist if launchers.exist

exist if count(_places) > 0

# Something targets, groups or shares it, or may do so where the plan does not show.
has_any(address) if {
	launchers.of(address) != []
} else if {
	place := _places[address]
	place.name in _passed_on(place.path)
} else if {
	has_other(address, set())
}

# A resource in its module uses it, other than a launcher or one of the given blocks.
has_other(address, except) if {
	place := _places[address]
	some user in _users(place.path)[place.name]
	not names.join(trim_suffix(names.without_last_index(address), place.name), user) in except
}

# Its module names it at all, if only in a tag.
is_mentioned(address) if {
	place := _places[address]
	place.name in _mentions(place.path)
}

# The module and the block of each commitment that another block refers to. In a large plan, most have none.
_places := {change.address: {"path": path, "name": name} |
	count(_referred_by_module) > 0
	some type in (adapters.types & plan.types)
	some change in plan.changes_of(type)
	[path, referred] := _referred_by_module[object.get(change, "module_address", "")]
	name := names.join_with(".", type, change.name)
	name in referred
}

_referred_by_module := {module: [path, referred] |
	some module in ({""} | {change.module_address | some change in plan.changes})
	path := configuration.module_path({"module_address": module})
	referred := _referred_to(path)
	count(referred) > 0
}

_referred_to(path) := _mentions(path) | _passed_on(path)

_mentions(path) := configuration.references_in([_arguments(block) |
	some block in configuration.module_at(path).resources
	not block.type in adapters.types
])

_arguments(block) := object.filter(block, {"expressions", "for_each_expression"})

# Maps a reference to the blocks that have it outside their labels.
_users(path) := {reference: blocks |
	found := [{"block": names.join_with(".", block.type, block.name), "references": _working_references(block)} |
		some block in configuration.module_at(path).resources
		_may_use(block)
	]
	some reference in union({user.references | some user in found})
	blocks := {user.block | some user in found; reference in user.references}
}

_working_references(block) := configuration.references_in([working, iterated]) if {
	working := object.remove(object.get(block, "expressions", {}), _labels)
	iterated := object.get(block, "for_each_expression", {})
}

_labels := {"tags", "tags_all", "tag", "tag_specifications", "volume_tags", "labels", "description"}

_may_use(block) if {
	object.get(block, "mode", "managed") == "managed"
	not block.type in adapters.types
	not block.type in launchers.types
	not regex.match(`^aws_(ec2_tag|autoscaling_group_tag|cloudwatch_)`, block.type)
}

# What goes where it is not followed: to another module, a data source, or a launcher whose target cannot be read.
_passed_on(path) := configuration.references_in([
	[call.expressions | some call in module.module_calls],
	[module.outputs | plan_files.local(path) != ""],
	[_arguments(block) | some block in module.resources; block.mode == "data"],
	[_arguments(block) |
		count(launchers.with_hidden_target) > 0
		some block in module.resources
		[path, block.type, block.name] in launchers.with_hidden_target
	],
]) if {
	module := configuration.module_at(path)
}
