# METADATA
# title: Mistakes in the settings
package capacity_gate.settings_check

import data.capacity_gate.calendar
import data.capacity_gate.limits
import data.capacity_gate.settings
import data.capacity_gate.settings_schema
import data.capacity_gate.stray_settings
import data.capacity_gate.words

problems contains "capacity must be a map of settings" if {
	data.capacity != null
	not is_object(data.capacity)
}

problems contains problem if some problem in stray_settings.problems

problems contains sprintf("%s is not a setting; %s", [_place(node.path), _allowed(_parent(node.path))]) if {
	some node in _nodes
	_spec(_parent(node.path)).is == "map"
	not _spec(node.path)
}

problems contains sprintf("%s is not a rule that can be changed; use %s", [_place(node.path), words.listed(keys)]) if {
	some node in _nodes
	keys := _spec(_parent(node.path)).keys
	not _last(node.path) in keys
}

problems contains sprintf("%s must be %s, not %s", [_place(node.path), _wanted(spec), json.marshal(node.value)]) if {
	some node in _nodes
	not _left_empty(node)
	spec := _spec(node.path)
	not _fits(spec, node.value)
}

problems contains sprintf("%s needs %s", [_place(node.path), key]) if {
	some node in _nodes
	some key in _spec(node.path).needs
	object.get(node.value, key, null) == null
}

problems contains sprintf("capacity.floors[%d] needs %s", [i, key]) if {
	some i, entry in settings.entries("floors")
	entry.unit != "hourly_spend"
	some key in ["instance_types", "region"]
	object.get(entry, key, []) == []
}

problems contains sprintf(message, [i, entry.unit, type]) if {
	some i, entry in settings.entries("floors")
	entry.unit in {"gpu", "vcpu"}
	some type in entry.instance_types
	not limits.size(entry, type)
	message := "capacity.floors[%d] counts in %s, and the catalog has none for %s; correct the type, or set units_per_instance"
}

problems contains sprintf("capacity.waivers[%d] needs up_to, the number of instances that it waives", [i]) if {
	some i, entry in settings.entries("waivers")
	entry.rule == "above_floor"
	not entry.up_to
}

problems contains sprintf("capacity.requirements[%d] needs capacity_guarantee or single_tenant", [i]) if {
	some i, entry in settings.entries("requirements")
	count({"capacity_guarantee", "single_tenant"} & object.keys(entry)) == 0
}

problems contains sprintf("capacity.clusters[%d] needs physical_gpus, to hold its runai_projects to", [i]) if {
	some i, entry in settings.entries("clusters")
	count(entry.runai_projects) > 0
	not entry.physical_gpus
}

problems contains sprintf("capacity.%s[%d] must end after it starts", [key, i]) if {
	some key in ["held_elsewhere", "waivers"]
	some i, entry in settings.entries(key)
	calendar.seconds(entry.end) <= calendar.seconds(entry.start)
}

_nodes := [{"path": path, "value": value} | walk(settings.given, [path, value]); path != []]

_left_empty(node) if {
	node.value == null
	is_string(_last(node.path))
}

_last(path) := array.reverse(path)[0]

_parent(path) := array.slice(path, 0, count(path) - 1)

_pattern(path) := concat(".", [_step(step) | some step in path])

_step(step) := "*" if {
	is_number(step)
} else := replace(step, ".", "_")

_spec(path) := {"is": "map"} if {
	path == []
} else := spec if {
	spec := settings_schema.fields[_pattern(path)]
} else := settings_schema.fields[_pattern(array.concat(_parent(path), [0]))]

_place(path) := concat("", array.concat(["capacity"], [_selector(step) | some step in path]))

_selector(step) := sprintf("[%d]", [step]) if {
	is_number(step)
} else := sprintf(".%s", [step])

_allowed(path) := sprintf("use %s", [words.listed({_last(steps) |
	some key, _ in settings_schema.fields
	steps := split(key, ".")
	concat(".", _parent(steps)) == _pattern(path)
})])

_fits(spec, value) if {
	spec.is == "list"
	is_array(value)
}

_fits(spec, value) if {
	spec.is == "map"
	is_object(value)
}

_fits(spec, value) if {
	spec.is == "flag"
	is_boolean(value)
}

_fits(spec, value) if {
	spec.is == "text"
	regex.match(object.get(spec, "like", `\S`), value)
}

_fits(spec, value) if {
	spec.is == "label"
	type_name(value) in {"string", "number"}
}

_fits(spec, value) if {
	spec.is == "number"
	type_name(value) in {"string", "number"}
	to_number(value) >= object.get(spec, "least", 0)
	not _above(to_number(value), spec)
}

_fits(spec, value) if {
	spec.is == "time"
	calendar.seconds(value)
}

_fits(spec, value) if lower(value) in spec.of

# YAML reads a bare off as false.
_fits(spec, false) if "off" in spec.of

_above(number, spec) if number > spec.most

_wanted(spec) := sprintf("one of %s", [concat(", ", spec.of)]) if {
	spec.is == "choice"
} else := sprintf("a name such as %s", [spec.example]) if {
	spec.example
} else := "a share from 0 to 1, such as 0.4" if {
	spec.most
} else := sprintf("a number of %v or more", [spec.least]) if {
	spec.least
} else := {
	"list": "a list",
	"map": "a map",
	"flag": "true or false",
	"text": "text",
	"label": "text",
	"number": "a number of 0 or more, with a decimal point and no thousands separator",
	"time": "a date with the year first, such as 2027-03-01",
}[spec.is]
