# METADATA
# title: Each resource that commits money, before and after the plan
# description: The fate of a record is create, stay, replace, delete, forget, or forget_and_create.
package capacity_gate.records

import data.capacity_gate.adapters
import data.capacity_gate.plan

listed := array.concat(_changed, _skipped)

_committing := {type | some type in plan.types; _commits(type)}

_commits(type) if type in adapters.types

_commits(type) if adapters.unadapted(type)

_stored := {_key(resource.address, object.get(resource, "deposed_key", "")): resource |
	some resource in plan.stored
	resource.type in _committing
	resource.mode == "managed"
}

_changed := [record |
	some change in plan.changes
	change.type in _committing
	change.mode == "managed"
	key := _key(change.address, object.get(change, "deposed", ""))
	record := {
		"key": key,
		"address": change.address,
		"previous_address": object.get(change, "previous_address", change.address),
		"type": change.type,
		"place": object.filter(change, {"module_address", "type", "name", "index"}),
		"sensitive": _map(object.get(change.change, "after_sensitive", null)),
		"fate": _fate({action | some action in change.change.actions}),
		"before": _before(object.get(change.change, "before", null), key),
		"after": _map(object.get(change.change, "after", null)),
		"unknown": _map(object.get(change.change, "after_unknown", null)),
		"secret": _secret([object.get(change.change, side, false) | some side in ["before_sensitive", "after_sensitive"]]),
	}
]

_planned_keys := {key | some record in _changed; some key in [record.key, record.previous_address]}

_skipped := [record |
	some key, resource in _stored
	not key in _planned_keys
	record := {
		"key": key,
		"address": resource.address,
		"type": resource.type,
		"place": {},
		"sensitive": _map(object.get(resource, "sensitive_values", null)),
		"fate": "stay",
		"before": resource.values,
		"after": resource.values,
		"unknown": {},
		"secret": _secret([object.get(resource, "sensitive_values", false)]),
	}
]

_key(address, "") := address

_key(address, deposed) := concat(" ", [address, deposed]) if deposed != ""

_fate(actions) := "replace" if {
	actions == {"create", "delete"}
} else := "forget_and_create" if {
	actions == {"create", "forget"}
} else := action if {
	some action in {"create", "delete", "forget"}
	actions == {action}
} else := "stay"

# Some releases leave a forgotten resource's values out of its change.
_before(values, _) := values if is_object(values)

_before(values, key) := object.get(_stored, [key, "values"], {}) if not is_object(values)

_map(value) := value if {
	is_object(value)
} else := {}

_printed := {
	"instance_type", "instance_count", "region", "availability_zone", "commitment", "commitment_days",
	"start_date", "end_date", "duration_days", "earliest_start", "latest_end", "ultraserver_count",
	"specific_reservation", "specific_sku_properties", "sku", "model_units", "resources", "total_target_capacity",
	"zone", "time_window", "delete_at_time", "instance_type_specifications", "model", "model_arn", "type", "plan",
}

default _secret(_) := false

_secret(marks) if true in marks

_secret(marks) if {
	some mark in marks
	some key, value in mark
	key in _printed
	plan.marked(value)
}
