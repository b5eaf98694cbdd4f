package capacity_gate.rules.over_quota_test

import data.capacity_gate.made_test as made

quota(values) := made.read("capacity_quota.p", object.union(
	{
		"region": "us-east-1",
		"quota_code": "L-417A185B",
		"series": ["p"],
		"limit": 768,
		"used": 384,
		"headroom": 384,
		"measured_at": made.now,
	},
	values,
))

outcomes(changes, values) := made.outcomes(
	made.plan(changes, [made.four, quota(values)]),
	{"severity": {"releases_capacity": "off"}},
)

three := made.create("capacity_reservation.a", made.reservation(3))

test_the_plan_must_fit_the_headroom if {
	outcomes([made.create("capacity_reservation.a", made.reservation(2))], {}) == set()
	outcomes([three], {}) == {"deny over_quota"}
	outcomes([made.update("capacity_reservation.a", made.reservation(2), {"instance_count": 4})], {}) == set()
}

test_only_its_region_and_series_count if {
	outcomes([three], {"region": "us-west-2"}) == set()
	outcomes([three], {"series": ["g", "vt"]}) == set()
}

test_blocks_do_not_use_it if outcomes([made.create("capacity_block.a", made.block(4, 1, 8))], {}) == set()

test_a_release_may_make_room if {
	outcomes([three, made.delete("capacity_reservation.b", made.reservation(1))], {}) == {"warn over_quota"}
}

test_a_quota_that_is_not_known_warns if {
	outcomes([three], {"headroom": null}) == {"warn over_quota"}
	outcomes([three], {"measured_at": made.in_days(-1)}) == {"warn over_quota"}
}
