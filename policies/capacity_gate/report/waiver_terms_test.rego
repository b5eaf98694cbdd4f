package capacity_gate.waiver_terms_test

import data.capacity_gate.made_test as made

import data.capacity_gate.baseline

floors := [made.floor_of("p5.48xlarge", "us-east-1", 4), made.floor_of("g6.48xlarge", "us-east-1", 4)]

with_lines(lines) := {"floors": floors, "waivers": [made.approved(line) | some line in lines]}

denials(change, settings) := {found.rule |
	some found in made.report(made.plan([change], []), settings).findings
	found.severity == "deny"
}

printed_for(change) := with_lines([line |
	some found in made.report(made.plan([change], []), {"floors": floors}).findings
	some line in found.waivers
])

baseline_of(change) := with_lines(lines) if {
	lines := baseline.waivers with input as made.plan([change], []) with data.capacity as {"floors": floors}
}

block(values) := made.create("capacity_block.a", made.sized(8, object.union(
	{
		"availability_zone": null, "duration_days": 7, "max_upfront_fee": 100000,
		"earliest_start": made.in_days(10), "latest_start": made.in_days(12),
	},
	values,
)))

test_a_blocks_waiver_holds_its_days_and_its_price if {
	settings := printed_for(block({}))
	denials(block({}), settings) == set()
	every larger in [
		{"duration_days": 8},
		{"extension_days": 7, "max_extension_fee": 1},
		{"max_upfront_fee": 100001},
		{"max_upfront_fee": null},
		{"latest_start": made.in_days(30)},
		{"earliest_start": made.in_days(5)},
	] {
		"above_floor" in denials(block(larger), settings)
	}
}

test_a_blocks_waiver_holds_once_it_is_bought if {
	bought := object.union(made.bought_block(8, 11, 18.5), {"duration_days": 7, "upfront_fee": 90000})
	made.outcomes(made.plan([made.keep("capacity_block.a", bought)], []), printed_for(block({}))) == set()
}

request(from, days) := made.create("capacity_future_reservation.a", made.request(8, from, days))

test_a_requests_waiver_holds_its_start_and_its_term if {
	settings := printed_for(request(60, 14))
	denials(request(60, 14), settings) == set()
	denials(request(60, 15), settings) == {"above_floor"}
	denials(request(59, 14), settings) == {"above_floor"}
}

test_a_baseline_approves_no_extension if {
	bought := made.bought_block(8, 1, 8)
	settings := baseline_of(made.keep("capacity_block.a", bought))
	made.outcomes(made.plan([made.keep("capacity_block.a", bought)], []), settings) == set()
	extended := made.update("capacity_block.a", bought, {"extension_days": 7})
	denials(extended, settings) == {"above_floor"}
	denials(extended, baseline_of(extended)) == {"above_floor"}
}

test_a_baseline_approves_no_later_end if {
	ending := made.sized(8, {"id": "cr-1", "end_date": made.in_days(30)})
	settings := baseline_of(made.keep("capacity_reservation.a", ending))
	denials(made.update("capacity_reservation.a", ending, {"end_date": null}), settings) == {"above_floor"}
}

test_blocks_whose_starts_keep_them_apart_are_not_added_up if {
	first := block({"instance_count": 4})
	dates := {"instance_count": 4, "earliest_start": made.in_days(21), "latest_start": made.in_days(22)}
	second := object.union(block(dates), {"address": "capacity_block.b"})
	made.outcomes(made.plan([first, second], []), {"floors": floors}) == set()
}

test_small_instances_are_waived_before_large_ones if {
	pool := object.union(floors[0], {"instance_types": ["p5.48xlarge", "p5.4xlarge"], "unit": "gpu", "floor": 16})
	large := made.create("capacity_reservation.large", made.reservation(2))
	small := made.create("capacity_reservation.small", made.sized(2, {"instance_type": "p5.4xlarge"}))
	[line] := made.finding("above_floor", made.plan([large, small], []), {"floors": [pool]}).waivers
	object.filter(yaml.unmarshal(line), {"address", "up_to"}) == {"address": small.address, "up_to": 2}
}

test_a_limit_that_is_left_blank_is_refused if {
	every settings in [
		{"max_monthly_cost": null},
		{"max_non_cancellable": null},
		{"waivers": [made.waiver("untargeted", "a.b", {"max_fee": null})]},
	] {
		made.check([], settings) == {"deny unreadable_plan"}
	}
}
