# METADATA
# title: What the plan JSON holds
package capacity_gate.plan

import data.capacity_gate.calendar
import data.capacity_gate.plan_files

# The gate's only clock: the time of the latest plan. Before version 1.5, Terraform gave none.
now := max([made_at(file) | some file in plan_files.listed])

made_at(file) := calendar.seconds(file.contents.timestamp)

changes := [_change_within(file, change) |
	some file in plan_files.listed
	some change in changes_in(file.contents)
] if {
	plan_files.several
} else := changes_in(input)

changes_in(contents) := array.concat(
	[change | some change in contents.resource_changes],
	[deferred.resource_change | some deferred in contents.deferred_changes],
)

_change_within(file, change) := object.union(change, {key: plan_files.within(file, address) |
	some key, address in object.union({"module_address": ""}, object.filter(change, _address_keys))
})

_address_keys := {"address", "previous_address", "module_address"}

# The name that teams' rules for 0.1.0 know.
# regal ignore:pointless-reassignment
all_changes := changes

# The prior state's resources. Data sources, and whatever -target skips, are only here.
stored := [object.union(resource, {"address": plan_files.within(file, resource.address)}) |
	some file in plan_files.listed
	some resource in stored_in(file.contents)
] if {
	plan_files.several
} else := stored_in(input)

stored_in(contents) := [resource |
	some module in _modules(contents)
	some resource in module.resources
]

types := {change.type | some change in changes} | {resource.type | some resource in stored}

# Most types that rules ask for are in no plan, and looking in `types` first saves a pass over a large one.
changes_of(type) := [] if {
	not type in types
} else := [change | some change in changes; change.type == type]

stored_of(type, mode) := [] if {
	not type in types
} else := [resource | some resource in stored; resource.type == type; resource.mode == mode]

# METADATA
# description: |
#   The resources of a type that are there after the plan. Each has its `address`, its `values`, the marks of those
#   that are `unknown` or `sensitive`, and its `change`, which is {} if the plan skips it.
staying(type) := array.concat(planned, skipped) if {
	planned := [_planned(change) |
		some change in changes_of(type)
		change.mode == "managed"
		is_object(change.change.after)
	]
	addresses := {change.address | some change in changes_of(type)}
	moved_from := {change.previous_address | some change in changes_of(type)}
	skipped := [_skipped(resource) |
		some resource in stored_of(type, "managed")
		not resource.address in addresses
		not resource.address in moved_from
	]
}

_planned(change) := {
	"address": change.address,
	"change": change,
	"values": change.change.after,
	"unknown": object.get(change.change, "after_unknown", {}),
	"sensitive": object.get(change.change, "after_sensitive", {}),
}

_skipped(resource) := {
	"address": resource.address,
	"change": {},
	"values": resource.values,
	"unknown": {},
	"sensitive": sensitive_marks(resource),
}

# Takes a result of `staying`.
changing(resource) if resource.change.change.actions != ["no-op"]

# The Kubernetes objects of an API group and kind that are there after the plan.
manifests(group, kind) := [resource |
	some resource in staying("kubernetes_manifest")
	resource.values.manifest.kind == kind
	steps := split(resource.values.manifest.apiVersion, "/")
	count(steps) > 1
	steps[0] == group
]

# The reads of a data source whose result is not known until apply.
deferred_reads(type, result) := [change |
	some change in changes_of(type)
	change.mode == "data"
	"read" in change.change.actions
	change.change.after_unknown[result] == true
]

# The data sources of a type that have a result, fresh or not.
results(type, result) := [resource |
	deferred := {change.address | some change in deferred_reads(type, result)}
	some resource in stored_of(type, "data")
	not resource.address in deferred
]

# Terraform stamps a plan before it reads anything, so an earlier result is from an earlier run.
is_left_over(address, values) if _measured_at(values) < made_at(plan_files.of(address))

# Teams' rules for 0.1.0 know this one, which cannot tell which plan the result is in.
left_over(values) if _measured_at(values) < min([made_at(file) | some file in plan_files.listed])

_measured_at(values) := calendar.seconds_or(object.get(values, "measured_at", null), 0)

sensitive_marks(resource) := object.get(resource, "sensitive_values", {})

# Marks mirror a value, with true wherever it is sensitive or unknown.
marked(marks) if walk(marks, [_, true])

default any_marked(_, _) := false

any_marked(true, _) := true

any_marked(marks, attributes) if marked(object.filter(marks, attributes))

# Whether a topology's slices are marked in anything but their tags, which no report prints.
default slices_marked(_) := false

slices_marked(true) := true

slices_marked(marks) if {
	walk(marks.slices, [path, true])
	not array.slice(path, 1, 2) in {["tags"], ["tags_all"]}
}

# Walking every value of a state is slow, so only modules below the third level are found that way.
_modules(contents) := [module |
	first := [root | root := contents.prior_state.values.root_module]
	second := _children(first)
	third := _children(second)
	some level in [first, second, third, _with_descendants(_children(third))]
	some module in level
]

_children(modules) := [child |
	some module in modules
	some child in module.child_modules
]

# The path to a descendant is "child_modules" and an index, over and over.
_with_descendants(modules) := [descendant |
	some module in modules
	walk(module, [path, descendant])
	descents := [step | some step in path; step == "child_modules"]
	count(path) == 2 * count(descents)
]
