# METADATA
# title: The launch templates that instances, Auto Scaling groups and EKS node groups launch from
package capacity_gate.launch_templates

import data.capacity_gate.groups
import data.capacity_gate.launch_targets
import data.capacity_gate.references
import data.capacity_gate.sides

# METADATA
# description: |
#   One for each template that a resource names. It has the `candidates` that the template may be, the `template`
#   itself if that is certain, and the instance `types` that an Auto Scaling group's overrides give it.
#   It has an `older_version` if the plan gives the template a target that the version in use lacks.
#   A resource with no template has none.
uses(side, resource) := [_use(side, resource, place, types) | some place, types in _places(resource)]

_plain := {"path": ["launch_template", 0], "id": "id", "name": "name"}

_mixed := ["mixed_instances_policy", 0, "launch_template", 0]

_names_one(resource, place) if is_object(object.get(resource.values, place.path, null))

_specified_at(path) := {
	"path": array.concat(path, ["launch_template_specification", 0]),
	"id": "launch_template_id",
	"name": "launch_template_name",
}

# An override has a type, or null if it is unknown or chosen by requirements, and may have a template of its own.
_places(resource) := groups.of_pairs(pairs) if {
	overrides := object.get(resource.values, array.concat(_mixed, ["override"]), [])
	count(overrides) > 0
	pairs := [[_place_of_override(resource, i), _type_of(override)] | some i, override in overrides]
} else := {place: [] | some place in _whole_places; _names_one(resource, place)}

_whole_places := [_plain, _specified_at(_mixed)]

_type_of(override) := override.instance_type if {
	override.instance_type != ""
} else := null

_place_of_override(group, i) := own if {
	own := _specified_at(array.concat(_mixed, ["override", i]))
	_names_one(group, own)
} else := _specified_at(_mixed)

_use(side, resource, place, types) := object.union_n([{"candidates": name, "types": types}, certain, older]) if {
	name := _names(side, resource, place)
	version := _version(resource, array.concat(place.path, ["version"]))
	templates := [template | [only] := sort(name); [template] := _by_name(side)[only]]
	certain := {"template": template | some template in templates; _is_latest(version, template)}
	older := {key: value |
		side == "after"
		some template in templates
		launch_targets.is_retargeted(template)
		_is_older(version, template)
		not launch_targets.has_target("", resource)
		some key, value in {"template": template, "older_version": version}
	}
}

_version(resource, path) := "$Default" if {
	sides.value(resource, path) == ""
} else := "$Default" if {
	sides.value(resource, path) == null
	sides.is_left_out(resource, path)
} else := sides.value(resource, path)

# An edit makes a new version of a template, and leaves the default where it was.
_is_older("$Default", template) if {
	not template.values.update_default_version == true
	is_number(template.values.default_version)
	template.values.default_version <= template.change.change.before.latest_version
}

_is_older(version, template) if {
	regex.match(`^\d+$`, version)
	to_number(version) <= template.change.change.before.latest_version
}

# The names of the templates that it may be: by ID, by name, by reference, or else all the new ones within reach.
_names(side, resource, place) := {id} if {
	id := sides.value(resource, array.concat(place.path, [place.id]))
	_by_name(side)[id]
} else := {name} if {
	name := _named(resource, sides.value(resource, array.concat(place.path, [place.name])))
	_by_name(side)[name]
} else := set() if {
	not null in {sides.value(resource, array.concat(place.path, [key])) | some key in [place.id, place.name]}
} else := found if {
	found := _names_in(side, references.addresses(references.at(resource, place.path), {"aws_launch_template"}))
	count(found) > 0
} else := set() if {
	_is_from_elsewhere(resource, place)
} else := _names_in(side, reach.addresses) | places if {
	reach := references.reach(references.module_of(resource.address), {"aws_launch_template"})
	places := {name | some module in reach.modules; name := ["new templates", module]; _by_name(side)[name]}
}

# AWS fills in whichever of the ID and the name is left out, so one that is known is enough.
_is_from_elsewhere(resource, place) if {
	some key in [place.id, place.name]
	not sides.value(resource, array.concat(place.path, [key])) in {null, "", "unknown"}
}

_names_in(side, addresses) := {references.name_in(_by_name(side), address) | some address in addresses}

# A name is unique in an account's region.
_named(resource, name) := [references.root_of(resource.address), object.get(resource.values, "region", null), name] if {
	is_string(name)
}

_by_name(side) := groups.of_pairs(pairs) if {
	pairs := [[name, template] | some template in sides.of(side, "aws_launch_template"); some name in names_of(template)]
}

names_of(template) := union({
	{name | some name in references.names_of(template.address)},
	{template.values.id | is_string(template.values.id)},
	{_named(template, template.values.name) | template.values.name},
	{name | sides.is_new(template); some name in references.places(template.address, "new templates")},
})

# The plan shows only the latest version of a template.
_is_latest(version, template) if {
	not regex.match(`^"?\d+"?$`, json.marshal(version))
} else if {
	sides.is_new(template)
} else if {
	to_number(version) == template.values.latest_version
}
