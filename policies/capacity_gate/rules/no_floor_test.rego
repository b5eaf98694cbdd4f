package capacity_gate.rules.no_floor_test

import data.capacity_gate.made_test as made

elsewhere := made.sized(1, {"region": "eu-west-1"})

test_another_region_is_not_covered if {
	made.check([made.create("capacity_reservation.a", elsewhere)], {}) == {"deny no_floor"}
}

test_what_exists_needs_no_floor if made.check([made.keep("capacity_reservation.a", elsewhere)], {}) == set()

test_a_zonal_floor_covers_only_its_zones if {
	new := [made.create("capacity_reservation.a", made.reservation(1))]
	made.outcomes(made.plan(new, [made.measured("a", {"zones": ["us-east-1a"]})]), {}) == set()
	made.outcomes(made.plan(new, [made.measured("b", {"zones": ["us-east-1b"]})]), {}) == {"deny no_floor"}
}

test_a_waiver_holds_up_to_its_count if {
	settings := {"waivers": [made.waiver("no_floor", "capacity_reservation.a", {"up_to": 1})]}
	made.check([made.create("capacity_reservation.a", elsewhere)], settings) == set()
	made.check(
		[made.create("capacity_reservation.a", object.union(elsewhere, {"instance_count": 2}))],
		settings,
	) == {"deny no_floor"}
}
