package capacity_gate.coverage_test

import data.capacity_gate.made_test as made

new := made.create("capacity_reservation.a", made.reservation(1))

pool(stored, settings) := made.report(made.plan([new], array.concat([made.four], stored)), settings).pools[0]

inventory(values) := made.read("capacity_reservations.all", object.union(
	{"region": "us-east-1", "account_id": "111111111111", "owner": "any", "reservations": [], "measured_at": made.now},
	values,
))

test_a_result_is_named_with_its_account_region_and_filters if {
	whole := pool([inventory({})], {})
	whole.counts_other_states
	whole.counted == ["data.capacity_reservations.all (account 111111111111, us-east-1)"]
	whole.not_counted == ["other accounts"]
	tagged := pool([inventory({"tags": {"team": "a"}, "kinds": ["block"]})], {})
	endswith(tagged.counted[0], "only block, only tag team=a)")
	tagged.not_counted == ["other accounts", "what the filters leave out"]
}

test_a_result_for_another_pool_does_not_count if {
	every reason, values in {"another region": {"region": "us-west-2"}, "other types": {"instance_types": ["g5.xlarge"]}} {
		missed := pool([inventory(values)], {})
		missed.counts_other_states == false
		contains(missed.not_counted[1], reason)
	}
}

test_a_result_may_cover_some_of_the_types_or_none_of_the_zones if {
	both := object.union(made.floor_of("p5.48xlarge", "us-east-1", 4), {
		"instance_types": ["p5.48xlarge", "p5e.48xlarge"],
		"zones": ["us-east-1a"],
	})
	one_type := pool([inventory({"instance_types": ["p5.48xlarge"]})], {"floors": [both]})
	"other states' p5e.48xlarge" in one_type.not_counted
	not pool([inventory({"availability_zones": ["us-east-1b"]})], {"floors": [both]}).counts_other_states
	pool([inventory({"availability_zones": ["use1-az2"]})], {"floors": [both]}).counts_other_states
}

test_an_older_result_has_no_account if {
	contains(pool([inventory({"account_id": null})], {}).counted[0], "account not recorded")
}

test_sensitive_filters_are_withheld if {
	secret := object.union(inventory({"tags": {"team": "skunk"}}), {"sensitive_values": {"tags": {"team": true}}})
	not contains(json.marshal(pool([secret], {})), "skunk")
}

test_held_elsewhere_counts_only_for_its_own_pool if {
	entry := {"instance_type": "p5.48xlarge", "region": "us-east-1", "count": 1, "owner": "research"}
	pool([], {"held_elsewhere": [entry]}).counted == ["held_elsewhere (research)"]
	every other in [{"region": "us-west-2"}, {"end": "2026-01-01"}] {
		pool([], {"held_elsewhere": [object.union(entry, other)]}).counts_other_states == false
	}
}

test_a_zone_in_doubt_is_a_caveat if {
	by_id := object.union(made.floor_of("p5.48xlarge", "us-east-1", 4), {"zones": ["use1-az2"]})
	contains(pool([], {"floors": [by_id]}).caveats[0], "1 instance that may be in another zone: one side")
}

test_several_plans_are_named if {
	files := [{"path": name, "contents": made.plan([new], [])} | some name in ["a.json", "b.json"]]
	result := made.report(files, {})
	result.plans == ["a.json", "b.json"]
	{holder.plan | some holder in result.pools[0].holders} == {"a.json", "b.json"}
}
