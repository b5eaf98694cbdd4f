package capacity_gate.money_test

import data.capacity_gate.made_test as made
import data.capacity_gate.priced_test as priced

total(changes, settings) := priced.report(changes, [priced.price, priced.g6_price], settings).cost

dollars(figure) := [figure.before, figure.after, figure.cap, figure.partial]

two := made.create("capacity_reservation.a", made.reservation(2))

test_three_kinds_of_price_are_a_mix if {
	plan := made.create("aws_savingsplans_savings_plan.a", {"commitment": "1"})
	other := made.create("capacity_reservation.b", made.sized(1, {"instance_type": "m5.large"}))
	quotes := [{"instance_type": "m5.large", "region": "us-east-1", "hourly_rate": 1}]
	want := "a mix of the public on-demand price, the resource's stated price and the reviewers' quote"
	total([two, plan, other], {"quotes": quotes}).monthly.basis == want
}

test_an_unbought_block_is_its_cap_and_no_monthly_cost if {
	result := priced.report([priced.block(900000)], [priced.price], {})
	dollars(result.cost.non_cancellable) == [0, 900000, true, false]
	result.cost.monthly == null
	result.pools[0].monthly_cost == null
	result.pools[0].cost.non_cancellable.sources == ["price_cap"]
}

test_a_bought_block_is_its_fee_even_when_deleted if {
	dollars(total([made.keep("capacity_block.a", priced.paid)], {}).non_cancellable) == [2000, 2000, false, false]
	dollars(total([made.delete("capacity_block.a", priced.paid)], {}).non_cancellable) == [2000, 2000, false, false]
}

test_an_extension_adds_its_own_cap if {
	dollars(total([priced.extended(500)], {}).non_cancellable) == [2000, 2500, true, false]
}

test_a_fee_that_the_state_lacks_is_unpriced_unless_quoted if {
	was_extended := [made.keep("capacity_block.a", object.union(priced.paid, {"extension_days": 1}))]
	total(was_extended, {}).non_cancellable.unpriced == ["an extension of capacity_block.a"]
	quotes := {"quotes": [{"instance_type": "p5.48xlarge", "hourly_rate": 1}]}
	dollars(total(was_extended, quotes).non_cancellable) == [2048, 2048, false, false]
	imported := made.keep("capacity_block.a", object.union(priced.paid, {"upfront_fee": null}))
	total([imported], {}).non_cancellable.unpriced == ["capacity_block.a"]
}

test_a_future_request_is_billed_from_its_start_and_bound_for_its_term if {
	cost := total([made.create("capacity_future_reservation.a", made.request(2, 60, 14))], {})
	[cost.monthly.after, cost.monthly.from] == [1460, "2026-07-31"]
	cost.non_cancellable.after == (2 * 14) * 24
}

test_more_instances_do_not_grow_a_requests_commitment if {
	active := object.union(made.request(2, -4, 14), {"id": "cr-1", "state": "active"})
	cost := total([made.update("capacity_future_reservation.a", active, {"instance_count": 4})], {})
	dollars(cost.non_cancellable) == [480, 480, false, false]
}

test_a_savings_plan_is_its_commitment_with_or_without_a_floor if {
	every settings in [{}, {"floors": [{"unit": "hourly_spend", "floor": 5}]}] {
		cost := total([priced.savings_plan("2")], settings)
		dollars(cost.monthly) == [0, 1460, false, false]
		dollars(cost.non_cancellable) == [0, (2 * 1095) * 24, true, false]
	}
}

test_a_holding_counts_once_under_two_floors_and_when_waived if {
	waivers := {"waivers": [made.waiver("above_floor", "capacity_reservation.a", {"up_to": 1})]}
	result := priced.report([two], [priced.price, made.four], waivers)
	result.cost.monthly.after == 14600
	count([pool | some pool in result.pools; pool.cost.monthly.after == 14600]) == 2
}

test_a_partly_priced_total_says_so if {
	other := made.create("capacity_reservation.b", made.sized(1, {"instance_type": "p4d.24xlarge"}))
	floor_of_both := object.union(priced.wide_floors.floors[0], {"instance_types": ["p5.48xlarge", "p4d.24xlarge"]})
	result := priced.report([two, other], [priced.price], {"floors": [floor_of_both]})
	dollars(result.cost.monthly) == [0, 14600, false, true]
	result.pools[0].cost.monthly.unpriced == ["p4d.24xlarge us-east-1"]
	result.pools[0].monthly_cost == null
}

test_what_has_no_size_makes_the_total_partial if {
	unknown := made.create("capacity_reservation.b", made.reservation(null))
	total([two, unknown], {}).monthly.unpriced == ["capacity_reservation.b"]
	total([unknown], {}).monthly.partial
	priced.report([unknown], [], {}).unsized == ["capacity_reservation.b"]
}

test_sensitive_values_are_in_no_total if {
	hidden := priced.sensitive(made.create("capacity_reservation.b", made.reservation(7)), "instance_count")
	monthly := total([two, hidden], {}).monthly
	[monthly.after, monthly.withheld, monthly.partial] == [14600, true, true]
	result := priced.report([priced.sensitive(priced.block(737373), "max_upfront_fee")], [priced.price], {})
	result.cost.non_cancellable.withheld
	not contains(json.marshal(result), "737")
}

test_the_month_is_one_that_shows_the_change if {
	ending := made.keep("capacity_reservation.old", made.sized(10, {"end_date": made.in_days(5)}))
	later := made.create("capacity_future_reservation.a", made.request(2, 60, 14))
	total([ending, later], {}).monthly.change == 1460
	shortened := made.update("capacity_reservation.a", made.reservation(2), {"end_date": made.in_days(90)})
	total([shortened], {}).monthly.change == -14600
}

test_a_short_reservation_costs_only_its_hours if {
	week := made.create("capacity_reservation.a", made.sized(1, {"end_date": made.in_days(7)}))
	total([week], {}).monthly.after == 1680
}

test_a_later_start_is_no_lasting_saving if {
	scheduled := object.union(made.request(2, 40, 28), {"id": "cr-1", "state": "scheduled"})
	later := {"start_date": made.in_days(55), "max_added_commitment_days": 10}
	cost := total([made.update("capacity_future_reservation.a", scheduled, later)], {})
	cost.monthly.after < cost.monthly.before
	cost.monthly.dearest_later == 1460
	cost.non_cancellable.cap
}

test_a_paid_extension_counts_with_its_fee if {
	paid_twice := object.union(priced.paid, {"extension_days": 1, "extension_fees": 700})
	with_extension := total([made.keep("capacity_block.a", paid_twice)], {}).non_cancellable
	without := total([made.keep("capacity_block.a", priced.paid)], {}).non_cancellable
	with_extension.after == without.after + 700
}
