package capacity_gate.rules.foreign_principal_test

import data.capacity_gate.made_test as made

settings := {"allowed_principals": [222222222222, "arn:aws:organizations::111111111111:ou/o-ours/*"]}

share(principals) := made.keep("capacity_share.a", {"principals": principals})

denied := {"deny foreign_principal"}

test_only_listed_principals if {
	made.check([share(["222222222222", "arn:aws:organizations::111111111111:ou/o-ours/ou-1"])], settings) == set()
	made.check([share(["999999999999"])], settings) == denied
	made.check([share(["222222222222"])], {"allowed_principals": []}) == denied
	made.check(
		[made.keep("capacity_topology.a", {"slices": {"a": {"share_with": ["999999999999"]}}})],
		settings,
	) == denied
}

test_unknown_principals if {
	made.check([object.union(share([null]), {"change": {"after_unknown": {"principals": [true]}}})], settings) == denied
	topology := made.keep("capacity_topology.a", {"slices": {"a": {}}})
	made.check(
		[object.union(topology, {"change": {"after_unknown": {"slices": {"a": {"share_with": true}}}}})],
		settings,
	) == denied
	made.check(
		[object.union(topology, {"change": {"after_unknown": {"slices": {"a": {"id": true}}}}})],
		settings,
	) == set()
}

test_no_list_means_no_limit if made.check([share(["999999999999"])], {}) == set()
