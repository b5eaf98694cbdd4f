package capacity_gate.spend_floors_test

import data.capacity_gate.made_test as made

measured(values) := made.measured("spend", object.union(
	{"unit": "hourly_spend", "floor": 100, "region": null, "instance_types": null},
	values,
))

buying(dollars) := made.create(
	"aws_savingsplans_savings_plan.a",
	{"commitment": dollars, "savings_plan_offering_id": "a"},
)

outcomes(dollars, stored, settings) := made.outcomes(
	made.plan([buying(dollars)], stored),
	object.union({"max_term_months": 36}, settings),
)

written(values) := {"floors": [object.union(
	{"unit": "hourly_spend", "floor": 100, "measured_through": made.now},
	values,
)]}

test_on_demand_dollars_are_discounted if {
	every case in [
		{"stored": [measured({})], "settings": {}, "most": "28", "over": "28.01"},
		{"stored": [measured({})], "settings": {"savings_plan_discount": 0.3}, "most": "70", "over": "70.01"},
		{"stored": [], "settings": written({"basis": "On_Demand"}), "most": "28", "over": "28.01"},
		{"stored": [], "settings": object.union(written({}), {"savings_plan_discount": 0.3}), "most": "100", "over": "101"},
	] {
		outcomes(case.most, case.stored, case.settings) == set()
		outcomes(case.over, case.stored, case.settings) == {"deny above_floor"}
	}
}

test_a_denial_shows_the_conversion if {
	dipping := measured({"suggested_exclusion": {"floor": 200}})
	found := made.finding("above_floor", made.plan([buying("100")], [dipping]), {})
	contains(found.message, "The floor is $100 an hour at On-Demand prices, less 72% (the deepest discount, until")
	contains(found.message, "would be $56 an hour without the dips")
	found.edits[0].value == 28
}

test_a_measured_floor_is_weak_as_any_other if {
	every values in [{"hours": 24}, {"window_end": made.in_days(-8)}, {"hours_ignored": 1}] {
		outcomes("1", [measured(values)], {}) == {"deny weak_floor"}
	}
}

test_one_bill_gives_both_kinds_of_floor if {
	outcomes("1", [measured({"data_fingerprint": "h100"}), made.four], {}) == set()
}

test_with_no_floor_it_says_how_to_measure if {
	contains(made.finding("unsized", made.plan([buying("1")], []), {}).fix, "capacity floor BILL --unit hourly_spend")
}

test_a_deferred_floor_is_no_evidence if {
	read := object.union(
		made.change("data.capacity_floor.a", ["read"], null, {"unit": "hourly_spend", "region": "us-east-1"}),
		{"mode": "data", "type": "capacity_floor", "change": {"after_unknown": {"floor": true}}},
	)
	document := made.plan([buying("1"), read, made.create("capacity_reservation.a", made.reservation(1))], [made.four])
	contains(made.finding("unsized", document, {}).message, "not read until apply")
	found := made.report(document, written({})).findings
	{each.address | some each in found; each.rule == "weak_floor"} == {"aws_savingsplans_savings_plan.a"}
}

offered(type) := made.read("aws_savingsplans_offerings.a", {"offerings": [{
	"offering_id": "a", "duration_seconds": 31536000, "plan_type": type,
	"properties": [{"name": "region", "value": "us-east-1"}, {"name": "instanceFamily", "value": "p5"}],
}]})

test_a_narrow_plan_needs_a_narrow_floor if {
	narrowed := measured({"region": "us-east-1", "instance_types": ["p5.48xlarge", "p5.4xlarge"]})
	outcomes("1", [offered("Compute"), narrowed], {}) == set()
	outcomes("1", [offered("EC2Instance"), narrowed], {}) == set()
	outcomes("1", [offered("EC2Instance")], written({})) == set()
	every type, says in {"EC2Instance": "--region us-east-1 --instance-types", "SageMaker": "basis: commitment"} {
		contains(made.finding("weak_floor", made.plan([buying("1")], [offered(type), measured({})]), {}).fix, says)
	}
}

test_a_basis_is_only_for_spend if {
	settings := {"floors": [object.union(made.floor_of("p5.48xlarge", "us-east-1", 1), {"basis": "on_demand"})]}
	contains(made.finding("unreadable_plan", made.plan([], []), settings).message, "only for the unit hourly_spend")
}

test_the_fixes_for_a_savings_plan_can_be_followed if {
	settings := {"floors": [{"unit": "hourly_spend", "basis": "on_demand", "floor": 0, "measured_through": made.now}]}
	values := {"commitment": "1", "savings_plan_type": "EC2Instance"}
	document := made.plan([made.create("aws_savingsplans_savings_plan.a", values)], [])
	contains(made.finding("weak_floor", document, settings).fix, `"instanceFamily"`)
	startswith(made.finding("above_floor", document, settings).fix, "To pass, remove aws_savingsplans_savings_plan.a (")
}
