package capacity_gate.rules.above_floor_test

import data.capacity_gate.made_test as made

denied := {"deny above_floor"}

new(size) := made.create("capacity_reservation.a", made.reservation(size))

test_at_the_floor_passes if made.check([new(4)], {}) == set()

test_one_more_is_denied_with_the_numbers if {
	grow := made.update("capacity_reservation.a", made.reservation(3), {"instance_count": 6})
	found := made.finding("above_floor", made.plan([grow], [made.four]), {})
	found.message == "p5.48xlarge us-east-1: 3 -> 6 instances, floor 4 (32 GPUs), 2 over."
	startswith(found.remedy, "To pass, set instance_count = 4 on capacity_reservation.a.")
	made.check([grow], {"waivers": [made.approved(found.waivers[0])]}) == set()
}

test_types_add_up_in_the_floors_unit if {
	both := made.measured("both", {"instance_types": ["p5.48xlarge", "p5.4xlarge"], "floor": 33})
	small := made.create("capacity_reservation.b", made.sized(1, {"instance_type": "p5.4xlarge"}))
	made.outcomes(made.plan([new(4), small], [both]), {}) == set()
	large := made.create("capacity_reservation.b", made.sized(2, {"instance_type": "p5.4xlarge"}))
	made.outcomes(made.plan([new(4), large], [both]), {}) == denied
}

test_the_reviewers_floor_binds_the_author if {
	reviewed := {
		"instance_types": ["P5.48xlarge"],
		"region": "us-east-1",
		"unit": "Instance",
		"floor": "3",
		"measured_through": "2026/5/31",
	}
	made.check([new(4)], {"floors": [reviewed]}) == denied
}

test_only_overlapping_terms_add_up if {
	first := made.create("capacity_block.a", made.block(4, 1, 8))
	made.check([first, made.create("capacity_block.b", made.block(4, 8, 15))], {}) == set()
	made.check([first, made.create("capacity_block.b", made.block(4, 7, 14))], {}) == denied
}

test_a_later_end_adds if {
	ending := made.sized(5, {"end_date": made.in_days(5)})
	made.check([made.update("capacity_reservation.a", ending, {"end_date": made.in_days(6)})], {}) == denied
}

test_trading_cancellable_for_binding_adds if {
	changes := [
		made.delete("capacity_reservation.a", made.reservation(6)),
		made.create("capacity_block.b", made.block(5, 1, 8)),
	]
	"deny above_floor" in made.check(changes, {})
}

test_extending_a_block_adds if {
	made.check(
		[made.update("capacity_block.a", made.bought_block(5, 1, 8), {"extension_days": 7, "end_date": null})],
		{},
	) == denied
}

test_a_deleted_block_is_still_billed if {
	made.check([made.delete("capacity_block.b", made.bought_block(1, 1, 8)), new(4)], {}) == denied
}

test_a_forgotten_reservation_counts_even_without_values if {
	stored := {
		"address": "capacity_reservation.b",
		"mode": "managed",
		"type": "capacity_reservation",
		"values": made.reservation(1),
	}
	made.outcomes(
		made.plan([made.change(stored.address, ["forget"], null, null), new(4)], [made.four, stored]),
		{},
	) == denied
}

test_forgetting_and_importing_counts_once if {
	held := made.sized(4, {"id": "cr-1"})
	made.check(
		[
			made.change("aws_ec2_capacity_reservation.a", ["forget"], held, null),
			made.keep("capacity_reservation.a", held),
		],
		{},
	) == set()
}

test_an_ended_reservation_does_not_count if {
	made.check([made.keep("capacity_reservation.b", made.sized(4, {"state": "expired"})), new(4)], {}) == set()
}

test_a_skipped_reservation_counts_at_any_depth if {
	stored := {
		"address": "module.m.capacity_reservation.b",
		"mode": "managed",
		"type": "capacity_reservation",
		"values": made.reservation(1),
	}
	inner := {"child_modules": [{"child_modules": [{"resources": [stored]}]}]}
	deep := {"child_modules": [{"child_modules": [{"child_modules": [inner]}]}]}
	made.outcomes(
		object.union(made.plan([new(4)], [made.four]), {"prior_state": {"values": {"root_module": deep}}}),
		{},
	) == denied
}

test_other_states_count_once_by_id if {
	row := {
		"id": "cr-9", "kind": "immediate", "state": "active",
		"instance_type": "p5.48xlarge", "region": "us-east-1", "instance_count": 1,
		"availability_zone": "us-east-1a", "availability_zone_id": "use1-az1",
		"start_date": null, "end_date": null, "source_id": null,
	}
	listed := {
		"address": "data.capacity_reservations.all",
		"mode": "data",
		"type": "capacity_reservations",
		"values": {"reservations": [row]},
	}
	settings := {"held_elsewhere": [{"id": "cr-9", "instance_type": "p5.48xlarge", "region": "us-east-1", "count": 1}]}
	made.outcomes(made.plan([new(3)], [made.four, listed]), settings) == set()
	made.outcomes(made.plan([new(4)], [made.four, listed]), {}) == denied
	made.check([new(4)], settings) == denied
	made.outcomes(
		made.plan([made.keep("capacity_reservation.b", made.sized(1, {"id": "cr-9"})), new(3)], [made.four, listed]),
		{},
	) == set()
}

