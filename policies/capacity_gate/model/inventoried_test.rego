package capacity_gate.inventoried_test

import data.capacity_gate.fleet_test as fleet
import data.capacity_gate.made_test as made

# Instances before and after the plan.
totals(changes, holdings) := _totals(fleet.judged(changes, [fleet.listing(holdings)]))

_totals(result) := [result.pools[0].shown.before, result.pools[0].shown.after]

own := made.sized(3, {"id": "cr-own", "state": "active"})

parted := [
	fleet.holding("cr-own", 1, {}),
	fleet.holding("cr-slice", 1, {"kind": "slice", "source_id": "cr-own"}),
	fleet.holding("cr-loan", 1, {"kind": "loan", "source_id": "cr-slice"}),
]

test_other_accounts_spend_the_floor if {
	held := [fleet.listing([fleet.holding("cr-a", 3, {})])]
	fleet.outcomes(fleet.judged([fleet.adding(1)], held)) == set()
	fleet.outcomes(fleet.judged([fleet.adding(2)], held)) == {"deny above_floor"}
}

test_the_plans_view_wins if {
	listed := [fleet.holding("cr-own", 9, {})]
	totals([made.keep("capacity_reservation.a", own)], listed) == [3, 3]
	totals([made.update("capacity_reservation.a", own, {"instance_count": 2})], listed) == [3, 2]
	totals([made.delete("capacity_reservation.a", own)], listed) == [3, 0]
	totals([made.change("capacity_reservation.a", ["forget"], own, null)], listed) == [3, 3]
	totals([made.keep("capacity_reservation.a", object.union(own, {"state": "cancelled"}))], listed) == [0, 0]
}

test_parts_count_once if {
	totals([], parted) == [3, 3]
	totals([made.keep("capacity_reservation.a", own)], parted) == [3, 3]
}

test_another_providers_count_may_lack_the_slices if {
	every size in [1, 3] {
		totals([made.keep("aws_ec2_capacity_reservation.a", made.sized(size, {"id": "cr-own"}))], parted) == [3, 3]
	}
}

test_slices_outlive_their_source_unless_the_plan_removes_them if {
	source := made.delete("capacity_reservation.a", own)
	totals([source], parted) == [3, 2]

	topology := made.delete("capacity_topology.a", {"source_id": "cr-own", "slices": {}})
	totals([source, topology], parted) == [3, 0]
}

test_what_has_ended_does_not_count if {
	totals([], [
		fleet.holding("cr-a", 1, {"end": made.in_days(-1)}),
		fleet.holding("cr-b", 1, {"state": "cancelled"}),
		fleet.holding("cr-c", 1, {"state": "cancelling", "commitment_end": made.in_days(-1)}),
		fleet.holding("cr-d", 2, {"kind": "newer", "instance_type": "P5.48xlarge", "availability_zone": "us-east-1b"}),
	]) == [2, 2]
}

test_a_block_counts_while_it_runs if {
	block := fleet.holding("cr-a", 4, {"kind": "block", "start": made.in_days(10), "end": made.in_days(20)})
	every days, want in {9: set(), 11: {"deny above_floor"}} {
		added := made.create("capacity_reservation.a", made.sized(1, {"end_date": made.in_days(days)}))
		fleet.outcomes(fleet.judged([added], [fleet.listing([block])])) == want
	}
}

test_the_newest_inventory_wins if {
	older := fleet.inventory({"measured_at": made.in_days(-1), "holdings": [fleet.holding("cr-a", 3, {})]})
	newer := fleet.listing([fleet.holding("cr-a", 1, {}), fleet.holding("cr-b", 1, {})])
	every order in [[older, newer], [newer, older]] {
		_totals(fleet.judged([], order)) == [2, 2]
	}
}

