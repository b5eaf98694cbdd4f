# METADATA
# title: Launch templates, instances, Auto Scaling groups and EKS node groups, as consumers
# description: |
#   What launches from a template is one consumer together with it. A template is a consumer on its own only if
#   nothing in the plan is seen to launch into its target.
package capacity_gate.launchers

import data.capacity_gate.bypassed_template
import data.capacity_gate.fit
import data.capacity_gate.groups
import data.capacity_gate.launch_limits
import data.capacity_gate.launch_targets
import data.capacity_gate.launch_templates
import data.capacity_gate.plan
import data.capacity_gate.references
import data.capacity_gate.sides

_launching_types := {"aws_instance", "aws_spot_instance_request", "aws_autoscaling_group", "aws_eks_node_group"}

types := _launching_types | {"aws_launch_template"}

# These launch from a template too, and may name other instance types. Only that is read of them.
_fleet_arguments := {
	"aws_ec2_fleet": "launch_template_config",
	"aws_spot_fleet_request": "launch_template_config",
	"aws_batch_compute_environment": "compute_resources",
}

reads := types | object.keys(_fleet_arguments)

# Whether any of them has a target. A large plan may have many that do not.
exist(side) if {
	some type in types
	some resource in sides.of(side, type)
	launch_targets.has_target(type, resource)
}

# As consumers.rego describes them.
on(side) := array.concat(
	_joined([_launched(launch) | some launch in _launches(side); _aiming(launch)]),
	[_alone(side, template) |
		some template in sides.of(side, "aws_launch_template")
		launch_targets.has_target("aws_launch_template", template)
		not template.address in _launched_from(side)
		not _is_abandoned(side, template)
	],
)

# An Auto Scaling group with a target of its own has a way to launch for each of its templates.
_joined(launched) := [object.union(parts[0], whole) |
	some parts in groups.by_key(launched, [[each.address, each.aimed_by] | some each in launched])
	whole := {
		"ways": [way | some part in parts; some way in part.ways],
		"changing": true in {part.changing | some part in parts},
		"secret": true in {part.secret | some part in parts},
	}
]

# Each resource that may have a target, once for each template that it names.
_launches(side) := [object.union(use, {"type": type, "resource": resource}) |
	some type in _launching_types
	some resource in sides.of(side, type)
	_may_have_a_target(type, resource)
	some use in _or_no_template(launch_templates.uses(side, resource))
]

_may_have_a_target(type, resource) if {
	launch_targets.has_target(type, resource)
} else if {
	resource.values.launch_template[0]
} else if {
	resource.values.mixed_instances_policy[0]
}

_or_no_template([]) := [{"candidates": set(), "types": [], "has_no_template": true}]

_or_no_template(uses) := uses if uses != []

# The resource whose target a launch has.
_aiming(launch) := launch.resource if {
	launch_targets.has_target(launch.type, launch.resource)
} else := launch.template if {
	launch_targets.has_target("aws_launch_template", launch.template)
}

_launched_from(side) := {launch.template.address |
	some launch in _launches(side)
	_aiming(launch).address == launch.template.address
}

# The templates that something launched from and now does not, since it has another. Their targets no longer count.
abandoned := {template.address |
	edited := {change.address |
		some type in _launching_types
		some change in plan.changes_of(type)
		change.change.actions == ["update"]
		object.filter(change.change.before, _template_arguments) != object.filter(change.change.after, _template_arguments)
	}
	count(edited) > 0
	some launch in _launches("before")
	launch.resource.address in edited
	template := launch.template
	not launch.resource.address in _with_unknown_template
	every name in launch_templates.names_of(template) {
		not _open_keys("after")[name]
	}
}

_with_unknown_template := {resource.address |
	some type in _launching_types
	some resource in plan.staying(type)
	some argument in _template_arguments
	resource.unknown[argument] == true
}

_template_arguments := {"launch_template", "mixed_instances_policy"}

_is_abandoned("after", template) if template.address in abandoned

