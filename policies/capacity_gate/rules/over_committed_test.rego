package capacity_gate.rules.over_committed_test

import data.capacity_gate.made_test as made

over := [made.keep("capacity_reservation.a", made.reservation(6))]

test_an_unrelated_plan_still_merges if made.check(over, {}) == {"warn over_committed"}

test_the_settings_can_deny_or_silence_it if {
	made.check(over, {"severity": {"over_committed": "Deny"}}) == {"deny over_committed"}
	made.check(over, {"severity": {"over_committed": false}}) == set()
}

test_moving_instances_within_the_pool_adds_nothing if {
	shrink := made.update("capacity_reservation.a", made.reservation(6), {"instance_count": 5})
	changes := [shrink, made.create("capacity_reservation.b", made.reservation(1))]
	made.check(changes, {}) == {"warn over_committed", "warn releases_capacity"}
}
