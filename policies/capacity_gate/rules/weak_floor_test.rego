package capacity_gate.rules.weak_floor_test

import data.capacity_gate.made_test as made

new := [made.create("capacity_reservation.a", made.reservation(1))]

denied := {"deny weak_floor"}

with_floor(values, settings) := made.outcomes(made.plan(new, [made.measured("a", values)]), settings)

test_each_weakness_is_denied if {
	every values in [
		{"measured_at": made.in_days(-1)}, {"window_end": made.in_days(-8)}, {"window_end": made.in_days(1)},
		{"hours": 2159}, {"hours": 2159, "hours_ignored": 1},
	] {
		with_floor(values, {}) == denied
	}
	with_floor({}, {"evidence": {"sources": ["prometheus"]}}) == denied
}

test_the_settings_move_the_limits if {
	values := {"window_end": made.in_days(-8), "hours": 715, "hours_ignored": 5}
	with_floor(values, {"evidence": {"min_window_days": 30, "max_age_days": 8, "max_ignored_hours": 5}}) == set()
}

test_only_approved_exclusions_are_free if {
	values := {
		"hours": 2136,
		"hours_ignored": 24,
		"hours_excluded": 24,
		"exclude": [{"start": made.in_days(-9), "end": made.in_days(-8)}],
	}
	with_floor(values, {"evidence": {"exclusions": [{"start": "2026-05-23", "end": "2026-05-25"}]}}) == set()
	with_floor(values, {"evidence": {"exclusions": [{"start": "2026-05-23", "end": "2026-05-24"}]}}) == denied
}

test_one_fleet_cannot_justify_two_pools if {
	copy := made.measured("copy", {"region": "eu-west-1", "data_fingerprint": "h100"})
	made.outcomes(made.plan(new, [made.four, copy]), {}) == denied
}

test_a_deferred_floor_is_weak_and_not_absent if {
	read := {
		"address": "data.capacity_floor.a", "mode": "data", "type": "capacity_floor",
		"change": {"actions": ["read"], "after": {"instance_types": ["p5.48xlarge"]}, "after_unknown": {"floor": true}},
	}
	made.outcomes(made.plan(array.concat(new, [read]), []), {}) == denied
}

test_a_weak_floor_stops_only_additions if {
	made.outcomes(
		made.plan([made.keep("capacity_reservation.a", made.reservation(1))], [made.measured("a", {"hours": 1})]),
		{},
	) == set()
}

test_the_reviewers_floor_is_held_to_the_hours_that_it_gives if {
	dated := {
		"instance_types": ["p5.48xlarge"], "region": "us-east-1", "unit": "instance", "floor": 4,
		"measured_through": made.in_days(-1),
	}
	made.check(new, {"floors": [object.union(dated, {"hours": 2160, "hours_ignored": 0})]}) == set()
	made.check(new, {"floors": [object.union(dated, {"hours": 120})]}) == denied

	patchy := object.union(dated, {"hours": 2150, "hours_ignored": 10})
	made.check(new, {"floors": [patchy]}) == denied
	made.check(new, {"floors": [patchy], "evidence": {"max_ignored_hours": 10}}) == set()
}

test_the_reviewers_floor_ages_too if {
	reviewed := {"instance_types": ["p5.48xlarge"], "region": "us-east-1", "unit": "instance", "floor": 4}
	made.check(new, {"floors": [reviewed]}) == {"warn weak_floor"}
	made.check(new, {"floors": [object.union(reviewed, {"measured_through": "2026-05-01"})]}) == denied
}

test_an_inventory_that_is_left_over if {
	addition := [made.create("capacity_reservation.a", made.reservation(1))]
	every values, want in {
		{"measured_at": made.now, "region": "us-east-1"}: set(),
		{"measured_at": made.in_days(-1), "region": "us-east-1"}: {"deny weak_floor"},
		{"measured_at": made.in_days(-1), "region": "eu-west-1"}: set(),
	} {
		inventory := made.read("capacity_reservations.all", object.union(values, {"reservations": []}))
		made.outcomes(made.plan(addition, [made.four, inventory]), {}) == want
	}
}

first := {"start": "2026-05-01T00:00:00Z", "end": "2026-05-01T04:00:00Z", "reason": "Power"}

second := {"start": "2026-05-09T00:00:00Z", "end": "2026-05-09T02:00:00Z", "reason": `A "fix"`}

trimmed(skipped) := made.measured("a", {"exclude": [first, second], "hours_excluded": 6, "hours_ignored": 6 + skipped})

denial(measured, evidence) := made.finding("weak_floor", made.plan(new, [measured]), {"evidence": evidence})

test_the_denial_gives_the_approvals_that_are_lacking if {
	found := denial(trimmed(0), {"exclusions": [first]})
	endswith(found.message, "(not approved: 2026-05-09T00:00:00Z to 2026-05-09T02:00:00Z).")
	[yaml.unmarshal(line) | some line in found.exclusions] == [second]
	contains(found.remedy, found.exclusions[0])
	not contains(found.remedy, "max_ignored_hours")
}

test_skipped_hours_need_a_limit_and_not_an_approval if {
	found := denial(trimmed(5), {"exclusions": [first, second]})
	endswith(found.fix, "evidence.max_ignored_hours: 5.")
	not found.exclusions
	contains(denial(trimmed(5), {}).fix, "evidence.max_ignored_hours: 5. Drop")
	with_floor(trimmed(5).values, {"evidence": {"exclusions": [first, second], "max_ignored_hours": 5}}) == set()
}

test_sensitive_exclusions_are_not_named if {
	found := denial(object.union(trimmed(0), {"sensitive_values": {"exclude": [{}, {"reason": true}]}}), {})
	contains(found.message, "marked sensitive")
	not contains(json.marshal(found), "2026-05-09")
}
