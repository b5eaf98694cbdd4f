package capacity_gate.rules.mismatched_consumer_test

import data.capacity_gate.made_consumers_test as given
import data.capacity_gate.made_test as made

a := given.held("a", {"instance_platform": "Linux/UNIX", "availability_zone_id": "use1-az1"})

fitting := given.template(given.by_id("cr-a"), {"name": "gpu", "latest_version": 2})

kept := made.keep("aws_launch_template.t", fitting)

wrong := given.template(given.by_id("cr-a"), {"instance_type": "m5.large"})

new_template(values) := made.create("aws_launch_template.t", object.union(fitting, values))

new_group(values) := made.create("aws_autoscaling_group.g", given.scaling(values))

with_data(changes, stored) := given.lines(given.plan(changes, stored, []), {})

test_an_old_mismatch_is_told_only_when_one_side_changes if {
	given.warnings([a, made.keep("aws_launch_template.t", wrong)]) == set()
	edited := made.update("aws_launch_template.t", fitting, wrong)
	given.only(given.warnings([a, edited]), ["mismatched_consumer aws_launch_template.t", "m5.large, not p5.48xlarge"])

	grouped := made.keep("aws_launch_template.t", object.union(wrong, given.by_group))
	joined := made.update("capacity_group.g", given.group([]), given.group(["cr-a"]))
	given.only(given.warnings([a, grouped, joined]), ["mismatched_consumer"])
}

test_it_can_be_waived if {
	document := given.plan([a, new_template(wrong)], [], [])
	suggested := made.approved(made.finding("mismatched_consumer", document, {}).waivers[0])
	given.lines(document, {"waivers": [suggested]}) == set()
}

test_what_the_plan_does_not_show_is_taken_to_fit if {
	every change in [
		new_template(object.union(wrong, given.by_id("cr-elsewhere"))),
		made.unknown(new_template({"instance_type": null}), {"instance_type": true}),
		new_template({"image_id": "ami-elsewhere", "network_interfaces": [{"subnet_id": "subnet-elsewhere"}]}),
	] {
		given.warnings([a, change]) == set()
	}
}

test_a_reservation_of_another_state_is_known_by_its_id if {
	row := {
		"id": "cr-a", "kind": "block", "state": "active", "instance_type": "p5.48xlarge", "instance_count": 1,
		"region": "us-east-1", "availability_zone": "us-east-1b", "availability_zone_id": "use1-az2",
		"start_date": null, "end_date": null,
	}
	listing := made.read("capacity_reservations.all", {"reservations": [row]})
	found := with_data([new_template({"placement": [{"availability_zone": "us-east-1a"}]})], [listing])
	given.only(found, ["meant for cr-a", "us-east-1a, not us-east-1b", "capacity-block"])
}

subnet(id, zone, zone_id) := made.read(
	concat(".", ["aws_subnet", id]),
	{"id": id, "availability_zone": zone, "availability_zone_id": zone_id},
)

test_a_groups_zones_are_those_of_its_subnets if {
	filter := {"name": "availability-zone", "values": ["us-east-1c"]}
	search := made.read("aws_subnets.c", {"ids": ["c"], "filter": [filter]})
	stored := [subnet("a", "us-east-1a", "use1-az1"), subnet("b", "us-east-1b", "use1-az2"), search]
	found := with_data([a, kept, new_group({"vpc_zone_identifier": ["b", "c"]})], stored)
	given.only(found, ["aws_autoscaling_group.g", "us-east-1b or us-east-1c, not", "add a subnet in us-east-1a"])
	with_data([a, kept, new_group({"vpc_zone_identifier": ["a", "b"]})], stored) == set()
	with_data([a, kept, new_group({"vpc_zone_identifier": ["b", "elsewhere"]})], stored) == set()
}

test_zone_ids_decide_where_names_differ_between_accounts if {
	group := new_group({"vpc_zone_identifier": ["s"]})
	with_data([a, kept, group], [subnet("s", "us-east-1b", "use1-az1")]) == set()
	given.only(with_data([a, kept, group], [subnet("s", "us-east-1a", "use1-az2")]), ["use1-az2, not use1-az1"])
}

test_zone_names_are_not_compared_across_plans if {
	values := {"instance_type": "m5.large", "placement": [{"availability_zone": "us-east-1b"}]}
	plans := [
		{"path": "owner.json", "contents": given.plan([a], [], [])},
		{"path": "user.json", "contents": given.plan([new_template(values)], [], [])},
	]
	given.only(given.lines(plans, {}), ["it launches the type m5.large, not p5.48xlarge."])
}

