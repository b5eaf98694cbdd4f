package capacity_gate.rules.mistyped_settings_test

import data.capacity_gate.made_test as made

addition := [made.create("capacity_reservation.a", made.reservation(2))]

floor_with(fields) := {"floors": [object.union(made.floor_of("p5.48xlarge", "us-east-1", 1), fields)]}

holding(fields) := {"held_elsewhere": [object.union(
	{"instance_type": "p5.48xlarge", "region": "us-east-1", "count": 3},
	fields,
)]}

message(changes, settings) := made.finding("mistyped_settings", made.plan(changes, [made.four]), settings).message

denied := {"deny mistyped_settings"}

warned := {"warn mistyped_settings"}

test_a_floor_with_an_unreal_name_denies_and_names_the_nearest if {
	every fields, nearest in {
		{"instance_types": ["p5.48xl"]}: "p5.48xlarge",
		{"region": "us-east1"}: "us-east-1",
		{"region": "useast1"}: "us-east-1",
		{"zones": ["us-east1a"]}: "us-east-1a",
		{"zones": ["us-east-2a"]}: "us-east-1a",
	} {
		made.check(addition, floor_with(fields)) == denied
		contains(message(addition, floor_with(fields)), concat("", ["the nearest is ", nearest]))
	}
}

test_a_zone_id_of_another_region_denies if {
	contains(message(addition, floor_with({"zones": ["use2-az4"], "floor": 9})), "the nearest is use1-az4")
}

test_googles_types_are_checked_by_their_form if {
	every type in ["a3-highgpu-8", "n1-standard-8x", "gpu:nvidia-tesla-t5"] {
		made.check([], floor_with({"instance_types": [type], "region": "us-east4"})) == warned
	}
}

test_with_no_addition_it_warns_at_its_place if {
	found := made.finding("mistyped_settings", made.plan([], []), floor_with({"region": "us-east1"}))
	[found.severity, found.address] == ["warn", "capacity.floors[0]"]
}

test_the_real_parts_must_fit if {
	made.check(addition, floor_with({"instance_types": ["p5.48xl"], "region": "eu-west-1"})) == warned
	made.check(addition, floor_with({"instance_types": ["m5.large"], "region": "us-east1"})) == warned
	made.check(addition, floor_with({"instance_types": ["n1-standrd-8"], "region": "us-east1"})) == warned
}

test_what_would_restrict_denies_and_the_rest_warns if {
	requirement := {"instance_types": ["p5.48xl"], "region": "us-east-1", "single_tenant": true}
	successor := {"from": "p5.48xlarge", "to": "p5en.48xl", "until": "2026-07-01"}
	every settings, want in {
		holding({"instance_type": "p5.48xl"}): denied,
		holding({"instance_type": "p5.48xl", "end": "2026-05-01"}): warned,
		{"requirements": [requirement]}: denied,
		{"successors": [successor]}: denied,
		{"successors": [object.union(successor, {"to": "a3-highgpu-8g"})]}: denied,
		{"quotes": [{"instance_type": "p5.48xl"}]}: warned,
		{"waivers": [made.waiver("no_floor", "*", {"region": "us-esat-1"})]}: warned,
	} {
		made.check(addition, settings) == want
	}
}

test_a_guarantee_may_be_meant_for_a_savings_plan if {
	requirement := {"instance_types": ["p5.48xl"], "region": "us-east-1", "capacity_guarantee": true}
	settings := {"requirements": [requirement], "floors": [{"unit": "hourly_spend", "floor": 9}]}
	"deny mistyped_settings" in made.check([made.create("aws_savingsplans_savings_plan.a", {"commitment": "1"})], settings)
}

test_a_declared_shape_does_not_vouch_for_itself if {
	stack := made.keep("aws_cloudformation_stack.a", {"template_url": "s3://bucket/key", "region": "us-east-1"})
	declared := made.waiver("unsized", "aws_cloudformation_stack.a", {"instance_type": "p5.48xl", "count": 4})
	made.check(array.concat(addition, [stack]), {"waivers": [declared]}) == denied
}

