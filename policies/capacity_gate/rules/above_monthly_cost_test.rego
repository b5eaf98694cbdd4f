package capacity_gate.rules.above_monthly_cost_test

import data.capacity_gate.made_test as made
import data.capacity_gate.priced_test as priced

found(changes, limit) := priced.found("above_monthly_cost", changes, {"max_monthly_cost": limit})

new(size) := made.create("capacity_reservation.a", made.reservation(size))

resized(from, to) := made.update("capacity_reservation.a", made.reservation(from), {"instance_count": to})

test_the_limit_itself_passes_quoted_or_not if {
	found([new(2)], 14600) == []
	found([new(2)], "14600") == []
	found([new(2)], "14599")[0].severity == "deny"
	found([new(2)], 0) != []
	found([new(2)], null) == []
}

test_the_fix_is_the_largest_count_that_passes if {
	[finding] := found([new(5)], 15000)
	finding.message == "The monthly cost goes from $0 to $36,500, which is $21,500 over the limit of $15,000."
	finding.fix == "To pass, set instance_count = 2 on capacity_reservation.a. Or a reviewer sets max_monthly_cost: 36500."
}

test_a_plan_that_does_not_raise_the_cost_passes if {
	found([resized(5, 5)], 100) == []
	found([resized(5, 4)], 100) == []
	contains(found([resized(5, 6)], 100)[0].fix, "instance_count = 5")
}

test_a_later_month_counts if {
	later := made.create("capacity_future_reservation.a", made.request(2, 100, 14))
	contains(found([later], 1000)[0].message, "from 2026-09-09")
	contains(found([later], 100)[0].fix, "remove capacity_future_reservation.a")
}

test_a_later_end_is_undone if {
	ending := made.sized(2, {"end_date": made.in_days(60)})
	longer := made.update("capacity_reservation.a", ending, {"end_date": made.in_days(90)})
	contains(found([longer], 100)[0].fix, "undo the change to capacity_reservation.a")
}

test_the_fix_covers_every_month_that_is_over if {
	first := made.create("capacity_reservation.a", made.sized(3, {"end_date": made.in_days(40)}))
	second := made.create("capacity_future_reservation.b", made.request(20, 100, 14))
	[finding] := found([first, second], 7300)
	contains(finding.fix, "instance_count = 1 on capacity_reservation.a")
	contains(finding.fix, "instance_count = 10 on capacity_future_reservation.b")
}

test_other_states_count if {
	elsewhere := [{"instance_type": "p5.48xlarge", "region": "us-east-1", "count": 1}]
	priced.found("above_monthly_cost", [new(2)], {"max_monthly_cost": 14600, "held_elsewhere": elsewhere}) != []
}

test_a_sensitive_count_is_judged_and_withheld if {
	[finding] := found([priced.sensitive(new(37), "instance_count")], 15000)
	not regex.match(`\d`, json.marshal(finding))
}

waived(size, keys) if {
	waiver := made.waiver("above_monthly_cost", "capacity.max_monthly_cost", keys)
	priced.found("above_monthly_cost", [new(size)], {"max_monthly_cost": 100, "waivers": [waiver]}) == []
}

test_the_printed_waiver_allows_this_plan_and_no_more if {
	[line] := found([new(2)], 100)[0].waivers
	waived(2, yaml.unmarshal(line))
	not waived(3, yaml.unmarshal(line))
}

test_each_key_narrows_a_waiver if {
	waived(2, {})
	not waived(2, {"up_to": 14599})
	not waived(2, {"up_to": 14600, "region": "us-west-2"})
	not waived(2, {"up_to": 14600, "count": 1})
}

test_a_cut_leaves_room_for_the_slices if {
	source := made.update("capacity_reservation.a", made.sized(2, {"id": "cr-1"}), {"instance_count": 6})
	slices := made.create("capacity_topology.t", {"source_id": "cr-1", "slices": {"x": {"instance_count": 5}}})
	[finding] := found([source, slices], 4 * 7300)
	contains(finding.fix, "= 4 on capacity_reservation.a, and give the slices of capacity_topology.t at most 3 in all.")
}

test_a_count_is_lowered_only_by_what_an_undone_change_leaves if {
	ending := made.sized(3, {"end_date": made.in_days(1)})
	longer := made.update("capacity_reservation.b", ending, {"end_date": null})
	fix := found([resized(8, 12), longer], 70000)[0].fix
	contains(fix, "undo the change to capacity_reservation.b")
	contains(fix, "instance_count = 9")
}
