# METADATA
# title: What the plan JSON holds
package capacity_gate.plan

import data.capacity_gate.calendar

# The gate's only clock.
now := calendar.seconds(input.timestamp)

changes := array.concat(
	[change | some change in input.resource_changes],
	[deferred.resource_change | some deferred in input.deferred_changes],
)

# Data sources, and whatever -target skips, are only here.
stored := [resource | some module in _modules; some resource in module.resources]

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
results(type, result) := found if {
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

marked(sensitive) if {
	walk(sensitive, [_, true])
}
