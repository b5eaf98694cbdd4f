package capacity_gate.adapters.google_test

import data.capacity_gate.made_test as made

settings := {"floors": [
	made.floor_of("a3-highgpu-8g", "us-central1", 4),
	made.floor_of("vcpu:general_purpose_n2", "us-central1", 64),
]}

machines(key, size) := [{key: size, "instance_properties": [{"machine_type": "a3-highgpu-8g"}]}]

reservation(size, values) := made.create("google_compute_reservation.a", object.union(
	{"zone": "us-central1-a", "specific_reservation_required": true, "specific_reservation": machines("count", size)},
	values,
))

future(from, to, values) := made.create("google_compute_future_reservation.a", object.union(
	{
		"zone": "us-central1-a", "specific_reservation_required": true, "specific_sku_properties": machines(
			"total_count",
			"4",
		),
		"reservation_mode": "CALENDAR", "time_window": [{
			"start_time": made.in_days(from),
			"end_time": made.in_days(to),
		}],
	},
	values,
))

test_a_reservation_is_held_to_its_floor_and_targeted if {
	made.check([reservation(4, {})], settings) == set()
	made.check(
		[reservation(5, {"specific_reservation_required": false})],
		settings,
	) == {"deny above_floor", "deny untargeted"}
}

test_calendar_mode_needs_87_hours_and_at_most_90_days if {
	made.check([future(3.625, 93.625, {})], settings) == set()
	every window in [[3.5, 10], [10, 101], [10, 10.5]] {
		made.check([future(window[0], window[1], {})], settings) == {"deny lead_time"}
	}
}

test_a_reservation_that_ends_makes_room if {
	every end, want in {
		{}: {"deny above_floor"},
		{"delete_at_time": made.in_days(5)}: set(),
		{"delete_after_duration": [{"seconds": "3600"}]}: set(),
	} {
		made.check([reservation(4, end), future(10, 20, {})], settings) == want
	}
}

test_a_draft_commits_to_nothing if made.check([future(1, 400, {"planning_status": "DRAFT"})], {}) == set()

test_a_commitment_is_a_long_term if {
	values := {
		"region": "us-central1",
		"plan": "TWELVE_MONTH",
		"type": "GENERAL_PURPOSE_N2",
		"resources": [{"type": "VCPU", "amount": "65"}],
	}
	made.check(
		[made.create("google_compute_region_commitment.a", values)],
		settings,
	) == {"deny above_floor", "deny long_term"}
}

test_a_future_reservation_outlives_its_window_unless_it_is_deleted if {
	window := [{"start_time": made.in_days(40), "duration": [{"seconds": "86400"}]}]
	later := object.union(future(50, 60, {}), {"address": "google_compute_future_reservation.later"})
	every deleted, want in {true: set(), false: {"deny above_floor"}} {
		first := future(
			0,
			0,
			{"reservation_mode": "DEFAULT", "time_window": window, "auto_delete_auto_created_reservations": deleted},
		)
		made.check([first, later], settings) == want
	}
}

test_without_a_zone_the_region_is_not_known if "deny unsized" in made.check([reservation(1, {"zone": null})], settings)

test_a_bigquery_reservation_with_no_baseline_commits_nothing if {
	every slots, want in {0: set(), 100: {"deny unsized"}} {
		made.check([made.create("google_bigquery_reservation.a", {"slot_capacity": slots})], {}) == want
	}
}
