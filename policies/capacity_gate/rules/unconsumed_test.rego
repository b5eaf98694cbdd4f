package capacity_gate.rules.unconsumed_test

import data.capacity_gate.made_test as made

new := object.union(made.create("capacity_reservation.a", made.reservation(1)), {"name": "a"})

configured(change, module) := object.union(made.plan([change], [made.four]), {"configuration": {"root_module": module}})

use := {"references": ["capacity_reservation.a.id", "capacity_reservation.a"]}

test_an_output_alone_is_no_use if {
	made.finding("unconsumed", configured(new, {"outputs": {"id": {"expression": use}}}), {}).severity == "warn"
}

test_a_modules_output_may_be_a_use if {
	inner := object.union(new, {"address": `module.m["a.b"].capacity_reservation.a`, "module_address": `module.m["a.b"]`})
	made.report(
		configured(inner, {"module_calls": {"m": {"module": {"outputs": {"id": {"expression": use}}}}}}),
		{},
	).findings == set()
}

target(references) := {"capacity_reservation_specification": [{"capacity_reservation_target": [reservation]}]} if {
	reservation := {"capacity_reservation_id": references}
}

block(address, expressions) := {
	"mode": "managed",
	"type": split(address, ".")[0],
	"name": split(address, ".")[1],
	"expressions": expressions,
}

named(change) := object.union(change, {"name": regex.replace(split(change.address, ".")[1], `\[.*`, "")})

launcher(address, values) := named(made.create(address, object.union(
	{"instance_type": "p5.48xlarge", "capacity_reservation_specification": [{}]},
	values,
)))

template(values) := launcher("aws_launch_template.t", values)

targeting := block("aws_launch_template.t", target(use))

# Maps each address that gets a warning to its message.
warnings(changes, module) := {found.address: found.message |
	document := object.union(made.plan(changes, [made.four]), {"configuration": {"root_module": module}})
	some found in made.report(document, {}).findings
	found.rule in {"unconsumed", "the_verdict_depends_on_wording"}
}

warning(changes, blocks) := warnings(changes, {"resources": blocks})[changes[0].address]

spot := {"instance_market_options": [{"market_type": "spot"}]}

block_market := {"instance_market_options": [{"market_type": "capacity-block"}]}

test_a_template_that_fits_is_a_use if {
	fitting := template({"placement": [{"availability_zone": "us-east-1a", "tenancy": null}]})
	warnings([new, fitting], {"resources": [targeting]}) == {}
}

test_a_template_that_can_never_use_it_says_why if {
	every values, reason in {
		{"instance_type": "p5en.48xlarge"}: "the type p5en.48xlarge, not p5.48xlarge",
		{"region": "us-west-2"}: "the region us-west-2, not us-east-1",
		{"placement": [{"availability_zone": "us-east-1b"}]}: "the zone us-east-1b, not us-east-1a",
		{"capacity_reservation_specification": [{"capacity_reservation_preference": "none"}]}: "is none",
		spot: "Spot",
		block_market: "another kind of reservation",
	} {
		contains(warning([new, template(values)], [targeting]), reason)
	}
}

test_tenancy_must_match if {
	dedicated := object.union(new, {"change": {"after": {"tenancy": "dedicated"}}})
	contains(warning([dedicated, template({})], [targeting]), "default tenancy, not dedicated")
	not warning([dedicated, template({"placement": [{"tenancy": "dedicated"}]})], [targeting])
	not warning([dedicated, made.unknown(template({}), {"placement": [{"tenancy": true}]})], [targeting])
}

test_a_block_needs_its_market if {
	bought := named(made.create("capacity_block.a", made.block(1, 1, 2)))
	blocks := [block("aws_launch_template.t", target({"references": ["capacity_block.a.id", "capacity_block.a"]}))]
	contains(warning([bought, template({})], blocks), "capacity-block market")
	not warning([bought, template(block_market)], blocks)
}

test_an_instance_has_the_defaults_that_it_leaves_out if {
	dedicated := object.union(new, {"change": {"after": {"tenancy": "dedicated"}}})
	instance := made.unknown(launcher("aws_instance.i", {}), {"tenancy": true, "availability_zone": true})
	contains(warning([dedicated, instance], [block("aws_instance.i", target(use))]), "default tenancy")
	not warning([new, instance], [block("aws_instance.i", target(use))])
}

