package capacity_gate.rules.slices_exceed_source_test

import data.capacity_gate.made_test as made

source := made.keep("capacity_reservation.a", made.sized(4, {"id": "cr-1"}))

topology(sizes) := {"source_id": "cr-1", "slices": {name: {"instance_count": size} | some name, size in sizes}}

test_one_instance_must_stay if {
	made.check([source, made.create("capacity_topology.a", topology({"a": 2, "b": 1}))], {}) == set()
	made.check(
		[source, made.create("capacity_topology.a", topology({"a": 2, "b": 2}))],
		{},
	) == {"deny slices_exceed_source"}
}

test_shrinking_the_source_under_its_slices if {
	shrink := made.update(source.address, source.change.before, {"instance_count": 3})
	"deny slices_exceed_source" in made.check([shrink, made.keep("capacity_topology.a", topology({"a": 3}))], {})
}

test_an_unknown_source_is_left_to_the_apply if {
	made.check([made.create("capacity_topology.a", topology({"a": 2}))], {}) == {"warn slices_exceed_source"}
}
