package capacity_gate.launchers_test

import data.capacity_gate.made_consumers_test as given
import data.capacity_gate.made_test as made

a := given.held("a", {"instance_platform": "Linux/UNIX"})

fitting := given.template(given.by_id("cr-a"), {"latest_version": 1, "default_version": 1})

kept := made.keep("aws_launch_template.t", fitting)

new_group(values) := made.create("aws_autoscaling_group.g", given.scaling(values))

lines(changes, blocks) := given.lines(given.plan(changes, [], blocks), {})

refers(written) := {"references": written}

counted(change, index) := object.union(change, {"index": index})

new_subnet(i, zone) := counted(made.create(sprintf("aws_subnet.p[%d]", [i]), {"availability_zone": zone}), i)

in_new_subnets(change) := made.unknown(change, {"vpc_zone_identifier": true})

subnets_are(written) := [given.block("aws_autoscaling_group.g", {"vpc_zone_identifier": refers(written)})]

test_a_list_of_new_subnets_may_hold_a_literal_id if {
	changes := [a, kept, new_subnet(0, "us-east-1b")]
	blocks := subnets_are(["aws_subnet.p[0].id"])
	found := lines(array.concat(changes, [in_new_subnets(new_group({}))]), blocks)
	given.only(found, ["do not seem to", "us-east-1b, not us-east-1a, unless vpc_zone_identifier also has a literal ID"])

	before := given.scaling({"vpc_zone_identifier": ["subnet-elsewhere"]})
	edited := in_new_subnets(made.update("aws_autoscaling_group.g", before, given.scaling({})))
	lines(array.concat(changes, [edited]), blocks) == set()
}

test_a_computed_index_warns_only_if_every_subnet_is_wrong if {
	group := counted(in_new_subnets(made.create("aws_autoscaling_group.g[0]", given.scaling({}))), 0)
	every zone, count_of_warnings in {"us-east-1a": 0, "us-east-1c": 1} {
		changes := [a, kept, new_subnet(0, "us-east-1b"), new_subnet(1, zone), group]
		count(lines(changes, subnets_are(["aws_subnet.p", "count.index"]))) == count_of_warnings
	}
}

# A template whose target is not known until apply.
aiming(address, argument) := made.unknown(
	made.create(address, object.union(given.aimed({}), {"instance_type": "p5.48xlarge"})),
	given.aimed({argument: true}),
)

target_is(argument, written) := object.union(
	given.block("aws_launch_template.t", given.aimed({argument: refers(written)})),
	{"address": "aws_launch_template.t"},
)

test_a_computed_index_may_lead_to_a_spare_reservation if {
	other := made.sized(1, {"instance_type": "p4d.24xlarge"})
	first := counted(made.create("capacity_reservation.r[0]", other), 0)
	second := counted(made.create("capacity_reservation.r[1]", made.reservation(1)), 1)
	templates := [counted(aiming(sprintf("aws_launch_template.t[%d]", [i]), "capacity_reservation_id"), i) |
		some i in [0, 1]
	]
	blocks := [target_is("capacity_reservation_id", ["capacity_reservation.r", "count.index"])]
	every used in [templates, [templates[0]]] {
		given.only(lines(array.concat([first, second], used), blocks), ["unconsumed capacity_reservation.r[0]"])
	}
}

retargeted(values) := made.update(
	"aws_launch_template.t",
	object.union(fitting, given.untargeted),
	object.union_n([fitting, {"latest_version": null}, values]),
)

on_version(version) := made.keep("aws_autoscaling_group.g", {"launch_template": [{"id": "lt-1", "version": version}]})

test_an_older_version_misses_a_new_target if {
	every version, remedy in {"$Default": "update_default_version", "": "update_default_version", "1": "latest_version"} {
		given.only(given.warnings([a, retargeted({}), on_version(version)]), ["before this target", remedy])
	}
}

test_a_version_that_has_the_target_draws_no_warning if {
	every changes in [
		[a, retargeted({}), on_version("$Latest")],
		[a, retargeted({}), on_version("2")],
		[a, retargeted({"update_default_version": true}), on_version("$Default")],
		[a, retargeted({"default_version": 2}), on_version("$Default")],
		[a, made.update("aws_launch_template.t", fitting, object.union(fitting, {"key_name": "new"})), on_version("1")],
	] {
		given.warnings(changes) == set()
	}
}

mixed(distribution) := {"mixed_instances_policy": [{
	"instances_distribution": [distribution],
	"launch_template": [{"launch_template_specification": [{"launch_template_id": "lt-1"}]}],
}]}

