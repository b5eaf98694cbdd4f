package capacity_gate.adapters.capacity_test

import data.capacity_gate.commitments
import data.capacity_gate.made_test as made

after(change) := commitment if {
	commitment := commitments.changes[0].after with input as made.plan([change], [])
}

counts(asked, held) := {"instance_count": asked, "held_count": held}

active(asked, held) := made.sized(asked, {"state": "active", "held_count": held})

test_a_surplus_counts if {
	new := made.create("capacity_reservation.b", made.reservation(1))
	made.check([made.keep("capacity_reservation.a", active(2, 3)), new], {}) == set()
	made.check([made.keep("capacity_reservation.a", active(2, 4)), new], {}) == {"deny above_floor"}
}

test_only_an_edit_that_buys_adds if {
	made.check([made.update("capacity_reservation.a", active(4, 6), counts(6, 6))], {}) == {"warn over_committed"}
	made.check([made.update("capacity_reservation.a", active(4, 6), counts(7, 7))], {}) == {"deny above_floor"}
}

scheduled := object.union(made.request(2, 60, 28), {"state": "scheduled"})

test_a_cap_on_added_days_counts_only_with_a_postponement if {
	cap := {"max_added_commitment_days": 14}
	after(made.update("capacity_future_reservation.a", scheduled, cap)).binds_from == null

	postponing := object.union(cap, {"start_date": made.in_days(61)})
	postponed := after(made.update("capacity_future_reservation.a", scheduled, postponing))
	postponed.bound_until - postponed.start == 42 * 86400
	postponed.end_attribute == "start_date"
}

test_how_far_a_count_can_be_cut if {
	small := object.union(made.request(10, 60, 28), {"instance_type": "g6.xlarge"})
	after(made.create("capacity_future_reservation.a", small)).least_count == 8
	after(made.keep("capacity_future_reservation.a", scheduled)).count_is_fixed
	after(made.keep("capacity_block.a", made.bought_block(1, 1, 8))).count_is_fixed
	not after(made.create("capacity_block.a", made.block(1, 1, 8))).count_is_fixed
}
