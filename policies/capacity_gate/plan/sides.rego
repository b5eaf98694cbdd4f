# METADATA
# title: Resources before and after the plan, and their arguments
# description: A side is "before" or "after". A resource has the keys that plan.staying gives.
package capacity_gate.sides

import data.capacity_gate.configuration
import data.capacity_gate.plan

# What the plan forgets is still there after it.
of("after", type) := array.concat(plan.staying(type), [_as_it_was(change) |
	some change in plan.changes_of(type)
	change.change.actions == ["forget"]
])

of("before", type) := array.concat(
	[_as_it_was(change) | some change in plan.changes_of(type); change.mode == "managed"],
	[resource | some resource in plan.staying(type); resource.change == {}],
)

_as_it_was(change) := {
	"address": change.address,
	"change": change,
	"values": change.change.before,
	"unknown": {},
	"sensitive": object.get(change.change, "before_sensitive", {}),
} if {
	is_object(change.change.before)
}

# The resources of a type after the plan, and the results of the data sources of that name.
with_data(type) := array.concat(plan.staying(type), [read |
	some result in plan.stored_of(type, "data")
	read := object.union(result, {"change": {}, "unknown": {}, "sensitive": plan.sensitive_marks(result)})
])

default is_changing(_) := false

is_changing(resource) if not resource.change.change.actions in {["no-op"], ["forget"]}

default is_new(_) := false

is_new(resource) if "create" in resource.change.change.actions

# The value at a path such as ["placement", 0, "tenancy"]. It is "" where it is left out, and null where it is unknown.
value(resource, path) := found if {
	found := object.get(resource.values, path, null)
	not found in {null, [], ""}
} else := "" if {
	not is_unknown(resource.unknown, path)
} else := "" if {
	_is_left_to_aws(resource, path[0])
} else := null

# Whether the marks say that the value at a path, or what holds it, is not known until apply.
is_unknown(marks, path) if {
	marks[path[0]]
	some length in numbers.range(1, count(path))
	object.get(marks, array.slice(path, 0, length), false) == true
}

# What AWS fills in is unknown too. A launch template has no such argument, so there it means a dynamic block.
_is_left_to_aws(resource, attribute) if {
	resource.change.type != "aws_launch_template"
	resource.unknown[attribute] == true
	block := configuration.block_of(resource.change)
	not block.expressions[attribute]
}

# Whether a nested block is written out without the argument at a path. The plan does not show a dynamic block.
is_left_out(resource, path) if {
	last := count(path) - 1
	block := object.get(configuration.block_of(resource.change).expressions, array.slice(path, 0, last), null)
	is_object(block)
	not block[path[last]]
}
