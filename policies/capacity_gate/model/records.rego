# METADATA
# title: Each resource that commits money, before and after the plan
# description: The fate of a record is create, stay, replace, delete, forget, or forget_and_create.
package capacity_gate.records

import data.capacity_gate.adapters
import data.capacity_gate.names
import data.capacity_gate.plan

listed := array.concat(
	[_of_change(change) | some change in _changes],
	[_of_skipped(resource) | some resource in _skipped],
)

# One for each record that there should be, for accounting to check against.
addresses := [resource.address | some resource in array.concat(_changes, _skipped)]

_types := {type | some type in plan.types; adapters.commits_money(type)}

_changes := [change |
	some change in plan.changes
	change.type in _types
	change.mode == "managed"
]

_stored := {_stored_key(resource): resource |
	some resource in plan.stored
	resource.type in _types
	resource.mode == "managed"
}

# What is in the state and not in the plan, as under -target.
_skipped := [resource |
	count(_stored) > 0
	planned := {_change_key(change) | some change in _changes}
	addressed := {object.get(change, "previous_address", change.address) | some change in _changes}
	some key, resource in _stored
	not key in planned
	not key in addressed
]

_of_change(change) := object.union(_marks(change.type, object.filter(change.change, _mark_keys)), {
	"key": key,
	"address": change.address,
	"place": change,
	"before": _values_before(object.filter(change.change, {"actions", "before"}), key),
	"after": _object_at(change.change, "after"),
}) if {
	key := _change_key(change)
}

_mark_keys := {"actions", "after_unknown", "before_sensitive", "after_sensitive"}

# Alike resources have the same marks, and OPA works out a function once for the same arguments.
_marks(type, marks) := {
	"type": type,
	"fate": _fate({action | some action in marks.actions}),
	"unknown": _object_at(marks, "after_unknown"),
	"sensitive": _object_at(marks, "after_sensitive"),
	"secret": _secret(type, object.filter(marks, {"before_sensitive", "after_sensitive"})),
}

_of_skipped(resource) := {
	"key": _stored_key(resource),
	"address": resource.address,
	"type": resource.type,
	"place": {},
	"fate": "stay",
	"before": resource.values,
	"after": resource.values,
	"unknown": {},
	"sensitive": _object_at(resource, "sensitive_values"),
	"secret": _secret(resource.type, [plan.sensitive_marks(resource)]),
}

_change_key(change) := _key(change.address, change.deposed) if {
	change.deposed
} else := change.address

_stored_key(resource) := _key(resource.address, object.get(resource, "deposed_key", ""))

# A deposed object shares its address with the one that replaced it.
_key(address, deposed) := names.join_with(" ", address, deposed) if {
	deposed != ""
} else := address

_fate(actions) := "replace" if {
	actions == {"create", "delete"}
} else := "forget_and_create" if {
	actions == {"create", "forget"}
} else := action if {
	some action in {"create", "delete", "forget"}
	actions == {action}
} else := "stay"

# The change of a resource that is taken out of the configuration may have its values from before the refresh.
# Some releases leave a forgotten resource's values out of its change.
_values_before(change, key) := values if {
	change.actions == ["delete"]
	values := _stored_values(key)
} else := change.before if {
	is_object(change.before)
} else := values if {
	values := _stored_values(key)
} else := {}

_stored_values(key) := _stored[key].values

_object_at(holder, key) := holder[key] if {
	is_object(holder[key])
} else := {}

default _secret(_, _) := false

_secret(type, sides) if {
	some marks in sides
	plan.any_marked(marks, adapters.sensitive_attributes(type))
}
