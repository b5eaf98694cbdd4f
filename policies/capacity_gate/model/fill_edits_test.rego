package capacity_gate.fill_edits_test

import data.capacity_gate.fill_cases_test as fill
import data.capacity_gate.made_test as made

both := fill.types([fill.large, fill.small])

roomy := fill.floor_of(fill.large, 100)

fix(change, floors) := replace(found.fix, " on capacity_fill.a", "") if {
	found := fill.finding("above_floor", [change], {"floors": floors})
}

test_a_new_fill_is_lowered_as_far_as_its_min_count if {
	floors := [fill.floor_of(fill.large, 4)]
	fix(fill.new(16, {"min_count": 4}), floors) == "To pass, set instance_count = 4."
	fix(fill.new(16, {"min_count": 5}), floors) == concat(" ", [
		"To pass, add nothing with capacity_fill.a",
		"(its min_count of 5 is too many).",
	])
}

test_a_new_fill_drops_the_place_with_no_room if {
	fix(fill.new(16, both), [roomy, fill.floor_of(fill.small, 0)]) == `To pass, set instance_types = ["p5.48xlarge"].`
	fix(fill.new(16, {}), [roomy, fill.zonal("us-east-1a", 0)]) == `To pass, set availability_zones = ["us-east-1b"].`
}

test_a_fill_that_exists_drops_only_the_new_places_with_no_room if {
	floors := [roomy, fill.floor_of(fill.small, 4), fill.floor_of(fill.other, 100), fill.zonal("us-east-1c", 4)]
	more_types := fill.updated(fill.eleven(16, {}), fill.types([fill.small, fill.large, fill.other]))
	fix(more_types, floors) == `To pass, set instance_types = ["p5.48xlarge","g6.48xlarge"].`

	more_zones := fill.updated(fill.two(16, {}), fill.zones(["us-east-1a", "us-east-1c", "us-east-1d"]))
	fix(more_zones, floors) == `To pass, set availability_zones = ["us-east-1a","us-east-1d"].`
}

test_a_list_that_would_be_empty_goes_back_to_what_it_was if {
	floors := [roomy, fill.floor_of(fill.small, 4), fill.zonal("use1-az4", 4)]
	before := fill.two(16, fill.zones(["us-east-1a"]))
	fix(fill.updated(before, fill.types([fill.small])), floors) == `To pass, set instance_types = ["p5.48xlarge"].`
	fix(fill.updated(before, fill.zone_ids(["use1-az4"])), floors) == concat(" ", [
		"To pass, remove availability_zone_ids from capacity_fill.a,",
		`and set availability_zones = ["us-east-1a"].`,
	])
}

test_its_count_and_end_go_back_with_its_list if {
	before := fill.two(4, {"end_date": made.in_days(1)})
	change := fill.updated(before, {"instance_types": [fill.small], "instance_count": 5, "end_date": null})
	fix(change, [fill.floor_of(fill.large, 4), fill.floor_of(fill.small, 0)]) == concat(" ", [
		`To pass, set instance_types = ["p5.48xlarge"], and set instance_count = 4,`,
		`and set end_date = "2026-06-02T12:00:00Z".`,
	])
}

test_it_is_not_sent_back_to_room_that_another_has_taken if {
	other := made.create("capacity_reservation.b", made.reservation(4))
	settings := {"floors": [fill.floor_of(fill.large, 4), fill.floor_of(fill.small, 0)]}
	found := fill.finding("above_floor", [fill.updated(fill.two(4, {}), fill.types([fill.small])), other], settings)
	found.fix == "Commit to less in this pool."
}

test_a_min_count_goes_back_with_the_count if {
	change := fill.updated(fill.two(4, {"min_count": 2}), {"instance_count": 16, "min_count": 12})
	fix(change, [fill.floor_of(fill.large, 8)]) == "To pass, set instance_count = 4, and set min_count = 2."
}

waived(change, keys) := fill.outcomes([change], {
	"floors": [fill.gpu_floor(32), fill.floor_of(fill.other, 100)],
	"waivers": [made.waiver("above_floor", fill.address, object.union({"up_to": 2}, keys))],
})

test_a_waiver_must_name_every_type_or_none if {
	waived(fill.new(6, both), {}) == set()
	waived(fill.new(6, both), both) == set()
	waived(fill.new(7, both), both) == {"deny above_floor"}
	waived(fill.new(6, both), {"instance_type": fill.large}) == {"deny above_floor"}
	waived(fill.new(6, fill.types([fill.large, fill.other])), both) == {"deny above_floor"}
	waived(fill.new(6, both), {"held_until": "2026-07-01"}) == {"deny above_floor"}
}

test_a_waived_fill_is_topped_up_under_the_same_waiver if {
	waived(fill.updated(fill.two(6, both), {}), both) == set()
}

test_the_suggested_waiver_names_the_types if {
	line := fill.finding("above_floor", [fill.new(6, both)], {"floors": [fill.gpu_floor(32)]}).waivers[0]
	contains(line, `up_to: 2, `)
	contains(line, `instance_types: ["p5.48xlarge","p5.4xlarge"], region`)
	not contains(line, "instance_type:")
}
