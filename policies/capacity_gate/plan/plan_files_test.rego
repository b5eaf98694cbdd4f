package capacity_gate.plan_files_test

import data.capacity_gate.made_test as made

sixteen := {"floors": [made.floor_of("p5.48xlarge", "us-east-1", 16)]}

file(path, changes, stored) := {"path": path, "contents": made.plan(changes, stored)}

buying(path, size) := file(path, [made.create("capacity_reservation.a", made.reservation(size))], [])

test_plans_spend_one_floor if {
	made.outcomes([buying("a/plan.json", 10), buying("b/plan.json", 6)], sixteen) == set()
	found := made.finding("above_floor", [buying("a/plan.json", 7), buying("b/plan.json", 10)], sixteen)
	[found.plan, found.address] == ["b/plan.json", "capacity_reservation.a"]
	edit := {"plan": "b/plan.json", "address": "capacity_reservation.a", "attribute": "instance_count", "value": 9}
	found.edits == [edit]
}

test_a_reservation_in_two_plans_counts_once_at_its_largest if {
	held := made.sized(10, {"id": "cr-1"})
	kept := file("a.json", [made.keep("capacity_reservation.a", held)], [])
	kept_again := file("b.json", [made.keep("capacity_reservation.b", held)], [])
	made.outcomes([kept, kept_again, buying("c.json", 6)], sixteen) == set()
	grown := file("b.json", [made.update("capacity_reservation.b", held, {"instance_count": 17})], [])
	made.outcomes([kept, grown], sixteen) == {"deny above_floor"}
}

test_a_fill_in_two_plans_counts_once_with_its_target if {
	held := made.filled(10, [made.part("cr-1", "p5.48xlarge", "a", 4)], {})
	kept := file("a.json", [made.keep("capacity_fill.a", held)], [])
	kept_again := file("b.json", [made.keep("capacity_fill.b", held)], [])
	made.outcomes([kept, kept_again, buying("c.json", 6)], sixteen) == set()
	made.outcomes([kept, buying("c.json", 7)], sixteen) == {"deny above_floor"}
}

test_a_waiver_names_its_plan_where_addresses_repeat if {
	files := [buying("./live/a/plan.json", 7), buying("live/b/plan.json", 10)]
	suggestion := made.approved(made.finding("above_floor", files, sixteen).waivers[0])
	suggestion.address == "live/b/plan.json:capacity_reservation.a"
	every address, outcome in {
		suggestion.address: set(),
		"b/plan.json:capacity_reservation.a": set(),
		"live/a/*:capacity_reservation.*": set(),
		"capacity_reservation.a": set(),
		"c/plan.json:capacity_reservation.a": {"deny above_floor"},
		"ive/b/plan.json:capacity_reservation.a": {"deny above_floor"},
	} {
		pasted := object.union(suggestion, {"address": address})
		made.outcomes(files, object.union(sixteen, {"waivers": [pasted]})) == outcome
	}
}

test_a_colon_in_an_index_names_no_plan if {
	address := `capacity_reservation.a["x:y"]`
	settings := {"waivers": [made.waiver("above_floor", address, {"up_to": 1})]}
	made.check([made.create(address, made.reservation(5))], settings) == set()
}

test_each_plan_has_its_own_time if {
	earlier := file("a.json", [made.create("capacity_reservation.a", made.reservation(4))], [made.four])
	later := object.union(file("b.json", [], []), {"contents": {"timestamp": made.in_days(1)}})
	made.outcomes([earlier, later], {}) == set()
}

test_a_fix_names_its_plan_where_addresses_repeat if {
	found := made.finding("above_floor", [buying("a/plan.json", 7), buying("b/plan.json", 10)], sixteen)
	found.fix == "To pass, set instance_count = 9 on b/plan.json:capacity_reservation.a."
}
