# METADATA
# title: Which commitment a topology or a share is about
package capacity_gate.links

import data.capacity_gate.commitments
import data.capacity_gate.plan

# METADATA
# description: The resources of a type that are there after the plan, as far as they are known.
staying(type) := array.concat(
	[{"address": change.address, "change": change, "values": change.change.after, "unknown": unknown} |
		some change in plan.changes
		change.type == type
		change.mode == "managed"
		is_object(change.change.after)
		unknown := object.get(change.change, "after_unknown", {})
	],
	[{"address": resource.address, "change": {}, "values": resource.values, "unknown": {}} |
		planned := {change.address | some change in plan.changes; change.type == type}
		some resource in plan.stored
		resource.type == type
		resource.mode == "managed"
		not resource.address in planned
	],
)

changing(resource) if resource.change.change.actions != ["no-op"]

# METADATA
# description: |
#   The changes that an attribute names, by ID or ARN. A value that is not known until apply
#   is followed through the configuration, as far as a direct reference within one module.
targets(resource, attribute) := {change | some id in _ids(resource, attribute); some change in _by_id[id]} | _referred(resource, attribute)

_by_id[change.after.id] contains change if {
	some change in commitments.changes
	is_string(change.after.id)
}

_ids(resource, attribute) := {regex.replace(value, `^.*/`, "") |
	some values in [[resource.values[attribute]], resource.values[attribute]]
	some value in values
	is_string(value)
}

default _referred(_, _) := set()

_referred(resource, attribute) := found if {
	plan.marked(resource.unknown[attribute])
	references := _references(resource.change, attribute)
	prefix := _prefix(resource.change)
	found := {change |
		some change in commitments.changes
		commitments.bought(change)
		startswith(change.address, prefix)
		_refers(references, trim_prefix(change.address, prefix), resource.change)
	}
}

_refers(references, address, _) if address in references

# As in capacity_reservation.pool[each.key].id
_refers(references, address, referrer) if {
	block := regex.replace(address, `\[.*$`, "")
	block in references
	count({"each.key", "count.index"} & references) > 0
	address == sprintf("%s[%s]", [block, json.marshal(referrer.index)])
}

_references(change, attribute) := {reference |
	some block in module_of(change).resources
	block.address == concat(".", [change.type, change.name])
	some reference in block.expressions[attribute].references
}

_prefix(change) := concat("", [change.module_address, "."]) if {
	change.module_address
} else := ""

module_of(change) := object.get(
	input.configuration, array.concat(["root_module"], [step |
		calls := regex.replace(object.get(change, "module_address", ""), `\[("(\\.|[^"\\])*"|\d+)\]`, "")
		some i, name in split(calls, ".")
		i % 2 == 1
		some step in ["module_calls", name, "module"]
	]),
	{},
)
