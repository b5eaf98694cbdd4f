# METADATA
# title: What the plan JSON holds
package capacity_gate.plan

import data.capacity_gate.calendar
import data.capacity_gate.scope

# The gate's only clock.
now := calendar.seconds(input.timestamp)

all_changes := array.concat(
	[change | some change in input.resource_changes],
	[deferred.resource_change | some deferred in input.deferred_changes],
)

# Those of the types that the rules read.
changes := [change | some change in all_changes; change.type in types]

# Data sources, and whatever -target skips, are only here.
stored := [resource | some resource in _all_stored; resource.type in types]

types := scope.read({resource.type | some resources in [all_changes, _all_stored]; some resource in resources})

_all_stored := [resource | some module in _modules; some resource in module.resources]

# METADATA
# description: The resources of a type that are there after the plan, as far as they are known.
staying(type) := [] if {
	not type in types
} else := array.concat(
	[_planned(change) | some change in _changes_of(type); change.mode == "managed"; is_object(change.change.after)],
	[_unplanned(resource) |
		planned := {address | some change in _changes_of(type); some address in [change.address, object.get(change, "previous_address", "")]}
		some resource in stored
		resource.type == type
		resource.mode == "managed"
		not resource.address in planned
	],
)

_changes_of(type) := [change | some change in changes; change.type == type]

_planned(change) := {
	"address": change.address, "change": change, "values": change.change.after,
	"unknown": object.get(change.change, "after_unknown", {}), "sensitive": object.get(change.change, "after_sensitive", {}),
}

_unplanned(resource) := {
	"address": resource.address, "change": {}, "values": resource.values,
	"unknown": {}, "sensitive": object.get(resource, "sensitive_values", {}),
}

changing(resource) if resource.change.change.actions != ["no-op"]

# Walking every value is slow, so only modules below the third level are found that way.
_modules := array.concat(array.concat(_roots, _children(_roots)), array.concat(_children(_children(_roots)), _deeper))

_roots := [root | root := input.prior_state.values.root_module]

_children(modules) := [child | some module in modules; some child in module.child_modules]

_deeper := [module |
	some top in _children(_children(_children(_roots)))
	walk(top, [path, module])
	count(path) == 2 * count([step | some step in path; step == "child_modules"])
]

# A read whose result is not known until apply.
deferred_reads(type, result) := [change |
	some change in changes
	change.type == type
	change.mode == "data"
	"read" in change.change.actions
	change.change.after_unknown[result] == true
]

# The data sources of a type that have a result, fresh or not.
results(type, result) := [] if {
	not type in types
} else := found if {
	deferred := {change.address | some change in deferred_reads(type, result)}
	found := [resource |
		some resource in stored
		resource.type == type
		resource.mode == "data"
		not resource.address in deferred
	]
}

# Terraform stamps a plan before it reads anything, so an earlier result is from an earlier run.
left_over(values) if calendar.seconds_or(object.get(values, "measured_at", null), 0) < now

marked(marks) if {
	walk(marks, [_, true])
}

# Whether any of some attributes is marked, as sensitive or as unknown.
default any_marked(_, _) := false

any_marked(true, _) := true

any_marked(marks, keys) if marked(object.filter(marks, keys))