test_a_read_in_the_plan_is_fresher if {
	read := made.read("capacity_reservations.all", {"reservations": [{
		"id": "cr-a", "kind": "immediate", "state": "active", "instance_type": "p5.48xlarge", "region": "us-east-1",
		"availability_zone": "us-east-1a", "availability_zone_id": null, "instance_count": 2,
		"start_date": null, "end_date": null,
	}]})
	_totals(fleet.report(made.plan([], [made.four, read]), {}, [fleet.listing([fleet.holding("cr-a", 3, {})])])) == [2, 2]
}

test_held_elsewhere_counts_once_by_its_id if {
	entry := {"instance_type": "p5.48xlarge", "region": "us-east-1", "count": 2}
	held := [fleet.listing([fleet.holding("cr-a", 2, {})])]
	document := made.plan([], [made.four])

	with_id := fleet.report(document, {"held_elsewhere": [object.union(entry, {"id": "cr-a"})]}, held)
	[_totals(with_id), fleet.outcomes(with_id)] == [[2, 2], set()]

	without := fleet.report(document, {"held_elsewhere": [entry], "severity": {"unclear_settings": "deny"}}, held)
	[_totals(without), fleet.outcomes(without)] == [[4, 4], {"warn unclear_settings"}]
	contains(fleet.finding("unclear_settings", without).message, "may count twice")
}

reserved(values) := fleet.holding("ri-a", 5, object.union({"kind": "reserved_instance"}, values))

test_only_a_zonal_reserved_instance_is_added_to_reservations if {
	every values in [{}, {"reserves_capacity": true}] {
		totals([], [reserved(values)]) == [5, 5]
	}
	result := fleet.judged([fleet.adding(4)], [fleet.listing([reserved({"reserves_capacity": false})])])
	fleet.outcomes(result) == {"warn over_committed"}
	result.pools[1].label == "p5.48xlarge us-east-1 (regional Reserved Instances)"
}

test_savings_plans_share_their_floor if {
	settings := {"floors": [{"unit": "hourly_spend", "floor": 100, "measured_through": made.now}], "max_term_months": 36}
	every spend, want in {"40": set(), "40.01": {"deny above_floor"}} {
		document := made.plan([made.create("aws_savingsplans_savings_plan.a", {"commitment": spend})], [])
		held := fleet.inventory({"all_regions": true, "holdings": [fleet.savings_plan("sp-a", 60)]})
		fleet.outcomes(fleet.report(document, settings, [held])) == want
	}
}

test_what_it_lists_is_billed if {
	result := fleet.judged([], [fleet.listing([
		fleet.holding("cr-a", 2, {"monthly_cost": 14600}),
		object.union(fleet.savings_plan("sp-a", 1), {"account": fleet.ours}),
		reserved({"monthly_commitment": 7300, "instance_type": "g6.xlarge", "end": made.in_days(50)}),
	])])
	result.cost.monthly.after == (14600 + 730) + 7300
	result.cost.non_cancellable.after == ((100 * 24) * 1) + ((50 * 24) * 10)
	not "savings_plan" in {type | some pool in result.pools; some type in pool.instance_types}
}

test_its_prices_serve_the_plan_too if {
	held := [
		fleet.holding("cr-a", 2, {"monthly_cost": 14600}),
		fleet.holding("cr-b", 1, {"monthly_cost": 0, "kind": "future", "start": made.in_days(1)}),
	]
	monthly := fleet.judged([fleet.adding(1)], [fleet.listing(held)]).cost.monthly
	[monthly.after, monthly.sources, monthly.partial] == [4 * 7300, ["inventory"], false]
}

test_the_report_claims_only_what_was_read if {
	gaps := [{"account": fleet.theirs, "region": "us-east-1", "subject": "reservations"}]
	pool := fleet.judged([], [fleet.inventory({"gaps": gaps})]).pools[0]
	pool.counted == ["0.json (account 111111111111; us-east-1; taken 2026-06-01 12:00 UTC)"]
	pool.not_counted == ["other accounts", "what 0.json could not read of account 222222222222"]

	elsewhere := fleet.judged([], [fleet.inventory({"regions": ["us-west-2"]})]).pools[0]
	[elsewhere.counted, elsewhere.not_counted] == [[], ["other states", "0.json (other regions)"]]
}
