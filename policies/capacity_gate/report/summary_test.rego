package capacity_gate.summary_test

import data.capacity_gate.made_test as made

pool(changes, settings) := made.report(made.plan(changes, [made.four]), settings).pools[0]

kept(name, values) := made.keep(concat(".", ["capacity_reservation", name]), values)

test_types_of_one_size_are_shown_in_instances if {
	busy := made.sized(8, {"id": "cr-1", "state": "active", "available_count": 1})
	pool([made.update("capacity_reservation.a", busy, {"instance_count": 5})], {}).shown == {
		"unit": "instance", "before": 8, "after": 5, "floor": 4, "over": 1,
		"waived": 0, "bound": 0, "released": 3, "released_in_use": 2, "ended_sooner": 0,
	}
}

test_types_of_several_sizes_are_shown_in_the_floors_unit if {
	mixed := object.union(made.floor_of("p5.48xlarge", "us-east-1", 32), {
		"instance_types": ["p5.48xlarge", "p5.4xlarge"],
		"unit": "gpu",
	})
	shown := pool([made.delete("capacity_reservation.a", made.reservation(2))], {"floors": [mixed]}).shown
	[shown.unit, shown.released] == ["gpu", 16]
}

test_the_first_instant_over_and_the_peak_both_show if {
	now := made.create("capacity_reservation.a", made.sized(22, {"end_date": made.in_days(10)}))
	later := made.keep("capacity_block.b", made.bought_block(30, 20, 27))
	moments := pool([now, later], {}).moments
	[[moment.kind, moment.over] | some moment in moments] == [["first_over", 18], ["peak", 26]]
	pool([now], {}).moments == []
}

test_a_change_away_from_the_fullest_instant_shows if {
	ending := kept("a", made.sized(4, {"end_date": made.in_days(5)}))
	[moment] := pool([ending, made.create("capacity_block.b", made.block(2, 20, 27))], {}).moments
	[moment.kind, moment.after] == ["first_change", 2]
}

test_the_largest_holders_are_named_and_the_rest_added_up if {
	held := [kept(name, made.sized(size, {"owner_id": "111"})) | some name, size in {"a": 5, "b": 4, "c": 3, "d": 2}]
	elsewhere := [{"instance_type": "p5.48xlarge", "region": "us-east-1", "count": 9, "owner": "research"}]
	new := made.create("capacity_reservation.new", made.reservation(1))
	holders := pool(array.concat(held, [new]), {"held_elsewhere": elsewhere}).holders
	[holder.amount | some holder in holders] == [9, 5, 4, 1, 5]
	[holders[0].owner, holders[1].account, holders[3].adds, holders[4].others] == ["research", "111", true, 2]
}

test_an_earlier_end_is_shown if {
	held := made.sized(3, {"id": "cr-1"})
	shown := pool([made.update("capacity_reservation.a", held, {"end_date": made.in_days(3)})], {}).shown
	[shown.released, shown.ended_sooner] == [0, 3]
}

test_only_what_was_held_ends_sooner if {
	held := made.sized(3, {"id": "cr-1"})
	edit := made.update("capacity_reservation.a", held, {"instance_count": 4, "end_date": made.in_days(3)})
	pool([edit], {}).shown.ended_sooner == 3
}

test_a_lower_count_does_not_hide_a_later_end if {
	held := made.sized(4, {"id": "cr-1", "end_date": made.in_days(15)})
	edit := made.update("capacity_reservation.a", held, {"instance_count": 2, "end_date": null})
	[moment] := pool([edit], {}).moments
	[moment.kind, moment.before, moment.after] == ["first_addition", 0, 2]
}

test_a_pool_changes_when_the_same_size_is_bought_again if {
	old := made.delete("capacity_reservation.a", made.sized(3, {"id": "cr-1"}))
	pool([old, made.create("capacity_reservation.b", made.reservation(3))], {}).changed
}

evidence(measured) := row.evidence if {
	row := made.report(made.plan([made.create("capacity_reservation.a", made.reservation(1))], [measured]), {}).pools[0]
}

read_as(text, marks) := object.union(made.measured("h100", {"read_as": text}), {"sensitive_values": marks})

test_the_evidence_says_how_the_source_was_read if {
	before := evidence(made.four)
	endswith(before, "the same in every hour")
	evidence(read_as("", {})) == before
	evidence(read_as(null, {})) == before
	evidence(read_as("Slurm jobs", {})) == concat("", [before, "; read as Slurm jobs"])
	endswith(evidence(read_as("preset kai; GPUs; query sum(x)", {})), "; read as preset kai; GPUs")
}

test_a_sensitive_argument_hides_how_the_source_was_read if {
	not contains(evidence(read_as("query x", {"prometheus": {"query": true}})), "read as")
	not contains(evidence(read_as("query x", {"prometheus": true})), "read as")
	endswith(evidence(read_as("query x", {"prometheus": {"bearer_token": true, "password": true}})), "read as query x")
}

marked(values, marks) := evidence(object.union(made.measured("h100", values), {"sensitive_values": marks}))

test_the_evidence_says_what_was_selected if {
	values := {"source": "prometheus", "prometheus": {"where": {"flavor": ["a10"], "queue": ["b", "a"]}}}
	endswith(marked(values, {"prometheus": {"password": true}}), "; where flavor=a10 and queue=a, b")
	not contains(marked(values, {"prometheus": {"where": {"flavor": [true]}}}), "a10")
	marked({"file": {"where": null}}, {}) == evidence(made.four)
}

excluding(reason) := {"exclude": [{"start": "2026-05-01T00:00:00Z", "end": "2026-05-01T04:00:00Z", "reason": reason}]}

test_the_evidence_says_what_was_excluded_and_why if {
	endswith(marked(excluding("Power"), {}), "; excludes 2026-05-01T00:00:00Z to 2026-05-01T04:00:00Z (Power)")
	endswith(marked(excluding(sprintf("%090d", [0])), {}), "0...)")
	endswith(marked(excluding("Power"), {"exclude": [{"reason": true}]}), "hour; its exclusions are marked sensitive")
}