test_a_base_that_is_left_out_is_all_spot if {
	share := {"on_demand_percentage_above_base_capacity": 0}
	unknown := {"mixed_instances_policy": [{"instances_distribution": [{"on_demand_base_capacity": true}]}]}
	changes := [a, kept, made.unknown(made.create("aws_autoscaling_group.g", mixed(share)), unknown)]
	written := {"on_demand_percentage_above_base_capacity": {"constant_value": 0}}
	given.only(lines(changes, [given.block("aws_autoscaling_group.g", mixed(written))]), ["Spot"])

	with_base := object.union(written, {"on_demand_base_capacity": refers(["local.base"])})
	lines(changes, [given.block("aws_autoscaling_group.g", mixed(with_base))]) == set()
}

group_arn := "arn:aws:resource-groups:us-east-1:111111111111:group/g"

test_a_known_target_in_the_wrong_argument_is_named if {
	group := made.keep("capacity_group.g", object.union(given.group(["cr-a"]), {"arn": group_arn}))
	every target, words in {
		{"capacity_reservation_id": given.arn("cr-a")}: "a reservation's ARN in capacity_reservation_id",
		{"capacity_reservation_id": group_arn}: "move the group's arn",
		{"capacity_reservation_resource_group_arn": "cr-a"}: "which takes a group's ARN",
	} {
		template := made.create("aws_launch_template.t", given.template(given.aimed(target), {}))
		given.only(given.warnings([a, group, template]), ["mismatched_consumer", words])
	}
}

bought := made.create("capacity_reservation.b", made.reservation(1))

test_a_reference_in_the_wrong_argument_is_named if {
	group := made.unknown(made.create("capacity_group.g", {}), {"arn": true, "reservation_arns": true})
	members := given.block("capacity_group.g", {"reservation_arns": refers(["capacity_reservation.b.arn"])})
	grouped := [bought, group, aiming("aws_launch_template.t", "capacity_reservation_id")]
	found := lines(grouped, [members, target_is("capacity_reservation_id", ["capacity_group.g.arn"])])
	given.only(found, ["a group's ARN in capacity_reservation_id"])

	every argument in ["capacity_reservation_id", "capacity_reservation_resource_group_arn"] {
		changes := [bought, aiming("aws_launch_template.t", argument)]
		given.only(lines(changes, [target_is(argument, ["capacity_reservation.b.arn"])]), ["reservation's ARN in", argument])
	}
}

test_only_its_own_vpc_can_make_a_launch_dedicated if {
	vpc := made.keep("aws_vpc.v", {"id": "vpc-1", "instance_tenancy": "dedicated"})
	changes := [given.held("a", {"tenancy": "dedicated"}), vpc, kept, new_group({"vpc_zone_identifier": ["s"]})]
	every id, count_of_warnings in {"vpc-1": 0, "vpc-2": 1} {
		subnet := made.keep("aws_subnet.s", {"id": "s", "vpc_id": id})
		count(given.warnings(array.concat(changes, [subnet]))) == count_of_warnings
	}
	every reference, count_of_warnings in {"aws_vpc.v.id": 0, "local.vpc": 0, "aws_vpc.other.id": 1} {
		subnet := made.create("aws_subnet.s", {"id": "s"})
		blocks := [given.block("aws_subnet.s", {"vpc_id": refers([reference])})]
		count(lines(array.concat(changes, [subnet]), blocks)) == count_of_warnings
	}
}

test_a_parameters_name_gives_the_platform if {
	template := made.create("aws_launch_template.t", object.union(fitting, {"image_id": "ami-1"}))
	every name, count_of_warnings in {
		"/aws/service/ami-windows-latest/Full": 1,
		"/aws/service/ami-amazon-linux-latest/al2023": 0,
		"/team/ami-windows-latest/Full": 0,
	} {
		parameter := made.read("aws_ssm_parameter.p", {"name": name, "value": "ami-1"})
		count(given.lines(given.plan([a, template], [parameter], []), {})) == count_of_warnings
	}
}

test_the_only_group_may_have_the_wrong_template if {
	targeted := [bought, aiming("aws_launch_template.t", "capacity_reservation_id"), new_group({})]
	blocks := [target_is("capacity_reservation_id", ["capacity_reservation.b.id"])]
	twin := made.keep("aws_launch_template.u", given.template(given.untargeted, {}))
	document := given.plan(array.concat(targeted, [twin]), [], blocks)
	given.only(given.lines(document, {}), ["does not seem to", "launches from aws_launch_template.u"])

	output := {"id": {"expression": refers(["aws_launch_template.t.id"])}}
	given.lines(object.union(document, {"configuration": {"root_module": {"outputs": output}}}), {}) == set()
	every others in [
		[made.keep("aws_launch_template.u", given.template(given.untargeted, {"instance_type": "m5.large"}))],
		[twin, made.create("aws_autoscaling_group.h", given.scaling({}))],
	] {
		lines(array.concat(targeted, others), blocks) == set()
	}
}
