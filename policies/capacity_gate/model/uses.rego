# METADATA
# title: What uses a reservation
# description: A consumer that can run in it does, and so does a resource that hands it on to consumers elsewhere.
package capacity_gate.uses

import data.capacity_gate.adapters
import data.capacity_gate.aims
import data.capacity_gate.configuration
import data.capacity_gate.consumers
import data.capacity_gate.groups
import data.capacity_gate.launchers
import data.capacity_gate.manifests
import data.capacity_gate.names
import data.capacity_gate.plan
import data.capacity_gate.plan_files
import data.capacity_gate.references
import data.capacity_gate.target_groups
import data.capacity_gate.targets

reads := union({consumers.reads, object.keys(_sharing), _deploying})

# The argument by which a resource gives a reservation, or a part of it, to others.
_sharing := {"capacity_share": "reservation_arns", "aws_ram_resource_association": "resource_arn"}

_dividing := {"capacity_topology": "source_id", "capacity_loan": "source_id"}

# These may hold a consumer that the gate cannot read.
_deploying := {
	"helm_release", "aws_cloudformation_stack", "aws_cloudformation_stack_set", "aws_cloudcontrolapi_resource",
	"aws_ecs_capacity_provider", "aws_emr_cluster", "aws_emr_instance_fleet", "aws-parallelcluster_cluster",
	"awscc_ec2_launch_template", "awscc_ec2_ec2_fleet", "awscc_autoscaling_auto_scaling_group",
}

# Whether anything may use any reservation. If nothing does, none of them need be asked about.
exist if {
	consumers.exist("after")
} else if {
	count(_exported_names) > 0
} else if {
	count(plan.types & _other_users) > 0
}

_other_users := union({object.keys(_sharing), object.keys(_dividing), _deploying, aims.group_types})

# The targets that count as used together. The holder of a purchase is its address.
held_by(holder) := object.get(_by_holder, holder, [])

_by_holder := groups.by_key(targets.listed, [target.holder | some target in targets.listed])

# A consumer can run in it, or may do so where the plan does not show.
is_consumed(holder) if {
	some target in held_by(holder)
	some how in ["names", "may"]
	consumers.fitting("after", how, target) != []
}

# It is shared, or given to something that may hold a consumer.
is_handed_on(holder) if _is_among(holder, _shared_names | _deployed_names)

_is_among(holder, wanted) if {
	count(wanted) > 0
	some target in held_by(holder)
	some name in (target.member_names | target_groups.names_of("after", target))
	name in wanted
}

# Something targets, groups, divides or shares it, whether or not that can work.
has_any(holder) if {
	exist
	_has_any(holder)
}

_has_any(holder) if {
	is_consumed(holder)
} else if {
	miss(holder).is_seen
} else if {
	_has_other(holder)
}

# Something may use it that is not a consumer in the plan. A group does, unless the plan shows what launches into it.
_has_other(holder) if {
	is_handed_on(holder)
} else if {
	_is_among(holder, _names_in(_dividing) | _exported_names)
} else if {
	some target in held_by(holder)
	some group in target_groups.holding("after", target)
	count(group.names & _targeted_names) == 0
}

_targeted_names := {name | some consumer in consumers.on("after"); some name in consumer.names}

is_idle(holder) if {
	not is_consumed(holder)
	not _has_other(holder)
}

# METADATA
# description: |
#   The first `consumer` that aims at a holder, its `misfits`, and how many `others` there are. `is_seen` is false if
#   the plan only shows that it may. It is undefined if there is none.
miss(holder) := [found |
	some how in ["names", "may"]
	some target in held_by(holder)
	aiming := consumers.aiming(how, target)
	found := {
		"consumer": aiming.first,
		"others": aiming.count - 1,
		"misfits": consumers.nearest(aiming.first, [target]).misfits,
		"is_seen": how == "names",
	}
][0]

_shared_names := _names_in(_sharing)

_names_in(arguments) := {name |
	some type, argument in arguments
	some resource in plan.staying(type)
	aim := aims.at(resource, [argument], "reservations")
	some name in (aim.names | aim.may)
}

# What a module gives its caller. It counts only in a plan with nothing that launches, which would show the use.
_exported_names := {name |
	count(plan.types & launchers.types) == 0
	manifests.of("after", "class") == []
	some called in {change.module_address | some change in plan.changes; change.type in targets.types}
	plan_files.local(called) != ""
	sources := references.of_outputs(names.join(called, "."))
	some name in aims.names_of(references.addresses(sources, targets.types), "reservations")
}

# What such a resource refers to outside its labels, or has the ID or ARN of.
_deployed_names := {name |
	some type in _deploying
	some resource in plan.staying(type)
	some argument in (_arguments(resource) - _labels)
	some name in _names_given(resource, argument)
}

_arguments(resource) := object.keys(resource.values) | object.keys(resource.unknown)

_labels := {"tags", "tags_all", "description"}

_names_given(resource, argument) := ids | referred if {
	ids := {id | some id in regex.find_n(`cr-[0-9a-f]{17}`, json.marshal(object.get(resource.values, argument, "")), -1)}
	referred := {name |
		some kind in ["reservations", "groups"]
		some name in aims.traced(resource, [argument], kind).names
	}
}

# The addresses of the purchases that a block in their own module names, if only in a tag.
mentioned := {change.address |
	count(_mentions_by_module) > 0
	some type in (adapters.types & plan.types)
	some change in plan.changes_of(type)
	names.join_with(".", type, change.name) in _mentions_by_module[object.get(change, "module_address", "")]
}

_mentions_by_module := {module: found |
	some module in ({""} | {change.module_address | some change in plan.changes})
	found := _mentions(configuration.module_path({"module_address": module}))
	count(found) > 0
}

_mentions(path) := configuration.references_in([object.filter(block, {"expressions", "for_each_expression"}) |
	some block in configuration.module_at(path).resources
	not block.type in adapters.types
])