test_a_list_of_zones_pairs_names_with_ids if {
	by_id := given.held("a", {"availability_zone": null, "availability_zone_id": "use1-az1"})
	zones := made.read("aws_availability_zones.all", {"names": ["us-east-1a"], "zone_ids": ["use1-az1"]})
	changes := [by_id, kept, new_group({"availability_zones": ["us-east-1b"]})]
	given.only(with_data(changes, [zones]), ["us-east-1b, not us-east-1a"])
	with_data(changes, []) == set()
}

test_an_image_gives_the_platform if {
	every details, count_of_warnings in {"Linux/UNIX": 0, "Ubuntu Pro Linux": 1, "Red Hat BYOL Linux": 0} {
		image := made.read("aws_ami.i", {"id": "ami-1", "platform_details": details})
		count(with_data([a, new_template({"image_id": "ami-1"})], [image])) == count_of_warnings
	}
	windows := new_template({"image_id": "resolve:ssm:/aws/service/ami-windows-latest/Full"})
	given.only(given.warnings([a, windows]), ["platform Windows, not Linux/UNIX", "choose an image"])
}

test_a_reservation_in_a_placement_group_needs_it if {
	clustered := given.held("a", {"placement_group_arn": "arn:aws:ec2:us-east-1:111111111111:placement-group/near"})
	given.only(given.warnings([clustered, new_template({})]), ["no placement group", "in the placement group near"])
	given.only(given.warnings([clustered, new_template({"placement": [{"group_name": "far"}]})]), ["far, not near"])
	near := made.keep("aws_placement_group.near", {"name": "near", "placement_group_id": "pg-0123456789abcdef0"})
	given.warnings([clustered, near, new_template({"placement": [{"group_id": "pg-0123456789abcdef0"}]})]) == set()
	given.warnings([clustered, kept, new_group({"placement_group": "near"})]) == set()
}

test_a_dedicated_vpc_may_give_the_tenancy if {
	vpc := made.keep("aws_vpc.v", {"instance_tenancy": "dedicated"})
	given.warnings([given.held("a", {"tenancy": "dedicated"}), vpc, new_template({})]) == set()
}

overriding(overrides) := made.create("aws_autoscaling_group.g", {"mixed_instances_policy": [{"launch_template": [{
	"launch_template_specification": [{"launch_template_id": "unknown", "launch_template_name": "gpu"}],
	"override": overrides,
}]}]})

test_overrides_replace_the_templates_type if {
	other := new_template({"instance_type": "m5.large"})
	given.warnings([a, other, overriding([{"instance_type": "g6.xlarge"}, {"instance_type": "p5.48xlarge"}])]) == set()
	given.warnings([a, other, overriding([{"instance_type": null, "instance_requirements": [{}]}])]) == set()

	elsewhere := {"instance_type": "p5.48xlarge", "launch_template_specification": [{"launch_template_id": "lt-2"}]}
	found := given.warnings([a, kept, overriding([{"instance_type": "g6.xlarge"}, elsewhere])])
	given.only(found, ["aws_autoscaling_group.g", "add an override for p5.48xlarge"])
}

test_a_template_that_several_groups_share_has_one_finding if {
	spot := new_template({"instance_market_options": [{"market_type": "spot"}]})
	second := made.create("aws_autoscaling_group.h", given.scaling({}))
	given.only(given.warnings([a, spot, new_group({}), second]), ["mismatched_consumer aws_launch_template.t", "Spot"])
}

test_an_older_version_of_a_template_is_not_compared if {
	every version, count_of_warnings in {"1": 0, "2": 1} {
		group := new_group({"availability_zones": ["us-east-1b"], "launch_template": [{"id": "lt-1", "version": version}]})
		count(given.warnings([a, kept, group])) == count_of_warnings
	}
}

test_spot_in_any_form_is_a_mismatch if {
	mixed := object.union(overriding([]).change.after.mixed_instances_policy[0], {"instances_distribution": [{
		"on_demand_base_capacity": 0,
		"on_demand_percentage_above_base_capacity": 0,
	}]})
	every change, remedy in {
		made.update("aws_autoscaling_group.g", {}, {"mixed_instances_policy": [mixed]}): "on_demand_base_capacity",
		made.create("aws_eks_node_group.g", given.scaling({"capacity_type": "SPOT"})): `"ON_DEMAND"`,
		made.create("aws_spot_instance_request.r", given.by_id("cr-a")): "aws_instance",
	} {
		given.only(given.warnings([a, kept, change]), ["Spot", remedy])
	}
}