test_a_tag_or_an_alarm_is_no_use if {
	untargeted := template({"capacity_reservation_specification": []})
	every other in [
		block("aws_launch_template.t", {"tags": use}),
		block("aws_autoscaling_group.g", {"tag": [{"value": use}]}),
		block("aws_cloudwatch_metric_alarm.idle", {"dimensions": use}),
	] {
		contains(warning([new, untargeted], [other]), "only in a tag")
	}
}

test_a_target_that_cannot_be_read_may_be_a_use if {
	through_a_local := object.union(target({"references": ["local.id"]}), {"instance_type": use})
	not warning([new, template({})], [block("aws_launch_template.t", through_a_local)])
	not warning([new, template({})], [block("aws_launch_template.t", {"instance_type": use})])
}

test_one_use_that_works_is_enough if {
	second := launcher("aws_launch_template.u", {})
	not warning([new, template(spot), second], [targeting, block("aws_launch_template.u", target(use))])
	share := named(made.create("capacity_share.s", {}))
	not warning([new, template(spot), share], [targeting, block("capacity_share.s", {"reservation_arns": use})])
}

test_a_fleet_may_override_the_type if {
	fleet := named(made.create("aws_ec2_fleet.f", {}))
	launching := block(fleet.address, {"launch_template_config": [{"id": {"references": ["aws_launch_template.t"]}}]})
	not warning([new, template({"instance_type": "m5.large"}), fleet], [targeting, launching])
}

test_a_target_is_followed_through_a_group if {
	group := named(made.create("capacity_group.g", {}))
	grouping := block("capacity_group.g", {"reservation_arns": use})
	blocks := [grouping, block("aws_launch_template.t", target({"references": ["capacity_group.g"]}))]
	contains(warning([new, group, template(spot)], blocks), "Spot")
	not warning([new, group, template({})], blocks)
	not warning([new, group], [grouping])
}

test_a_target_is_followed_into_a_module if {
	inner := object.union(template(spot), {"address": "module.m.aws_launch_template.t", "module_address": "module.m"})
	module := {"resources": [block("aws_launch_template.t", target({"references": ["var.id"]}))]}
	found := warnings([new, inner], {"module_calls": {"m": {"expressions": {"id": use}, "module": module}}})
	contains(found[new.address], "module.m.aws_launch_template.t targets it")
}

test_each_instance_is_held_to_its_own_template if {
	changes := [
		object.union(new, {"address": `capacity_reservation.a["x"]`, "index": "x"}),
		object.union(new, {"address": `capacity_reservation.a["y"]`, "index": "y"}),
		object.union(launcher(`aws_launch_template.t["x"]`, {}), {"index": "x"}),
		object.union(launcher(`aws_launch_template.t["y"]`, spot), {"index": "y"}),
	]
	by_value := block("aws_launch_template.t", target({"references": ["each.value.id", "each.value"]}))
	every templates in [
		block("aws_launch_template.t", target({"references": ["capacity_reservation.a", "each.key"]})),
		object.union(by_value, {"for_each_expression": {"references": ["capacity_reservation.a"]}}),
	] {
		object.keys(warnings(changes, {"resources": [templates]})) == {`capacity_reservation.a["y"]`}
	}
}

test_a_sensitive_type_is_not_shown if {
	marks := {"change": {"after_sensitive": {"instance_type": true}}}
	contains(warning([new, object.union(template({"instance_type": "m5.large"}), marks)], [targeting]), "withheld")
}

test_only_what_can_launch_or_hand_on_is_a_use if {
	every address, count_of_warnings in {"aws_iam_policy.p": 1, "aws_ssm_parameter.p": 1, "helm_release.p": 0} {
		user := named(made.unknown(made.create(address, {}), {"values": true}))
		found := warnings([new, user], {"resources": [block(address, {"values": use})]})
		count(found) == count_of_warnings
	}
}

test_a_modules_output_is_no_use_where_the_plan_shows_what_launches if {
	inner := object.union(new, {"address": "module.m.capacity_reservation.a", "module_address": "module.m"})
	calls := {"m": {"module": {"outputs": {"id": {"expression": use}}}}}
	warnings([inner, template({"capacity_reservation_specification": []})], {"module_calls": calls})[inner.address]
	outside := block("aws_launch_template.t", target({"references": ["module.m.id", "module.m"]}))
	warnings([inner, template({})], {"module_calls": calls, "resources": [outside]}) == {}
}
