package capacity_gate.rules.unclear_settings_test

import data.capacity_gate.made_test as made

addition := [made.create("capacity_reservation.a", made.reservation(2))]

waiving(fields) := {"waivers": [object.union(
	{"rule": "above_floor", "address": "capacity_reservation.a", "up_to": 1, "expires": "2026-09-01", "reason": "x"},
	fields,
)]}

holding(owner) := {"instance_type": "p5.48xlarge", "region": "us-east-1", "count": 2, "owner": owner, "id": "TBD"}

test_a_blank_key_of_a_waiver_is_named_and_the_waiver_applies if {
	five := [made.create("capacity_reservation.a", made.reservation(5))]
	made.check(five, waiving({})) == set()
	made.check(five, waiving({"held_until": null})) == {"warn unclear_settings"}
	found := made.finding("unclear_settings", made.plan(five, [made.four]), waiving({"held_until": null}))
	contains(found.message, "held_until")
}

test_a_waiver_with_the_printed_reason_applies_and_only_warns if {
	five := [made.create("capacity_reservation.a", made.reservation(5))]
	every reason in ["Say why", " say why", "Say why more is needed on top of capacity.waivers[0]"] {
		strict := object.union(waiving({"reason": reason}), {"severity": {"unclear_settings": "deny"}})
		made.check(five, strict) == {"warn unclear_settings"}
	}
	made.check(five, waiving({"reason": "Say why not to the launch team"})) == set()
}

test_a_blank_up_to_cannot_lift_a_limit_on_cost if {
	every rule in ["above_monthly_cost", "above_non_cancellable"] {
		made.check(addition, waiving({"rule": rule, "up_to": null})) == {"deny unreadable_plan"}
	}
}

test_holdings_that_share_an_id_and_differ_both_count if {
	two_owners := {"held_elsewhere": [holding("research"), holding("staging")]}
	made.check(addition, two_owners) == {"deny above_floor", "warn unclear_settings"}
}

test_a_holding_that_is_listed_twice_counts_once if {
	made.check(addition, {"held_elsewhere": [holding("research"), holding("research")]}) == set()
}

test_the_plan_settles_what_its_own_id_holds if {
	own := made.keep("capacity_reservation.b", made.sized(2, {"id": "TBD"}))
	two_owners := {"held_elsewhere": [holding("research"), holding("staging")]}
	made.check(array.concat(addition, [own]), two_owners) == set()
}

approving(fields) := {"evidence": {"exclusions": [object.union({"start": "2026-05-23", "end": "2026-05-24"}, fields)]}}

test_an_approval_with_no_hours_or_no_reason_only_warns if {
	made.check(addition, approving({})) == set()
	made.check(addition, approving({"reason": "Power cut"})) == set()
	every fields in [{"end": "2026-05-22"}, {"end": "2026-05-23"}, {"reason": "Say why"}] {
		strict := object.union(approving(fields), {"severity": {"unclear_settings": "deny"}})
		made.check(addition, strict) == {"warn unclear_settings"}
		found := made.finding("unclear_settings", made.plan(addition, [made.four]), strict)
		startswith(found.message, "2026-05-23 to ")
	}
}
