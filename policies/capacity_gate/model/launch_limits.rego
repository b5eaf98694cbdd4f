# METADATA
# title: What launch templates, instances, Auto Scaling groups and EKS node groups launch
# description: Each gives limits, as fit.rego describes them, from its own arguments.
package capacity_gate.launch_limits

import data.capacity_gate.configuration
import data.capacity_gate.fit
import data.capacity_gate.groups
import data.capacity_gate.placements
import data.capacity_gate.platforms
import data.capacity_gate.sides

# The arguments that a finding may print.
printed := {
	"instance_type", "instance_types", "region", "availability_zone", "availability_zones", "placement",
	"placement_group", "tenancy", "instance_market_options", "capacity_type", "ami_type", "mixed_instances_policy",
}

# The limits that a resource writes out.
written(type, resource) := groups.joined([
	_given(resource, "region", ["region"]),
	_of_type(type, resource),
	[limit |
		sides.value(resource, ["capacity_reservation_specification", 0, _preference]) == "none"
		some limit in fit.limit("preference", _preference, ["none"])
	],
])

_preference := "capacity_reservation_preference"

_of_type("aws_launch_template", resource) := _of_template(resource)

_of_type("aws_instance", resource) := _of_instance(resource)

_of_type("aws_spot_instance_request", resource) := _of_spot_request(resource)

_of_type("aws_autoscaling_group", resource) := _of_scaling_group(resource)

_of_type("aws_eks_node_group", resource) := _of_node_group(resource)

_of_template(template) := groups.joined([
	_given(template, "instance_type", ["instance_type"]),
	_given(template, "zone", ["placement", 0, "availability_zone"]),
	_subnets(template, ["network_interfaces", 0, "subnet_id"]),
	_given(template, "tenancy", ["placement", 0, "tenancy"]),
	_given(template, "market", ["instance_market_options", 0, "market_type"]),
	_placement_group(template, ["placement", 0, "group_name"]),
	_placement_group(template, ["placement", 0, "group_id"]),
	platforms.image_limits(template, "image_id"),
])

_of_instance(instance) := groups.joined([
	_instance(instance),
	_given(instance, "market", ["instance_market_options", 0, "market_type"]),
])

_of_spot_request(request) := array.concat(
	_instance(request),
	fit.limit("market", "aws_spot_instance_request", ["spot"]),
)

_of_scaling_group(group) := groups.joined([
	_zones(group, "availability_zones", "vpc_zone_identifier"),
	_placement_group(group, ["placement_group"]),
	[limit | _is_all_spot(group); some limit in fit.limit("market", "instances_distribution", ["spot"])],
])

_of_node_group(group) := groups.joined([
	_given(group, "instance_type", ["instance_types"]),
	_subnets(group, ["subnet_ids"]),
	fit.limit("platform", "ami_type", platforms.of_family(sides.value(group, ["ami_type"]))),
	fit.limit("market", "capacity_type", object.get(_node_markets, [sides.value(group, ["capacity_type"])], [])),
])

_node_markets := {
	"": ["on-demand", "interruptible-capacity-reservation"],
	"ON_DEMAND": ["on-demand", "interruptible-capacity-reservation"],
	"SPOT": ["spot"],
	"CAPACITY_BLOCK": ["capacity-block"],
}

_instance(instance) := groups.joined([
	_given(instance, "instance_type", ["instance_type"]),
	_zones(instance, "availability_zone", "subnet_id"),
	_given(instance, "tenancy", ["tenancy"]),
	_placement_group(instance, ["placement_group"]),
	_placement_group(instance, ["placement_group_id"]),
	platforms.image_limits(instance, "ami"),
])

_given(resource, key, path) := fit.limit(key, _last(path), _values(sides.value(resource, path)))

_values(value) := value if {
	is_array(value)
} else := [value | value != ""]

_last(path) := path[count(path) - 1]

# Subnets come first, since beside them the zones are only what AWS last reported.
_zones(resource, zones, subnets) := limits if {
	limits := _subnets(resource, [subnets])
	limits != []
} else := [] if {
	_is_moved(resource, subnets)
} else := _given(resource, "zone", [zones])

_is_moved(resource, subnets) if {
	before := resource.change.change.before[subnets]
	not resource.values[subnets] == before
}

_subnets(resource, path) := [] if {
	sides.value(resource, path) == ""
} else := placements.subnet_limits(resource, path, _last(path))

_placement_group(resource, path) := fit.limit("placement_group", _last(path), _values(name)) if {
	name := placements.group_name(resource, path)
}

# A share that is left out shows as 0 in the plan of a new group, so there it counts only if it is written.
_is_all_spot(group) if {
	distribution := group.values.mixed_instances_policy[0].instances_distribution[0]
	distribution.on_demand_percentage_above_base_capacity == 0
	_has_no_base(group)
	_has_a_share(group)
}

_base := ["mixed_instances_policy", 0, "instances_distribution", 0, "on_demand_base_capacity"]

_has_no_base(group) if sides.value(group, _base) in {0, ""}

# A base that is left out is unknown in the plan of a new group, and AWS takes 0.
_has_no_base(group) if {
	sides.value(group, _base) == null
	sides.is_left_out(group, _base)
}

_has_a_share(group) if not sides.is_new(group)

_has_a_share(group) if {
	policy := configuration.block_of(group.change).expressions.mixed_instances_policy[0]
	policy.instances_distribution[0].on_demand_percentage_above_base_capacity
}

# The keys that a resource sets, whether or not their values are known. For these it overrides its launch template.
overriding(type, resource) := {key |
	some key, paths in _paths[type]
	some path in paths
	sides.value(resource, path) != ""
}

_instance_paths := {
	"instance_type": [["instance_type"]],
	"tenancy": [["tenancy"]],
	"market": [["instance_market_options"]],
	"placement_group": [["placement_group"], ["placement_group_id"]],
	"platform": [["ami"]],
}

_paths := {
	"aws_instance": _instance_paths,
	"aws_spot_instance_request": object.union(_instance_paths, {"market": [["spot_type"]]}),
	"aws_launch_template": {
		"instance_type": [["instance_type"], ["instance_requirements"]],
		"tenancy": [["placement", 0, "tenancy"]],
		"market": [["instance_market_options"]],
		"placement_group": [["placement", 0, "group_name"], ["placement", 0, "group_id"]],
		"platform": [["image_id"]],
	},
	"aws_autoscaling_group": {
		"instance_type": [["mixed_instances_policy", 0, "launch_template", 0, "override"]],
		"placement_group": [["placement_group"]],
	},
	"aws_eks_node_group": {"instance_type": [["instance_types"]]},
}

# What AWS takes for the keys that nothing sets. `parts` are the resources that make the launch.
defaults(type, except, parts) := [limit |
	some [key, argument, value] in array.concat(_defaults, object.get(_defaults_of, type, []))
	not key in except
	not _is_up_to_the_vpc(key, parts)
	some limit in fit.limit(key, argument, [value])
]

_is_up_to_the_vpc("tenancy", parts) if placements.may_be_in_a_dedicated_vpc(parts)

_defaults := [
	["tenancy", "tenancy", "default"],
	["market", "market_type", "on-demand"],
	["placement_group", "placement_group", ""],
]

_defaults_of := {"aws_eks_node_group": [
	["instance_type", "instance_types", "t3.medium"],
	["platform", "ami_type", "Linux/UNIX"],
]}