_launched(launch) := object.union(launch_targets.aim(aiming), {
	"address": launch.resource.address,
	"aimed_by": aiming.address,
	"ways": [{"limits": array.concat(own, _inherited(launch, own)), "set_on": set_on}],
	"changing": true in {sides.is_changing(part) | some part in parts},
	"secret": true in {plan.any_marked(part.sensitive, launch_limits.printed) | some part in parts},
}) if {
	aiming := _aiming(launch)
	parts := object.filter(launch, {"resource", "template"})
	set_on := {role: part.address | some role, part in parts}
	own := fit.placed(_own_limits(launch), "resource", launch.resource)
}

_own_limits(launch) := groups.joined([
	launch_limits.written(launch.type, launch.resource),
	fit.limit("instance_type", "override", launch.types),
	launch_targets.limits(launch.resource),
	fit.limit("version", "version", [object.get(launch, "older_version", null)]),
	[limit |
		launch.has_no_template
		some limit in launch_limits.defaults(launch.type, _overriding(launch), [launch.resource])
	],
])

_overriding(launch) := launch_limits.overriding(launch.type, launch.resource)

# What its template sets and it does not. What neither sets is AWS's default, and is mended where it can be set.
_inherited(launch, own) := groups.joined([
	fit.placed(array.concat(kept, on_template), "template", launch.template),
	fit.placed(on_resource, "resource", launch.resource),
]) if {
	overridden := _overriding(launch) | _keys_replaced(launch, own)
	kept := [limit | some limit in _template_limits(launch.template); not limit.key in overridden]
	parts := [launch.resource, launch.template]
	unset := launch_limits.defaults(launch.type, overridden | _set_by(launch.template), parts)
	on_resource := [limit | some limit in unset; limit.key in {"instance_type", "platform"}]
	on_template := [limit | some limit in unset; not limit in on_resource]
} else := []

# A node group's capacity_type does not replace its template's market: a block needs both.
_keys_replaced(launch, own) := union({
	{limit.key | some limit in own} - {"market"},
	{key | some limit in own; limit.key in _zone_keys; some key in _zone_keys},
	{key | _aiming(launch).address == launch.resource.address; some key in ["preference", "id"]},
})

_zone_keys := {"zone", "zone_id"}

_template_limits(template) := array.concat(
	launch_limits.written("aws_launch_template", template),
	launch_targets.limits(template),
)

_set_by(template) := launch_limits.overriding("aws_launch_template", template)

_alone(side, template) := object.union(launch_targets.aim(template), {
	"address": template.address,
	"aimed_by": template.address,
	"ways": [_with_bypass(side, template, way)],
	"changing": sides.is_changing(template),
	"secret": plan.any_marked(template.sensitive, launch_limits.printed),
}) if {
	open := {key | some name in launch_templates.names_of(template); some keys in _open_keys(side)[name]; some key in keys}
	unset := launch_limits.defaults("aws_launch_template", _set_by(template), [template])
	limits := [limit | some limit in array.concat(_template_limits(template), unset); not limit.key in open]
	way := {"limits": fit.placed(limits, "template", template), "set_on": {"template": template.address}}
}

_with_bypass(side, template, way) := {
	"limits": array.concat(way.limits, fit.placed(bypass.limits, "resource", bypass.group)),
	"set_on": object.union(way.set_on, {"resource": bypass.group.address}),
} if {
	side == "after"
	bypass := bypassed_template.found
	bypass.template == template.address
	every name in launch_templates.names_of(template) {
		not _open_keys(side)[name]
	}
} else := way

# Maps a template's name to the keys that something which may launch from it overrides.
_open_keys(side) := groups.of_pairs(pairs) if {
	launches := {[name, _overriding(launch)] | some launch in _launches(side); some name in launch.candidates}
	fleets := {[name, {"instance_type", "zone", "zone_id", "placement_group"}] |
		some type, argument in _fleet_arguments
		some fleet in sides.of(side, type)
		some name in _templates_of_fleet(fleet, argument)
	}
	pairs := sort(launches | fleets)
}

_templates_of_fleet(fleet, argument) := found if {
	sources := references.at(fleet, [argument])
	addresses := references.addresses(sources, {"aws_launch_template"})
	ids := {id | walk(fleet.values[argument], [_, id]); startswith(id, "lt-")}
	found := ids | {name | some address in addresses; some name in references.names_of(address)}
	count(found) > 0
} else := {["new templates", references.root_of(fleet.address)] | plan.any_marked(fleet.unknown, {argument})}
