# METADATA
# title: What the configuration says where values are not known until apply
# description: A place is a resource's module_address, type, name and index. References are followed within one module.
package capacity_gate.configuration

import data.capacity_gate.names
import data.capacity_gate.plan
import data.capacity_gate.plan_files

# The addresses that an attribute may refer to.
referred(place, attribute) := addresses_of(place, references) if {
	references := {reference | some reference in block_of(place).expressions[attribute].references}
}

# The addresses that some references in a resource's block stand for.
addresses_of(place, references) := {_in_module(place, address) |
	some reference in references
	some address in _instances(reference, references, place)
}

# The references in an expression, a nested block, or a list of either.
references_in(expressions) := {reference |
	walk(expressions, [_, expression])
	some reference in expression.references
}

# As in capacity_reservation.pool[each.key].id
_instances(reference, references, place) := {reference, names.indexed(reference, place.index)} if {
	count({"each.key", "count.index"} & references) > 0
} else := {reference}

_in_module(place, address) := names.join_with(".", place.module_address, address) if {
	place.module_address != ""
} else := address

# The candidates that an attribute names: by ID, link or name if its value is known, and otherwise by reference.
named(resource, attribute, candidates) := by_value if {
	is_string(resource.values[attribute])
	by_value := [candidate |
		some candidate in candidates
		some key in ["id", "self_link", "name"]
		lower(candidate.values[key]) == lower(resource.values[attribute])
	]
} else := [candidate |
	addresses := referred(resource.place, attribute)
	some candidate in candidates
	candidate.address in addresses
]

# The alias of a resource's provider, which stands for its account. It is "" for the default one.
alias(place) := _of(place).provider_config[key].alias if {
	key := block_of(place).provider_config_key
} else := ""

_of(place) := plan_files.of(object.get(place, "module_address", "")).contents.configuration

# The regions that some providers have in the plan of an address. It holds null for one that is not a literal.
provider_regions(address, wanted) := {object.get(provider, ["expressions", "region", "constant_value"], null) |
	some provider in plan_files.of(address).contents.configuration.provider_config
	provider.name in wanted
}

# The place of a resource in the state, which has no module_address.
place_of(resource) := object.union(object.filter(resource, {"mode", "type", "name"}), {"module_address": address}) if {
	[calls] := regex.find_n(`^(module\.[^.\[]+(\[("(\\.|[^"\\])*"|\d+)\])?\.)*`, resource.address, 1)
	address := trim_suffix(calls, ".")
}

# All instances of a module share one configuration, so its path is its address without indexes.
module_path(place) := names.without_indexes(object.get(place, "module_address", ""))

module_at(path) := object.get(configuration, array.concat(["root_module"], steps), {}) if {
	configuration := plan_files.of(path).contents.configuration
	steps := [step |
		some position, name in split(plan_files.local(path), ".")

		# A path alternates between the word "module" and a name.
		position % 2 == 1
		some step in ["module_calls", name, "module"]
	]
}

block_of(place) := _blocks_of(place.type)[_block_key(module_path(place), place)]

_blocks_of(type) := {_block_key(path, block): block |
	changed_in := {module_path(change) | some change in plan.changes_of(type)}
	read_in := {module_path(place_of(resource)) | some resource in plan.stored_of(type, "data")}
	some path in (changed_in | read_in)
	some block in module_at(path).resources
	block.type == type
}

_block_key(path, block) := [path, object.get(block, "mode", "managed"), block.name]
