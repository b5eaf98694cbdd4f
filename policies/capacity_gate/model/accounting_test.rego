package capacity_gate.accounting_test

import data.capacity_gate.made_test as made

one := [made.create("capacity_reservation.a", made.reservation(1))]

test_a_commitment_that_cannot_be_read_is_denied if {
	every commitment in [{"end": null}, {"end": "soon"}] {
		made.check(one, {}) == {"deny unsized"} with data.capacity_gate.adapters.commitment as commitment
	}
}

test_a_commitment_that_no_pool_counts_is_denied if {
	found := made.finding("unsized", made.plan(one, [made.four]), {}) with data.capacity_gate.pools.listed as []
	[found.severity, found.address] == ["deny", "capacity_reservation.a"]
	contains(found.message, "could not account for it")
}

test_a_stored_resource_with_no_values_is_denied if {
	stored := {"address": "capacity_reservation.b", "mode": "managed", "type": "capacity_reservation"}
	made.outcomes(made.plan(one, [made.four, stored]), {}) == {"deny unsized"}
}

test_a_deposed_object_is_accounted_for if {
	old := object.union(made.delete("capacity_reservation.a", made.reservation(1)), {"deposed": "abcd1234"})
	made.check(array.concat(one, [old]), {}) == {"warn releases_capacity"}
}
