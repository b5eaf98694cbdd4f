package capacity_gate.rules.unused_waiver_test

import data.capacity_gate.made_test as made

message(fields) := made.finding(
	"unused_waiver",
	made.plan([], []),
	{"waivers": [made.waiver("untargeted", "capacity_reservation.a", fields)]},
).message

test_says_why if {
	contains(message({}), "matches nothing")
	contains(message({"expires": "2026-05-31"}), "expired after 2026-05-31")
}

test_a_waiver_that_takes_units_out_of_a_pool_is_used if {
	document := made.plan([made.keep("capacity_reservation.a", made.reservation(5))], [made.four])
	made.fired(
		document,
		{"waivers": [made.waiver("above_floor", "capacity_reservation.a", {"up_to": 1, "expires": "2027-01-01"})]},
	) == set()
}
