package capacity_gate.rules.long_term_test

import data.capacity_gate.made_test as made

request(days) := made.plan(
	[made.create("capacity_future_reservation.a", made.request(1, 60, days))],
	[made.measured("g6", {"instance_types": ["g6.48xlarge"]})],
)

test_six_months_is_the_limit if {
	made.outcomes(request(184), {}) == set()
	made.outcomes(request(185), {}) == {"deny long_term"}
	made.outcomes(request(365), {"max_term_months": 12}) == set()
}

test_an_extension_counts_with_what_is_left if {
	made.check(
		[made.update("capacity_block.a", made.bought_block(1, 1, 183), {"extension_days": 7})],
		{},
	) == {"deny long_term"}
}

test_a_savings_plan_is_held_to_spend_and_term if {
	floors := [{"unit": "hourly_spend", "floor": 100, "measured_through": made.now}]
	every spend, want in {"100.0": {"deny long_term"}, "100.5": {"deny long_term", "deny above_floor"}} {
		made.check([made.create("aws_savingsplans_savings_plan.a", {"commitment": spend})], {"floors": floors}) == want
	}
}

test_twelve_months_need_the_discount_and_the_right_to_swap if {
	every terms, want in {[0.4, true]: set(), [0.39, true]: {"deny long_term"}, [0.5, false]: {"deny long_term"}} {
		made.outcomes(
			request(365),
			{"quotes": [{"instance_type": "g6.48xlarge", "discount": terms[0], "swap_right": terms[1]}]},
		) == want
	}
}

test_an_authors_quote_only_suggests_the_setting if {
	quote := made.read(
		"capacity_break_even.a",
		{"discount": 0.45, "max_term_months": 12, "pool": {"instance_types": ["g6.48xlarge"], "region": "us-east-1"}},
	)
	document := made.plan(request(365).resource_changes, [quote])
	contains(made.finding("long_term", document, {}).remedy, "discount: 0.45, swap_right: true")
}
