package capacity_gate.rules.unbacked_quota_test

import data.capacity_gate.made_test as made

denied := {"deny unbacked_quota"}

gpus := made.cluster({"physical_gpus": 32})

test_guarantees_add_up if {
	every second, want in {"16": set(), "17": denied} {
		made.check(
			[made.kueue("a", {"nominalQuota": 16}, {}), made.kueue("b", {"nominalQuota": second}, {})],
			gpus,
		) == want
	}
}

test_a_flavor_has_its_own_count if {
	made.check(
		[made.kueue("a", {"nominalQuota": 16}, {})],
		made.cluster({"physical_gpus": 32, "flavors": {"h100": 8}}),
	) == denied
}

test_a_child_is_part_of_its_parent if {
	parent := made.kai("all", null, {"quota": 32, "limit": -1})
	made.check([parent, made.kai("a", "all", {"quota": 32, "limit": -1})], gpus) == set()
	made.check([parent, made.kai("a", "all", {"quota": 33, "limit": -1})], {}) == {"warn unbacked_quota"}
}

test_a_limit_that_is_left_out_is_zero if made.check([made.kai("a", null, {"quota": 4})], gpus) == denied

test_what_cannot_be_counted_is_denied if {
	made.check([made.kai("a", null, {"quota": -1, "limit": -1})], gpus) == denied
	every queue in [made.kueue("a", {}, {}), made.kai("a", null, {})] {
		made.check([made.unknown(queue, {"manifest": {"spec": {"resourceGroups": true}}})], gpus) == denied
	}
}

test_runai_projects_come_from_the_settings if {
	made.check(
		[],
		made.cluster({
			"physical_gpus": 8,
			"runai_projects": [{"name": "a", "deserved_gpus": 5}, {"name": "b", "deserved_gpus": 4}],
		}),
	) == denied
}

test_a_cluster_counts_only_its_addresses if {
	made.check(
		[made.kueue("a", {"nominalQuota": 99}, {})],
		made.cluster({"physical_gpus": 8, "address": "module.other.*"}),
	) == set()
}
