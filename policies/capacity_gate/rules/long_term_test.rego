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

spend_floor := {"floors": [{"unit": "hourly_spend", "floor": 100, "measured_through": made.now}]}

fix(change, settings) := made.finding("long_term", made.plan([change], []), settings).fix

test_a_savings_plans_fix_can_be_followed if {
	bought := made.create("aws_savingsplans_savings_plan.a", {"commitment": "10", "savings_plan_offering_id": "year"})
	contains(fix(bought, spend_floor), "The shortest is 365 days, with a one-year offering")
	contains(fix(bought, spend_floor), "max_term_months: 12")

	a_year := object.union(spend_floor, {"max_term_months": 12})
	startswith(fix(bought, a_year), "Buy it with a one-year offering")

	offerings := [{"offering_id": "year", "duration_seconds": 31536000}]
	looked_up := made.read("aws_savingsplans_offerings.a", {"offerings": offerings})
	made.outcomes(made.plan([bought], [looked_up]), a_year) == set()
}

commitment := made.create("google_compute_region_commitment.a", {
	"plan": "THIRTY_SIX_MONTH", "region": "us-central1",
	"resources": [{"type": "VCPU", "amount": "64"}],
})

throughput := made.create("aws_bedrock_provisioned_model_throughput.a", {
	"model_arn": "titan", "region": "us-east-1",
	"model_units": 1, "commitment_duration": "SixMonths",
})

discounted := made.create("google_compute_future_reservation.a", {
	"zone": "us-central1-a",
	"specific_sku_properties": [{"total_count": "1", "instance_properties": [{"machine_type": "a3-highgpu-8g"}]}],
	"time_window": [{"start_time": made.in_days(30), "end_time": made.in_days(60)}],
	"commitment_info": [{"commitment_plan": "TWELVE_MONTH"}],
})

memory := made.create(
	"capacity_future_reservation.a",
	object.union(made.request(1, 60, 100), {"instance_type": "x2idn.32xlarge"}),
)

test_each_fix_names_a_term_that_is_sold if {
	every case in [
		{"change": commitment, "months": 6, "says": `The shortest is 365 days, with plan = "TWELVE_MONTH"`},
		{"change": commitment, "months": 24, "says": `Buy it with plan = "TWELVE_MONTH"`},
		{"change": throughput, "months": 3, "says": `Buy it with commitment_duration = "OneMonth"`},
		{"change": throughput, "months": 0, "says": "Buy it with no commitment_duration"},
		{"change": discounted, "months": 6, "says": "Remove commitment_info"},
		{"change": memory, "months": 3, "says": "Keep commitment_days to at most 92 days"},
		{"change": memory, "months": 2, "says": "84 days. It passes if a reviewer sets max_term_months: 3"},
		{"change": made.create("capacity_block.a", made.block(1, 1, 57)), "months": 1, "says": "at most 28 days"},
	] {
		contains(fix(case.change, {"max_term_months": case.months}), case.says)
	}
}

test_a_paid_block_can_only_be_extended_less if {
	every end, says in {162: "Add at most 21 to extension_days", 185: "Leave its count and dates"} {
		contains(fix(made.update("capacity_block.a", made.bought_block(1, 1, end), {"extension_days": 28}), {}), says)
	}
}
