package capacity_gate.floors_test

import data.capacity_gate.made_test as made

both := [
	made.keep("capacity_reservation.old", made.reservation(2)),
	made.create("capacity_reservation.new", made.sized(2, {"instance_type": "p5en.48xlarge"})),
]

heir(fields) := {"successors": [object.union(
	{"from": "p5.48xlarge", "to": "p5en.48xlarge", "until": "2026-06-01"},
	fields,
)]}

test_a_successor_shares_the_floor_for_a_time if {
	made.check(both, heir({})) == set()
	made.check(both, heir({"replaces": 1.5})) == {"deny above_floor"}
	made.check(both, heir({"until": "2026-05-31"})) == {"deny no_floor"}
}
