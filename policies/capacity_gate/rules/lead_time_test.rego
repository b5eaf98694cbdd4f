package capacity_gate.rules.lead_time_test

import data.capacity_gate.made_test as made

ample := made.measured(
	"all",
	{"instance_types": ["g6.48xlarge", "g6.xlarge", "p5.48xlarge", "x2idn.32xlarge"], "unit": "instance", "floor": 999},
)

outcomes(address, values) := made.outcomes(made.plan([made.create(address, values)], [ample]), {})

test_requests_within_the_limits if {
	outcomes("capacity_future_reservation.a", made.request(1, 56, 14)) == set()
	outcomes("capacity_future_reservation.a", made.request(1, 120, 14)) == set()
	outcomes("capacity_future_reservation.a", made.request(1, 5, 14)) == {"warn lead_time"}
}

test_requests_outside_them if {
	every values in [
		made.request(1, 4, 14), made.request(1, 121, 14), made.request(1, 60, 13),
		object.union(made.request(7, 60, 14), {"instance_type": "g6.xlarge"}),
		object.union(made.request(1, 60, 83), {"instance_type": "x2idn.32xlarge"}),
		object.union(made.request(1, 60, 14), {"instance_type": "p5.48xlarge"}),
	] {
		outcomes("capacity_future_reservation.a", values) == {"deny lead_time"}
	}
}

test_blocks if {
	outcomes("capacity_block.a", made.block(64, 56, 77)) == set()
	every values in [made.block(1, 57, 58), made.block(65, 1, 2), made.block(1, 1, 16), made.block(1, -9, -2)] {
		outcomes("capacity_block.a", values) == {"deny lead_time"}
	}
}

test_a_window_must_hold_the_whole_block if {
	every window, want in {
		{"latest_end": made.in_days(8)}: set(),
		{"latest_end": made.in_days(7.875)}: {"deny lead_time"},
		{"earliest_start": null, "latest_end": made.in_days(6.875)}: {"deny lead_time"},
		{"earliest_start": made.in_days(-1), "latest_end": made.in_days(6.875)}: {"deny lead_time"},
		{"latest_start": made.in_days(1)}: set(),
		{"earliest_start": null, "latest_start": made.in_days(-0.125)}: {"deny lead_time"},
	} {
		outcomes("capacity_block.a", object.union(made.block(1, 1, 8), window)) == want
	}
}

test_all_blocks_together if {
	changes := [made.create(sprintf("capacity_block.a[%d]", [i]), made.block(52, i, 8)) | some i in numbers.range(1, 5)]
	made.outcomes(made.plan(changes, [ample]), {}) == {"deny lead_time"}
}

test_an_accepted_request_is_not_judged_again if {
	made.outcomes(made.plan([made.keep("capacity_future_reservation.a", made.request(1, 1, 14))], [ample]), {}) == set()
}
