package capacity_gate.prices_test

import data.capacity_gate.made_test as made

cost(stored, settings) := made.report(document, settings).pools[0].monthly_cost if {
	document := made.plan([made.update("capacity_reservation.a", made.reservation(1), {"instance_count": 2})], stored)
}

price := made.read("capacity_price.a", {"instance_type": "p5.48xlarge", "region": "us-east-1", "on_demand_rate": 50})

test_without_a_price_there_is_no_cost if cost([made.four], {}) == null

test_the_closest_price_wins if {
	cost([made.four, price], {}) == {"before": 36500, "after": 73000, "basis": "the public on-demand price"}
	cost([made.four, price], {"quotes": [{"instance_type": "p5.48xlarge", "hourly_rate": 10}]}).after == 14600
	quote := made.read("capacity_break_even.a", {"discount": 0.2, "committed_rate": 3, "history": "h1:a"})
	cost([made.measured("h100", {"history": "h1:a"}), price, quote], {}).after == 35040
}

test_a_block_costs_its_cap_and_not_the_on_demand_price if {
	block := made.create("capacity_block.a", object.union(made.block(2, 1, 8), {"max_upfront_fee": 8400}))
	made.report(made.plan([block], [made.four, price]), {}).pools[0].monthly_cost.after == 8400
}
