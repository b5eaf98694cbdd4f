# METADATA
# title: Mistakes in the settings
# description: Each has a `problem`, and most have the `path` of the setting. The rule unreadable_plan words them.
package capacity_gate.settings_check

import data.capacity_gate.calendar
import data.capacity_gate.catalog
import data.capacity_gate.settings
import data.capacity_gate.settings_schema
import data.capacity_gate.stray_settings
import data.capacity_gate.waiver

# A waiver in the wrong list breaks every rule of that list, and has one fix. So it is one mistake.
mistakes contains {"problem": "misplaced_waiver", "path": path} if some path in _misplaced_waivers

mistakes contains mistake if {
	some mistake in _found
	not _is_in_misplaced_waiver(mistake)
}

_is_in_misplaced_waiver(mistake) if {
	some path in _misplaced_waivers
	array.slice(mistake.path, 0, count(path)) == path
}

_is_in_misplaced_waiver({"problem": "not_a_map"}) if [] in _misplaced_waivers

_misplaced_waivers contains node.path if {
	some node in _nodes
	_looks_like_waiver(node.value)
	_parent(node.path) != ["waivers"]
	_field(_parent(node.path)).is == "list"
}

# It was added to settings that had nothing under "capacity".
_misplaced_waivers contains [] if _looks_like_waiver(_first(data.capacity))

# OPA infers the type of exported settings, and refuses to compile data.capacity[0] where they are a map.
_first(items) := items[0]

_looks_like_waiver(value) if count({"rule", "address"} & object.keys(value)) == 2

_found contains mistake if some mistake in stray_settings.mistakes

_found contains {"problem": "not_a_map"} if {
	data.capacity != null
	not is_object(data.capacity)
}

_found contains {"problem": "unknown_key", "path": node.path, "known": _keys_under(parent)} if {
	some node in _nodes
	parent := _parent(node.path)
	_field(parent).is == "map"
	not _field(node.path)
}

_found contains {"problem": "wrong_value", "path": node.path, "value": node.value, "field": field} if {
	some node in _filled_nodes
	field := _field(node.path)
	not _fits(field, node.value)
}

_found contains {"problem": "missing_key", "path": node.path, "key": key} if {
	some node in _nodes
	some key in _field(node.path).needs
	object.get(node.value, key, null) == null
}

_found contains {"problem": "missing_key", "path": ["floors", i], "key": key} if {
	some i, entry in settings.entries("floors")
	entry.unit != "hourly_spend"
	some key in ["instance_types", "region"]
	object.get(entry, key, []) == []
}

_found contains {"problem": "type_without_size", "path": ["floors", i], "unit": entry.unit, "type": type} if {
	some i, entry in settings.entries("floors")
	entry.unit in {"gpu", "vcpu", "ptu", "model_unit", "slot"}
	some type in entry.instance_types
	not catalog.size_under(entry, type)
}

_found contains {"problem": "needless_basis", "path": ["floors", i]} if {
	some i, entry in settings.entries("floors")
	entry.basis
	entry.unit != "hourly_spend"
}

_found contains {"problem": "unbounded_waiver", "path": ["waivers", i]} if {
	some i, entry in settings.entries("waivers")
	entry.rule == "above_floor"
	not entry.up_to
}

_found contains {"problem": "empty_requirement", "path": ["requirements", i]} if {
	some i, entry in settings.entries("requirements")
	count({"capacity_guarantee", "single_tenant"} & object.keys(entry)) == 0
}

_found contains {"problem": "projects_without_gpus", "path": ["clusters", i]} if {
	some i, entry in settings.entries("clusters")
	count(entry.runai_projects) > 0
	not entry.physical_gpus
}

_found contains {"problem": "ends_before_start", "path": [key, i]} if {
	some key in ["held_elsewhere", "waivers"]
	some i, entry in settings.entries(key)
	calendar.seconds(entry.end) <= calendar.seconds(entry.start)
}

# The values and the keys that must name a rule. Only the rules know their names, so unreadable_plan checks these.
rule_values contains node if {
	some node in _filled_nodes
	_field(node.path).is == "rule"
}

rule_keys contains {"path": node.path, "key": _last(node.path)} if {
	some node in _nodes
	_field(_parent(node.path)).keyed_by_rule
}

# Every value in the settings, at any depth.
_nodes := [{"path": path, "value": value} |
	walk(settings.given, [path, value])
	path != []
]

_filled_nodes := [node |
	some node in _nodes
	not _left_empty(node)
	not _needless_placeholder(node)
]

# A waiver that says that a resource holds nothing has no type or region to fill in.
_needless_placeholder(node) if {
	["waivers", i, key] = node.path
	node.value == waiver.placeholders[key]
	to_number(settings.given.waivers[i].count) == 0
}

_left_empty(node) if {
	node.value == null
	is_string(_last(node.path))
	not _never_blank(node.path)
}

_never_blank(path) if _field(path).never_blank

# A waiver of a limit on cost has only its up_to to bound it.
_never_blank(["waivers", i, "up_to"]) if {
	lower(settings.given.waivers[i].rule) in {"above_monthly_cost", "above_non_cancellable"}
}

_last(path) := array.reverse(path)[0]

_parent(path) := array.slice(path, 0, count(path) - 1)

_fields := {split(key, "."): field | some key, field in settings_schema.fields}

# The schema's entry for a path: the one of that name, or else its parent's *.
_field(path) := {"is": "map"} if {
	path == []
} else := field if {
	field := _fields[_schema_path(path)]
} else := _fields[array.concat(_schema_path(_parent(path)), ["*"])]

_schema_path(path) := [_schema_step(step) | some step in path]

_schema_step(step) := "*" if {
	is_number(step)
} else := replace(step, ".", "_")

_keys_under(path) := {_last(schema_path) |
	some schema_path, _ in _fields
	_parent(schema_path) == _schema_path(path)
}

_fits(field, _) if field.is == "rule"

_fits(field, value) if type_name(value) in _json_types[field.is]

_fits(field, value) if {
	field.is == "text"
	regex.match(object.get(field, "like", `\S`), value)
}

_fits(field, value) if {
	field.is == "number"
	type_name(value) in {"string", "number"}
	number := to_number(value)
	number >= object.get(field, "least", 0)
	number <= object.get(field, "most", number)
}

_fits(field, value) if {
	field.is == "time"
	calendar.seconds(value)
}

_fits(field, value) if lower(value) in field.of

# YAML reads a bare off as false.
_fits(field, false) if "off" in field.of

_json_types := {"list": {"array"}, "map": {"object"}, "flag": {"boolean"}, "label": {"string", "number"}}