test_a_node_group_on_a_block_needs_both_markets if {
	block := made.keep("capacity_block.b", object.union(made.bought_block(1, 1, 2), {"id": "cr-a"}))
	market := new_template({"instance_market_options": [{"market_type": "capacity-block"}]})
	group := made.create("aws_eks_node_group.g", given.scaling({"capacity_type": "CAPACITY_BLOCK"}))
	given.warnings([block, market, group]) == set()
	given.only(given.warnings([block, kept, group]), ["mismatched_consumer aws_launch_template.t"])
	on_demand := made.create("aws_eks_node_group.g", given.scaling({}))
	given.only(given.warnings([block, market, on_demand]), ["aws_eks_node_group.g", `"CAPACITY_BLOCK"`])
}

test_slices_and_loans_take_what_their_source_does if {
	topology := made.keep("capacity_topology.t", {"source_id": "cr-a", "slices": {"x": {"id": "cr-x"}}})
	loan := made.keep("capacity_loan.l", {"source_id": "cr-x", "id": "cr-l"})
	on_slice := new_template(object.union(wrong, given.by_id("cr-x")))
	given.only(given.warnings([a, topology, loan, on_slice]), [`capacity_topology.t.slices["x"]`, "m5.large"])
	given.only(given.warnings([a, topology, loan, new_template(given.by_id("cr-l"))]), ["a loan takes only"])
	given.warnings([topology, on_slice]) == set()
}

fill := made.keep("capacity_fill.f", made.filled(
	2,
	[made.part("cr-f", "p5.48xlarge", "a", 2)],
	{"instance_types": ["p5.48xlarge", "p5en.48xlarge"]},
))

test_a_group_has_the_whole_of_a_fill_and_an_id_one_part if {
	second := {"instance_type": "p5en.48xlarge"}
	group := made.keep("capacity_group.g", given.group(["cr-f"]))
	given.warnings([fill, group, new_template(object.union(second, given.by_group))]) == set()
	given.only(given.warnings([fill, new_template(object.union(second, given.by_id("cr-f")))]), ["not p5.48xlarge"])
	given.only(given.warnings([fill, new_template(given.by_id("fill-1"))]), ["not a reservation's ID", "capacity_group"])
}

test_hashicorps_groups_are_read if {
	group := made.keep("aws_resourcegroups_group.g", {"arn": "arn:group"})
	member := made.keep("aws_resourcegroups_resource.m", {"group_arn": "arn:group", "resource_arn": given.arn("cr-a")})
	given.only(given.warnings([a, group, member, new_template(object.union(wrong, given.by_group))]), ["m5.large"])
}

bought := made.create("capacity_reservation.b", made.reservation(1))

# A template whose target is not known until apply.
aiming(name, type) := made.unknown(
	made.create(concat(".", ["aws_launch_template", name]), object.union(given.aimed({}), {"instance_type": type})),
	given.aimed({"capacity_reservation_id": true}),
)

referring(name, reference) := given.block(
	concat(".", ["aws_launch_template", name]),
	given.aimed({"capacity_reservation_id": {"references": [reference]}}),
)

test_a_good_template_does_not_hide_a_bad_one if {
	changes := [bought, aiming("good", "p5.48xlarge"), aiming("bad", "m5.large")]
	every reference, words in {"capacity_reservation.b.id": "meant for", "local.id": "does not show its target"} {
		document := given.plan(changes, [], [referring("good", reference), referring("bad", reference)])
		given.only(given.lines(document, {}), ["mismatched_consumer aws_launch_template.bad", words])
	}
}

test_an_unknown_id_is_not_that_of_an_old_reservation if {
	given.lines(given.plan([a, aiming("t", "m5.large")], [], [referring("t", "local.id")]), {}) == set()
}

test_a_sole_consumer_is_told_of_once_unless_the_settings_part_the_rules if {
	document := given.plan([bought, aiming("t", "m5.large")], [], [referring("t", "capacity_reservation.b.id")])
	given.only(given.lines(document, {}), ["unconsumed"])
	count(given.lines(document, {"severity": {"mismatched_consumer": "deny"}})) == 2
	waivers := [made.waiver("unconsumed", "capacity_reservation.b", {})]
	given.only(given.lines(document, {"waivers": waivers}), ["mismatched_consumer"])
}
