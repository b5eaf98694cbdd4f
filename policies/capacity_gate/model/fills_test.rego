package capacity_gate.fills_test

import data.capacity_gate.fill_cases_test as fill
import data.capacity_gate.fleet_test as fleet
import data.capacity_gate.made_test as made

both := fill.types([fill.small, fill.large])

test_one_floor_counts_it_once_as_its_largest_type if {
	fill.totals([fill.new(4, both)], [fill.gpu_floor(32)]) == {"p5.48xlarge+p5.4xlarge us-east-1": [0, 32]}
	fill.under([fill.new(4, both)], [fill.gpu_floor(31)]) == {"deny above_floor"}
}

test_each_floor_counts_all_of_it if {
	floors := [fill.floor_of(fill.large, 4), fill.floor_of(fill.small, 4)]
	fill.totals([fill.new(4, both)], floors) == {"p5.48xlarge us-east-1": [0, 4], "p5.4xlarge us-east-1": [0, 4]}
	fill.under([fill.new(4, both)], [floors[0]]) == {"deny no_floor"}
}

test_each_zone_needs_a_floor_with_room if {
	a := fill.zonal("us-east-1a", 4)
	fill.under([fill.new(4, {})], [a, fill.zonal("us-east-1b", 4), fill.zonal("us-east-1c", 0)]) == set()
	fill.under([fill.new(4, {})], [a, fill.zonal("us-east-1b", 3)]) == {"deny above_floor"}
	fill.under([fill.new(4, {})], [a]) == {"deny no_floor"}
}

test_a_zone_id_may_be_any_zone_name if {
	by_id := fill.new(4, fill.zone_ids(["use1-az1"]))
	fill.under([by_id], [fill.zonal("us-east-1a", 4)]) == {"deny no_floor"}
	fill.under([by_id], [fill.floor_of(fill.large, 4), fill.zonal("us-east-1b", 3)]) == {"deny above_floor"}
}

test_a_reservation_shows_which_name_an_id_has if {
	floors := [fill.floor_of(fill.large, 4), fill.zonal("us-east-1b", 3)]
	fill.under([fill.updated(fill.two(4, fill.zone_ids(["use1-az1"])), {})], floors) == set()
}

test_a_new_zone_in_doubt_adds_though_an_old_one_was_in_doubt if {
	floors := [fill.floor_of(fill.large, 4), fill.zonal("us-east-1b", 3)]
	before := fill.two(4, fill.zone_ids(["use1-az1", "use1-az4"]))
	fill.under([fill.updated(before, {})], floors) == {"warn over_committed"}
	fill.under([fill.updated(before, fill.zone_ids(["use1-az1", "use1-az4", "use1-az5"]))], floors) == {"deny above_floor"}
}

test_a_new_type_adds_to_its_pool_and_a_new_order_to_none if {
	before := fill.two(4, {})
	fill.under([fill.updated(before, both)], [fill.floor_of(fill.large, 4)]) == {"deny no_floor"}
	fill.under([fill.updated(before, both)], [fill.gpu_floor(8)]) == {"warn over_committed"}
	fill.under([fill.updated(fill.two(4, both), fill.types([fill.large, fill.small]))], []) == set()
}

test_the_report_says_that_it_is_one_purchase if {
	floors := [fill.gpu_floor(32), fill.zonal("us-east-1b", 4)]
	result := fill.report([fill.updated(fill.two(4, both), {})], {"floors": floors})
	result.pools[0].caveats == [concat(" ", [
		"capacity_fill.a counts with its whole target of 4 instances, as p5.48xlarge, its largest type here,",
		"and holds 2 here. It is one purchase, which also counts in 1 other pool.",
	])]
}

test_only_the_first_few_fills_have_a_note if {
	changes := [made.create(sprintf("capacity_fill.f%d", [i]), made.fill(1, {})) | some i in numbers.range(1, 5)]
	fill.report(changes, fill.wide).pools[0].caveats[3] == "It counts the whole target of 2 more fills too."
}

test_a_forgotten_fill_counts_as_what_it_holds if {
	floors := [fill.gpu_floor(200), fill.zonal("us-east-1a", 20)]
	fill.under([fill.forgotten(fill.eleven(16, both))], floors) == set()
	fill.totals([fill.forgotten(fill.eleven(16, both))], floors) == {
		"p5.48xlarge+p5.4xlarge us-east-1": [128, 88],
		"p5.48xlarge us-east-1 us-east-1a": [16, 5],
	}
	fill.under([fill.forgotten(made.filled(16, [], {}))], floors) == set()
}

test_what_takes_over_a_forgotten_fill_counts_in_its_place if {
	floors := [fill.floor_of(fill.large, 20)]
	imported := made.keep("capacity_fill.b", fill.two(4, {}))
	fill.totals([fill.forgotten(fill.two(4, {})), imported], floors) == {"p5.48xlarge us-east-1": [4, 4]}

	part := made.keep("aws_ec2_capacity_reservation.a", made.sized(2, {"id": "cr-a"}))
	fill.totals([fill.forgotten(fill.two(4, {})), part], floors) == {"p5.48xlarge us-east-1": [4, 2]}
	fill.under([made.keep(fill.address, fill.two(4, {})), part], floors) == set()
}

tagged(id, size, fill_id) := fleet.holding(id, size, {"tags": {"capacity:fill": fill_id, "team": "research"}})

with_inventory(holdings) := result.pools[0].shown.after if {
	result := fleet.judged([fill.updated(fill.two(4, {}), {})], [fleet.listing(holdings)])
}

test_its_own_reservations_in_an_inventory_count_once if {
	with_inventory([fleet.holding("cr-a", 2, {})]) == 4
	with_inventory([tagged("cr-a", 2, "fill-1"), tagged("cr-since", 2, "fill-1")]) == 4
	with_inventory([tagged("cr-theirs", 3, "fill-2")]) == 7
}

test_its_own_reservations_in_a_listing_or_the_settings_count_once if {
	row := {
		"kind": "immediate", "state": "active", "region": "us-east-1", "start_date": null, "end_date": null,
		"tags": {"capacity:fill": "fill-1"},
	}
	rows := [object.union(row, made.part("cr-b", fill.large, "b", 1))]
	listed := made.read("capacity_reservations.all", {"reservations": rows})
	settings := {"held_elsewhere": [{"id": "cr-a", "instance_type": fill.large, "region": "us-east-1", "count": 3}]}
	made.outcomes(made.plan([fill.updated(fill.two(4, {}), {})], [made.four, listed]), settings) == set()
}

test_an_export_keeps_the_tag_of_a_fill_and_no_other if {
	files := [{"name": "a.json", "contents": fleet.listing([tagged("cr-a", 2, "fill-1")])}]
	trimmed := data.capacity_gate.inventory_files.trimmed with data.capacity_inventories.files as files
	trimmed[0].contents.holdings[0].tags == {"capacity:fill": "fill-1"}
}
