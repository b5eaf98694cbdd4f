package capacity_gate.rules.long_term_test

import data.capacity_gate.made_test as made

request(days) := made.plan([made.create("capacity_future_reservation.a", made.request(1, 60, days))], [made.measured("g6", {"instance_types": ["g6.48xlarge"]})])

test_six_months_is_the_limit if {
	made.outcomes(request(184), {}) == set()
	made.outcomes(request(185), {}) == {"deny long_term"}
	made.outcomes(request(365), {"max_term_months": 12}) == set()
}

test_an_extension_counts_with_what_is_left if {
	made.judge([made.update("capacity_block.a", made.bought_block(1, 1, 183), {"extension_days": 7})], {}) == {"deny long_term"}
}

test_a_savings_plan_is_held_to_spend_and_term if {
	floors := [{"unit": "hourly_spend", "floor": 100, "measured_through": made.now}]
	every spend, want in {"100.0": {"deny long_term"}, "100.5": {"deny long_term", "deny above_floor"}} {
		made.judge([made.create("aws_savingsplans_savings_plan.a", {"commitment": spend})], {"floors": floors}) == want
	}
}
