# METADATA
# title: What the configuration says where values are not known until apply
# description: A place is a resource's module_address, type, name and index. References are followed within one module.
package capacity_gate.configuration

import data.capacity_gate.adapters
import data.capacity_gate.plan

# METADATA
# description: The addresses that an attribute may refer to.
referred(place, attribute) := {concat("", [_prefix(place), address]) |
	references := {reference | some reference in _block(place).expressions[attribute].references}
	some reference in references
	some address in _instances(reference, references, place)
}

# As in capacity_reservation.pool[each.key].id
_instances(reference, references, place) := {reference, sprintf("%s[%s]", [reference, json.marshal(place.index)])} if {
	count({"each.key", "count.index"} & references) > 0
} else := {reference}

# METADATA
# description: The resources of some types that an attribute names, by ID, name or link, or else by reference.
named(resource, attribute, candidates) := [candidate |
	some candidate in candidates
	some key in ["id", "self_link", "name"]
	lower(candidate.values[key]) == lower(resource.values[attribute])
] if {
	is_string(resource.values[attribute])
} else := [candidate | addresses := referred(resource.place, attribute); some candidate in candidates; candidate.address in addresses]

# METADATA
# description: The alias of a resource's provider, which stands for its account. It is "" for the default one.
alias(place) := input.configuration.provider_config[_block(place).provider_config_key].alias if {
	is_string(_block(place).provider_config_key)
} else := ""

# METADATA
# description: The place of a resource in the state, which has no module_address.
place_of(resource) := object.union(object.filter(resource, {"mode", "type", "name"}), {"module_address": module}) if {
	module := trim_suffix(regex.find_n(`^(module\.[^.\[]+(\[("(\\.|[^"\\])*"|\d+)\])?\.)*`, resource.address, 1)[0], ".")
}

# METADATA
# description: The resources that something else refers to. What a module hands to another, or a child module returns, may be used there.
consumed contains change.address if {
	some change in plan.changes
	change.type in adapters.types
	concat(".", [change.type, change.name]) in _references[_path(change)]
}

_paths := {_path(change) | some change in plan.changes}

_references := {path: _referred_in(path) | some path in _paths}

_referred_in(path) := {reference |
	some block in _users(_module(path), path)
	walk(block, [_, expression])
	some reference in expression.references
}

_users(module, path) := array.concat(
	array.concat(
		[block.expressions | some block in module.resources; not block.type in adapters.types],
		[block.for_each_expression | some block in module.resources],
	),
	array.concat([call.expressions | some call in module.module_calls], [module.outputs | path != ""]),
)

_block(place) := _blocks[[_path(place), object.get(place, "mode", "managed"), place.type, place.name]]

_blocks := {[path, object.get(block, "mode", "managed"), block.type, block.name]: block |
	some path in (_paths | {_path(place_of(resource)) | some resource in plan.stored; resource.mode == "data"})
	some block in _module(path).resources
	block.type in plan.types
}

_prefix(place) := concat("", [place.module_address, "."]) if {
	place.module_address != ""
} else := ""

# A module's address without its indexes.
_path(place) := regex.replace(object.get(place, "module_address", ""), `\[("(\\.|[^"\\])*"|\d+)\]`, "")

_module(path) := object.get(
	input.configuration, array.concat(["root_module"], [step |
		some i, name in split(path, ".")
		i % 2 == 1
		some step in ["module_calls", name, "module"]
	]),
	{},
)
