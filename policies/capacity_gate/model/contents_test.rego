package capacity_gate.contents_test

import data.capacity_gate.made_test as made

machines(address, size, attached) := made.create(address, {
	"zone": "us-central1-a",
	"specific_reservation_required": true,
	"specific_reservation": [{"count": size, "instance_properties": [{
		"machine_type": "n1-standard-8",
		"guest_accelerators": [{"accelerator_type": "nvidia-tesla-t4", "accelerator_count": attached}],
	}]}],
})

sixteen := machines("google_compute_reservation.a", 4, 4)

gpu_floor(type, size) := object.union(
	made.floor_of(type, "us-central1", size),
	{"unit": "gpu", "units_per_instance": {"n1-standard-8": 1}},
)

outcomes(changes, entry) := made.outcomes(made.plan(changes, []), {"floors": [entry], "max_term_months": 12})

test_attached_gpus_count_under_their_machine_or_their_own_type if {
	every type in ["n1-standard-8", "gpu:nvidia-tesla-t4"] {
		outcomes([sixteen], gpu_floor(type, 16)) == set()
		outcomes([sixteen], gpu_floor(type, 15)) == {"deny above_floor"}
	}
}

test_a_floor_in_instances_counts_machines if {
	outcomes([sixteen], made.floor_of("n1-standard-8", "us-central1", 4)) == set()
}

test_machines_of_one_type_may_differ_in_size if {
	both := [sixteen, machines("google_compute_reservation.b", 2, 1)]
	outcomes(both, gpu_floor("n1-standard-8", 18)) == set()
	outcomes(both, gpu_floor("n1-standard-8", 17)) == {"deny above_floor"}
}

test_a_discount_and_the_gpus_that_it_pays_for_are_not_added_up if {
	every amount, want in {"16": set(), "17": {"deny above_floor"}} {
		discount := made.create("google_compute_region_commitment.a", {
			"region": "us-central1",
			"plan": "TWELVE_MONTH",
			"resources": [{"type": "ACCELERATOR", "accelerator_type": "nvidia-tesla-t4", "amount": amount}],
		})
		outcomes([sixteen, discount], gpu_floor("gpu:nvidia-tesla-t4", 16)) == want
	}
}

test_accelerators_that_are_not_known_have_no_size if {
	marks := {"specific_reservation": [{"instance_properties": [{"guest_accelerators": [{"accelerator_count": true}]}]}]}
	outcomes([made.unknown(sixteen, marks)], gpu_floor("n1-standard-8", 16)) == {"deny unsized"}
}
