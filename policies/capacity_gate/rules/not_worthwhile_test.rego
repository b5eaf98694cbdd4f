package capacity_gate.rules.not_worthwhile_test

import data.capacity_gate.made_test as made

quote(name, values) := made.read(concat(".", ["capacity_break_even", name]), object.union(
	{
		"discount": 0.2, "worthwhile": false, "utilization": 0.7, "break_even_utilization": 0.8,
		"pool": {"instance_types": ["p5.48xlarge"], "region": "us-east-1"},
	},
	values,
))

growing(quotes) := made.outcomes(
	made.plan([made.create("capacity_reservation.a", made.reservation(1))], array.concat([made.four], quotes)),
	{},
)

test_one_quote_that_pays_is_enough if {
	growing([quote("a", {})]) == {"deny not_worthwhile"}
	growing([quote("a", {}), quote("b", {"worthwhile": true})]) == set()
}

test_insurance_and_a_quantity_of_zero_only_warn if {
	growing([quote("a", {"discount": 0})]) == {"warn not_worthwhile"}
	growing([quote("a", {"utilization": null})]) == {"warn not_worthwhile"}
}

test_a_quote_for_another_pool_or_a_pool_that_stays_is_no_matter if {
	growing([quote("a", {"pool": {"region": "us-west-2"}})]) == set()
	made.outcomes(
		made.plan([made.keep("capacity_reservation.a", made.reservation(1))], [made.four, quote("a", {})]),
		{},
	) == set()
}

test_a_quote_finds_its_pool_by_history if {
	stored := [made.measured("h100", {"history": "h1:a"}), quote("a", {"pool": null, "history": "h1:a"})]
	made.outcomes(
		made.plan([made.create("capacity_reservation.a", made.reservation(1))], stored),
		{},
	) == {"deny not_worthwhile"}
}

test_a_deferred_quote_warns if {
	deferred := object.union(
		made.unknown(made.change("capacity_break_even.a", ["read"], null, {}), {"discount": true}),
		{"mode": "data"},
	)
	made.check([deferred, made.create("capacity_reservation.a", made.reservation(1))], {}) == {"warn not_worthwhile"}
}