test_a_name_that_the_plan_uses_is_real if {
	new := {"instance_type": "p9.96xlarge", "region": "xx-east-1", "availability_zone": "xx-east-1q"}
	settings := floor_with({"instance_types": ["p9.96xlarge"], "region": "xx-east-1", "zones": ["xx-east-1q"]})
	made.check([made.create("capacity_reservation.a", made.sized(1, new))], settings) == set()
}

test_real_names_of_every_form if {
	every fields in [
		{"instance_types": ["p9.96xlarge"], "units_per_instance": {"p9.96xlarge": 8}},
		{"zones": ["us-east-1f", "use1-az6", "us-east-1-atl-2a", "use1-atl2-az1"]},
		{"region": "ap-southeast-2", "zones": ["apse2-az1"]},
		{"instance_types": ["a3-megagpu-8g", "gpu:nvidia-l4"], "region": "us-east4", "zones": ["us-east4-a"]},
		{"instance_types": ["Standard_ND96isr_H100_v5", "ptu:gpt-4o"], "region": "eastus2", "zones": ["1"]},
	] {
		made.check([], floor_with(fields)) == set()
	}
}

test_a_teams_own_cloud_has_its_own_names if {
	settings := floor_with({"instance_types": ["h100"], "region": "oslo"})
	made.check([], settings) == warned
	made.check([], settings) == set() with data.capacity_gate.adapters.types as {"acme_lease"}
	made.check([], floor_with({"region": "us-east1"})) == warned with data.capacity_gate.adapters.types as {"acme_lease"}
}

test_a_slip_onto_a_real_name_warns if {
	every settings in [
		floor_with({"region": "us-east-2"}),
		floor_with({"instance_types": ["p5e.48xlarge"]}),
		floor_with({"zones": ["us-east-1b"]}),
		holding({"region": "us-west-1"}),
		holding({"instance_type": "p5en.48xlarge"}),
		{"requirements": [{"instance_types": ["p5e.48xlarge"], "region": "us-east-1", "single_tenant": true}]},
		{"successors": [{"from": "p4d.24xlarge", "to": "p5e.48xlarge", "until": "2026-07-01"}]},
	] {
		made.check(addition, settings) == warned
	}
}

test_a_slip_in_a_declared_shape_warns if {
	stack := made.keep("aws_cloudformation_stack.a", {"template_url": "s3://bucket/key", "region": "us-east-1"})
	declared := made.waiver("unsized", "aws_cloudformation_stack.a", {"instance_type": "p5e.48xlarge", "count": 4})
	made.check(array.concat(addition, [stack]), {"waivers": [declared]}) == warned
}

test_a_slip_in_a_quote_warns_where_cost_is_limited if {
	quotes := [{"instance_type": "p5e.48xlarge", "hourly_rate": 99}]
	"warn mistyped_settings" in made.check(addition, {"quotes": quotes, "max_monthly_cost": 900000})
	made.check(addition, {"quotes": quotes}) == set()
}

test_a_slip_warns_beside_a_looser_floor if {
	zonal := floor_with({"zones": ["us-east-1b"]}).floors[0]
	made.check(addition, {"floors": [zonal, made.floor_of("p5.48xlarge", "us-east-1", 9)]}) == warned
}

test_floors_side_by_side_are_no_slip if {
	made.check(addition, {"floors": [
		made.floor_of("p5.48xlarge", "us-east-1", 2),
		made.floor_of("p5.48xlarge", "us-east-2", 1),
		made.floor_of("p5en.48xlarge", "us-east-1", 1),
	]}) == set()
	made.check(addition, floor_with({"region": "eu-west-1"})) == set()
	made.check([], floor_with({"region": "us-east-2"})) == set()
}

test_a_slip_does_not_show_a_sensitive_name if {
	marked := object.union(addition[0], {"change": {"after_sensitive": {"instance_type": true}}})
	contains(message([marked], floor_with({"instance_types": ["p5e.48xlarge"]})), "withheld")
}

# us-east1 is a region of Google's.
test_a_slip_in_both_the_type_and_the_region_denies if {
	both := holding({"instance_type": "p5.84xlarge", "region": "us-east1"})
	made.check(addition, both) == denied
	contains(message(addition, both), "the nearest is p5.48xlarge")
	contains(message(addition, both), "the nearest is us-east-1")
}

test_sagemakers_name_for_a_type_warns if made.check(addition, holding({"instance_type": "ml.p5.48xlarge"})) == warned
