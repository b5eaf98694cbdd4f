package capacity_gate.rules.releases_capacity_test

import data.capacity_gate.made_test as made

test_cancelling_shrinking_and_ending_sooner if {
	every change in [
		made.delete("capacity_reservation.a", made.reservation(2)),
		made.update("capacity_reservation.a", made.reservation(2), {"instance_count": 1}),
		made.update("capacity_reservation.a", made.reservation(2), {"end_date": made.in_days(1)}),
		made.update("capacity_reservation.a", made.reservation(2), {"end_date": made.in_days(-1)}),
	] {
		made.check([change], {}) == {"warn releases_capacity"}
	}
}

test_removing_an_ended_one_releases_nothing if {
	made.check([made.delete("capacity_reservation.a", made.sized(2, {"state": "expired"}))], {}) == set()
}

busy := made.sized(8, {"id": "cr-1", "state": "active", "held_count": 8, "available_count": 2})

shrunk(size) := made.update("capacity_reservation.a", busy, {"instance_count": size, "held_count": size})

message(changes, stored) := made.finding("releases_capacity", made.plan(changes, stored), {}).message

test_free_slots_go_before_those_in_use if {
	not contains(message([shrunk(6)], []), "in use")
	contains(message([shrunk(5)], []), "1 instance in use")
	contains(message([made.delete("capacity_reservation.a", busy)], []), "6 instances in use")
}

test_what_is_not_delivered_is_not_in_use if {
	pending := object.union(busy, {"state": "pending", "available_count": 0})
	not contains(message([made.delete("capacity_reservation.a", pending)], []), "in use")
}

test_slices_are_not_taken_to_be_in_use if {
	cancel := made.delete("capacity_reservation.a", object.union(busy, {"slice_ids": ["cr-2"]}))
	values := {"source_id": "cr-1", "slices": {"research": {"instance_count": 4}}}
	stored := {"address": "capacity_topology.t", "mode": "managed", "type": "capacity_topology", "values": values}
	contains(message([cancel, made.delete("capacity_topology.t", values)], [stored]), "2 instances in use")
	not contains(message([cancel], []), "in use")
}