test_up_to_is_shared_by_all_that_match if {
	changes := [made.create(sprintf("capacity_reservation.a[%d]", [i]), made.reservation(3)) | some i in [0, 1]]
	made.check(changes, {"waivers": [made.waiver("above_floor", "capacity_reservation.a", {"up_to": 2})]}) == set()
	made.check(changes, {"waivers": [made.waiver("above_floor", "capacity_reservation.*", {"up_to": 1})]}) == denied
}

test_a_waiver_holds_only_on_its_terms if {
	every fields in [
		{"expires": "2026-05-31"},
		{"held_until": "2026-12-01"},
		{"address": "capacity_reservation.ab"},
		{"rule": "no_floor"},
	] {
		made.check(
			[new(5)],
			{"waivers": [object.union(made.waiver("above_floor", "capacity_reservation.a", {"up_to": 5}), fields)]},
		) == denied
	}
}

test_version_5_plans_give_the_region_by_zone if {
	made.check(
		[made.create("aws_ec2_capacity_reservation.a", object.remove(made.reservation(5), ["region"]))],
		{},
	) == denied
}

test_sensitive_values_are_withheld if {
	secret := object.union(new(7531), {"change": {"after_sensitive": {"instance_count": true}}})
	report := made.report(made.plan([secret], [made.four]), {})
	report.verdict == "deny"
	not regex.match(`7531|7527|60248`, json.marshal(report))
}

fixes_of(changes, settings) := {edit |
	some found in made.report(made.plan(changes, [made.four]), settings).findings
	some edit in found.edits
}

count_edit(address, to) := {"address": address, "attribute": "instance_count", "value": to}

test_the_fix_covers_every_instant if {
	first := made.create("capacity_block.a", made.block(8, 1, 8))
	second := made.create("capacity_block.b", made.block(6, 20, 27))
	fixes_of([first, second], {}) == {count_edit("capacity_block.a", 4), count_edit("capacity_block.b", 4)}
}

test_a_cut_that_serves_two_instants_is_not_made_twice if {
	changes := [
		made.create("capacity_block.a", made.block(4, 1, 8)),
		made.create("capacity_block.b", made.block(2, 20, 27)),
		new(3),
	]
	fixes_of(changes, {}) == {count_edit("capacity_block.a", 2), count_edit("capacity_reservation.a", 2)}
}

test_the_fix_for_a_longer_term_names_its_attribute if {
	extended := made.update("capacity_block.a", made.bought_block(5, 1, 8), {"extension_days": 7, "end_date": null})
	found := made.finding("above_floor", made.plan([extended], [made.four]), {})
	found.fix == "To pass, remove extension_days from capacity_block.a."
	ending := made.sized(5, {"end_date": made.in_days(5)})
	later := made.update("capacity_reservation.a", ending, {"end_date": made.in_days(6)})
	fixes_of([later], {}) == {{"address": "capacity_reservation.a", "attribute": "end_date", "value": made.in_days(5)}}
}

test_the_fix_never_asks_for_less_than_aws_sells if {
	small := object.union(made.request(8, 60, 28), {"instance_type": "g6e.xlarge"})
	settings := {"floors": [made.floor_of("g6e.xlarge", "us-east-1", 6)]}
	fixes_of([made.create("capacity_future_reservation.a", small)], settings) == {{
		"address": "capacity_future_reservation.a",
		"remove": true,
	}}
}

test_the_fix_leaves_room_for_the_slices if {
	grow := made.update("capacity_reservation.a", made.sized(3, {"id": "cr-1"}), {"instance_count": 8})
	slices := made.create("capacity_topology.t", {"source_id": "cr-1", "slices": {"x": {"instance_count": 5}}})
	found := made.finding("above_floor", made.plan([grow, slices], [made.four]), {})
	endswith(found.fix, "and give the slices of capacity_topology.t at most 3 in all.")
}

test_two_floors_suggest_one_waiver if {
	report := made.report(made.plan([new(6)], [made.four]), {"floors": [made.floor_of("p5.48xlarge", "us-east-1", 3)]})
	[line] := [line | some found in report.findings; some line in found.waivers]
	yaml.unmarshal(line).up_to == 3
}

test_the_denial_tells_of_the_floor_without_outages if {
	addition := [made.create("capacity_reservation.a", made.reservation(4))]
	dipped := made.measured("a", {"floor": 0, "suggested_exclusion": {"floor": 32}})
	found := made.finding("above_floor", made.plan(addition, [dipped]), {})
	found.note == "The floor would be 32 GPUs without the dips in its suggested_exclusion."
	endswith(found.message, found.note)
	every values in [{"floor": 0}, {"floor": 0, "suggested_exclusion": null}] {
		plain := made.finding("above_floor", made.plan(addition, [made.measured("a", values)]), {})
		endswith(plain.message, "4 over.")
		not plain.note
	}
}
