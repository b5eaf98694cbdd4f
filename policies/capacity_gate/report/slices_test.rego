package capacity_gate.slices_test

import data.capacity_gate.made_test as made

source := made.keep("capacity_reservation.a", made.sized(9, {"id": "cr-1"}))

sliced(first, second) := {
	"source_id": "cr-1",
	"slices": {"research": {"instance_count": first}, "staging": {"instance_count": second}},
}

moves(changes) := made.report(made.plan(changes, [made.four]), {}).slices

moved := made.update("capacity_topology.t", sliced(6, 2), sliced(2, 6))

test_a_move_shows_in_its_sources_pool if {
	[move] := moves([source, moved])
	move.changes == [{"slice": "research", "before": 6, "after": 2}, {"slice": "staging", "before": 2, "after": 6}]
	[move.pool, move.to_source] == ["data.capacity_floor.h100", 0]
	moves([source, made.keep("capacity_topology.t", sliced(6, 2))]) == []
}

test_a_source_in_another_state_has_no_pool if {
	[move] := moves([made.delete("capacity_topology.t", sliced(6, 2))])
	not move.pool
	move.to_source == 8
}

test_sizes_may_be_unknown if {
	all_unknown := made.unknown(made.create("capacity_topology.t", {"source_id": "cr-1"}), {"slices": true})
	moves([source, all_unknown])[0].to_source == null
}

test_sensitive_sizes_are_withheld if {
	secret := object.union(moved, {"change": {"after_sensitive": {"slices": {"research": {"instance_count": true}}}}})
	moves([source, secret]) == [{"plan": "", "address": "capacity_topology.t", "sensitive": true}]
}

test_a_source_that_is_cancelled_gets_nothing_back if {
	cancelled := made.delete("capacity_reservation.a", made.sized(9, {"id": "cr-1"}))
	moves([cancelled, made.delete("capacity_topology.t", sliced(6, 2))])[0].to_source == 0
}

test_a_slices_tags_withhold_nothing if {
	planned := made.create("capacity_topology.a", {"source_id": "cr-a", "slices": {"a": {"instance_count": 1}}})
	every key, withheld in {"tags": false, "instance_count": true} {
		marked := object.union(planned, {"change": {"after_sensitive": {"slices": {"a": {key: true}}}}})
		object.get(made.report(made.plan([marked], []), {}).slices[0], "sensitive", false) == withheld
	}
}
