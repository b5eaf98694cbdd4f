package capacity_gate.rules.unreadable_plan_test

import data.capacity_gate.made_test as made

denied := {"deny unreadable_plan"}

empty := made.plan([], [])

test_an_empty_plan_is_readable if made.outcomes(empty, {"waivers": null}) == set()

test_what_is_not_a_sound_plan if {
	every document in [
		{}, [], "plan", {
			"format_version": "1.0",
			"values": {},
		},
		{"version": 4, "lineage": "x"}, {"format_version": "1.0"},
		object.union(empty, {"errored": true}), object.union(
			empty,
			{"format_version": "2.0"},
		),
		object.remove(made.plan([made.keep("capacity_reservation.a", made.reservation(1))], []), ["timestamp"]),
		object.union(empty, {"resource_changes": {}}), object.union(empty, {"resource_changes": [{"address": "a.b"}]}),
	] {
		made.outcomes(document, {"severity": {}}) == denied
	}
}

old(changes) := {"format_version": "0.1", "planned_values": {}, "resource_changes": changes}

test_an_old_plan_passes_unless_it_holds_a_commitment if {
	stack := made.create("aws_cloudformation_stack.a", {"template_body": "Resources: {B: {Type: AWS::S3::Bucket}}"})
	settings := {"floors": [made.floor_of("p5.48xlarge", "us-east-1", 4)]}
	made.outcomes(old([made.create("aws_vpc.a", {}), stack]), settings) == set()
	reserving := old([made.create("aws_ec2_capacity_reservation.a", made.reservation(1))])
	startswith(made.finding("unreadable_plan", reserving, settings).message, "The plan is too old")
}

test_one_bad_plan_among_several_is_named if {
	files := [{"path": "a.json", "contents": empty}, {"path": "b.json", "contents": {}}]
	[found] := sort(made.report(files, {}).findings)
	[found.rule, found.plan, found.address] == ["unreadable_plan", "b.json", ""]
}

test_mistakes_in_the_settings_are_named if {
	reviewed := {"instance_types": ["p5.48xlarge"], "region": "us-east-1", "unit": "gpu", "floor": 4}
	every text, settings in {
		"capacity.flors is not a setting; use allowed_principals,": {"flors": []},
		"capacity.floors[0].flor is not a setting": {"floors": [object.union(reviewed, {"flor": 4})]},
		"capacity.floors[0] needs region": {"floors": [object.remove(reviewed, ["region"])]},
		"capacity.floors[0].floor must be a number": {"floors": [object.union(reviewed, {"floor": -1})]},
		"the catalog has none for p5.48xl": {"floors": [object.union(reviewed, {"instance_types": ["p5.48xl"]})]},
		"capacity.floors must be a list": {"floors": "none"},
		"capacity.severity.unreadable_plan is not a rule": {"severity": {"unreadable_plan": "warn"}},
		"capacity.severity.untargeted must be one of": {"severity": {"untargeted": "error"}},
		"capacity.waivers[0] needs up_to": {"waivers": [made.waiver("above_floor", "a.b", {})]},
		"expires must be a date with the year first": {"waivers": [made.waiver(
			"untargeted",
			"a.b",
			{"expires": "01/02/2027"},
		)]},
		"capacity must be a map": [],
	} {
		contains(made.finding("unreadable_plan", empty, settings).message, text)
	}
}

test_a_waiver_in_the_wrong_place_is_one_mistake if {
	pasted := made.waiver("above_floor", "a.b", {"up_to": 2, "region": "us-east-1"})
	every place, settings in {
		"capacity.quotes[0]": {"quotes": [pasted]},
		"capacity.floors[1]": {"floors": [made.floor_of("p5.48xlarge", "us-east-1", 4), pasted]},
		"capacity.evidence.exclusions[0]": {"evidence": {"exclusions": [pasted]}},
		"the entry under capacity": [pasted],
	} {
		[found] := [found | some found in made.report(empty, settings).findings; found.rule == "unreadable_plan"]
		contains(found.message, concat(" ", [place, "looks like a waiver"]))
	}
}

test_settings_under_another_key if {
	made.outcomes(empty, {}) == denied with data.capasity as {"floors": []}
	made.outcomes(empty, {}) == denied with data.waivers as []
}
