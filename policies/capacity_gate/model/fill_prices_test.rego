package capacity_gate.fill_prices_test

import data.capacity_gate.fill_cases_test as fill
import data.capacity_gate.made_test as made
import data.capacity_gate.priced_test as priced

both := fill.types([fill.other, fill.large])

report(changes) := priced.report(changes, [priced.price, priced.g6_price], {})

test_it_costs_its_dearest_type_once if {
	result := report([fill.new(2, both)])
	result.cost.monthly.after == 14600
	result.cost.monthly.basis == "the public on-demand price, with a fill's whole target at its dearest type"
	[pool.cost.monthly.after | some pool in result.pools] == [14600, 1460]
}

test_a_type_with_no_price_is_named_and_the_rest_still_count if {
	change := fill.new(2, fill.types([fill.small, fill.large]))
	monthly := report([change]).cost.monthly
	[monthly.after, monthly.partial, monthly.unpriced] == [14600, true, ["p5.4xlarge us-east-1"]]
	contains(priced.found("unpriced", [change], {"max_monthly_cost": 99999})[0].fix, fill.small)
}

test_only_a_new_type_or_a_higher_target_needs_a_price if {
	with_small := fill.types([fill.large, fill.small])
	limit := {"max_monthly_cost": 99999}
	priced.found("unpriced", [fill.updated(fill.two(4, with_small), fill.types([fill.small, fill.large]))], limit) == []
	count(priced.found("unpriced", [fill.updated(fill.two(4, {}), with_small)], limit)) == 1
}

over(change) := priced.found("above_monthly_cost", [change], {"max_monthly_cost": 15000})

test_a_cost_limit_counts_it_once if {
	over(fill.new(2, both)) == []
	over(fill.updated(fill.two(4, both), {})) == []
	found := over(fill.new(3, both))[0]
	endswith(found.message, "A fill counts once, with its whole target at its dearest type.")
	startswith(found.fix, "To pass, set instance_count = 2 on")
}

test_a_cut_in_cost_minds_min_count_and_types if {
	startswith(over(fill.new(3, {"min_count": 3}))[0].fix, "To pass, remove capacity_fill.a")
	cheap := made.filled(4, [], fill.types([fill.other]))
	startswith(over(fill.updated(cheap, both))[0].fix, "To pass, undo the change to capacity_fill.a")
}

test_a_discount_is_netted_only_if_it_covers_every_type if {
	spans := [{"held": held, "start": 0, "end": 9999999999, "size": 5} | some held in [discount, usage([fill.large])]]
	count(data.capacity_gate.overlaps.credits(spans)) == 1 with input as made.plan([], [])
	wider := [spans[0], object.union(spans[1], {"held": usage([fill.large, fill.other])})]
	data.capacity_gate.overlaps.credits(wider) == [] with input as made.plan([], [])
}

holding := {"cloud": "aws", "address": "", "owner": "1", "secret": false, "region": "us-east-1"}

discount := object.union(holding, {"kind": "savings_plan", "covers": {"region": "us-east-1", "family": "p5"}})

usage(types) := object.union(holding, {"kind": "reservation", "instance_types": types, "parts": []})
