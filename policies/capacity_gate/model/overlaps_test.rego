package capacity_gate.overlaps_test

import data.capacity_gate.fleet_test as fleet
import data.capacity_gate.made_test as made
import data.capacity_gate.priced_test as priced

held_plan(name, dollars, values) := made.keep(concat(".", ["aws_savingsplans_savings_plan", name]), object.union(
	{"savings_plan_id": name, "commitment": dollars, "savings_plan_type": "Compute", "end": made.in_days(365)},
	values,
))

for_family(family) := {"savings_plan_type": "EC2Instance", "region": "us-east-1", "ec2_instance_family": family}

reserving(values) := made.create("capacity_reservation.a", made.sized(2, values))

# Dollars an hour, over the month that the report shows. The reservation alone costs 20.
hourly(changes) := priced.report(changes, [priced.price], {}).cost.monthly.after / 730

test_an_hour_costs_the_larger_of_the_two if {
	kept := made.keep("capacity_reservation.a", made.reservation(2))
	hourly([kept, held_plan("a", "14", {})]) == 20
	hourly([kept, held_plan("a", "25", {})]) == 25
	hourly([kept, held_plan("a", "14", for_family("p5")), held_plan("b", "14", {})]) == 28
}

test_what_is_not_known_to_be_covered_is_added if {
	every values in [{"savings_plan_type": null}, {"savings_plan_type": "SageMaker"}, for_family("g6")] {
		monthly := priced.report([reserving({}), held_plan("a", "14", values)], [priced.price], {}).cost.monthly
		[monthly.after / 730, monthly.netted] == [34, false]
	}
}

test_only_the_hours_that_they_share_are_netted if {
	ending := reserving({"end_date": made.in_days(10)})
	round(hourly([ending, held_plan("a", "14", {})]) * 730) == (14 * 730) + (6 * 240)
}

test_an_inventorys_discounts_stay_in_their_account if {
	reserved := fleet.holding("cr-a", 2, {"monthly_cost": 14600})
	regional := fleet.holding("ri-a", 1, {
		"kind": "reserved_instance", "reserves_capacity": false,
		"monthly_commitment": 4380, "end": made.in_days(100),
	})
	every holdings, want in {
		[reserved, regional, fleet.savings_plan("sp-a", 10)]: 20,
		[reserved, regional, fleet.savings_plan("sp-a", 18)]: 24,
		[reserved, object.union(fleet.savings_plan("sp-a", 10), {"account": fleet.ours})]: 30,
	} {
		fleet.judged([], [fleet.listing(holdings)]).cost.monthly.after / 730 == want
	}
}

test_the_monthly_limit_is_on_the_net_cost if {
	changes := [reserving({}), held_plan("a", "14", {})]
	priced.found("above_monthly_cost", changes, {"max_monthly_cost": 20 * 730}) == []
	priced.found("above_monthly_cost", changes, {"max_monthly_cost": 19 * 730})[0].edits[0].value == 1
}

test_a_cut_passes_although_a_discount_covers_the_largest_addition if {
	covered := [reserving({}), held_plan("a", "20", for_family("p5"))]
	other := made.create("capacity_reservation.b", made.sized(10, {"instance_type": "g6.48xlarge"}))
	found := priced.found("above_monthly_cost", array.concat(covered, [other]), {"max_monthly_cost": 25 * 730})[0]
	{"address": "capacity_reservation.b", "attribute": "instance_count", "value": 5} in found.edits
}

test_a_commitment_under_a_savings_plan_is_owed_once if {
	changes := [made.create("capacity_future_reservation.a", made.request(4, 60, 100)), held_plan("a", "3", {})]
	bound := priced.report(changes, [priced.g6_price], {}).cost.non_cancellable
	[bound.after, bound.netted] == [(3 * (365 * 24)) + (1 * (100 * 24)), true]
	priced.found("above_non_cancellable", changes, {"max_non_cancellable": bound.after}) == []
	priced.found("above_non_cancellable", changes, {"max_non_cancellable": bound.after - 1}) != []
}
