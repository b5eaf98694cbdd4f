package capacity_gate.floors_test

import data.capacity_gate.calendar
import data.capacity_gate.made_test as made
import data.capacity_gate.model.floors

both := [
	made.keep("capacity_reservation.old", made.reservation(2)),
	made.create("capacity_reservation.new", made.sized(2, {"instance_type": "p5en.48xlarge"})),
]

heir(fields) := {"successors": [object.union(
	{"from": "p5.48xlarge", "to": "p5en.48xlarge", "until": "2026-06-01"},
	fields,
)]}

test_a_successor_shares_the_floor_for_a_time if {
	made.check(both, heir({})) == set()
	made.check(both, heir({"replaces": 1.5})) == {"deny above_floor"}
	made.check(both, heir({"until": "2026-05-31"})) == {"deny no_floor"}
}

one := [made.create("capacity_reservation.a", made.reservation(1))]

reviewed(fields) := {"floors": [object.union(made.floor_of("p5.48xlarge", "us-east-1", 4), fields)]}

test_a_date_lasts_to_the_end_of_its_day if {
	every through, want in {
		"2026-05-24": {"deny weak_floor"},
		"2026-05-25": {"warn expiring_evidence"},
		"2026-05-25T00:00:00Z": {"deny weak_floor"},
		"2026-06-01": set(),
		"2026-06-02": {"deny weak_floor"},
	} {
		made.check(one, reviewed({"measured_through": through})) == want
	}
}

test_a_date_prints_as_it_was_written if {
	every through in ["2026-05-25", "2026-06-01"] {
		settings := reviewed({"measured_through": through})
		[entry] := floors.listed with input as made.plan(one, []) with data.capacity as settings
		calendar.date(entry.through) == through
	}
}

test_units_per_instance_takes_any_letter_case if {
	sizes := {"instance_types": ["P9.Large"], "unit": "gpu", "units_per_instance": {"p9.LARGE": 2}}
	[entry] := floors.listed with input as made.plan(one, []) with data.capacity as reviewed(sizes)
	entry.units == {"p9.large": 2}
}

two_plans(second_floor) := [
	{"path": "a.json", "contents": made.plan(one, [made.four])},
	{"path": "b.json", "contents": made.plan([], [second_floor])},
]

test_the_same_floor_in_two_plans_is_one_pool if {
	count(made.report(two_plans(made.four), {}).pools) == 1
	count(made.report(two_plans(made.measured("h100", {"floor": 16})), {}).pools) == 2
	made.outcomes(two_plans(made.four), {}) == set()
}

test_a_weakness_of_the_second_is_kept if {
	found := made.finding("weak_floor", two_plans(made.measured("h100", {"hours": 24})), {})
	contains(found.message, "b.json:data.capacity_floor.h100")
}

test_a_holding_counts_in_each_zone_that_it_may_be_in if {
	every zone, want in {"us-east-1a": true, "us-east-1c": false, "use1-az4": true} {
		held := {"held_elsewhere": [{"instance_type": "p5.48xlarge", "region": "us-east-1", "zone": zone, "count": 4}]}
		settings := object.union(reviewed({"zones": ["us-east-1a"]}), held)
		denied := "deny above_floor" in made.outcomes(made.plan(one, []), settings)
		denied == want
	}
}

test_a_floor_of_zone_ids_binds_a_reservation_with_a_zone_name if {
	made.check(one, reviewed({"zones": ["use1-az4"], "floor": 0})) == {"deny above_floor"}
	floors.zone_doubt({"zones": ["use1-az4"]}, {"zone": "us-east-1a", "zone_id": null})
	not floors.zone_doubt({"zones": ["use1-az4"]}, {"zone": "us-east-1a", "zone_id": "use1-az4"})
	not floors.zone_doubt({"zones": []}, {"zone": null, "zone_id": null})
}
