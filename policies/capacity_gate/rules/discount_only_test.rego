package capacity_gate.rules.discount_only_test

import data.capacity_gate.made_test as made

settings(region) := {
	"max_term_months": 36,
	"floors": [
		{"unit": "hourly_spend", "floor": 100, "measured_through": made.now},
		made.floor_of("gpu:nvidia-l4", "us-central1", 8),
	],
	"requirements": [{"instance_types": [types[region]], "region": region, "capacity_guarantee": true, "min_count": 2}],
}

types := {"us-east-1": "p5.48xlarge", "us-central1": "g2-standard-8"}

discount := made.create("aws_savingsplans_savings_plan.a", {"commitment": "50"})

test_the_reservations_must_be_there_too if {
	every size, want in {1: {"deny discount_only", "warn below_requirement"}, 2: set()} {
		made.check(
			[discount, made.create("capacity_reservation.a", made.reservation(size))],
			settings("us-east-1"),
		) == want
	}
}

test_a_savings_plan_is_not_for_another_cloud if made.check([discount], settings("us-central1")) == set()

test_a_google_commitment_needs_its_reservation if {
	values := {
		"region": "us-central1",
		"plan": "TWELVE_MONTH",
		"resources": [{"type": "ACCELERATOR", "accelerator_type": "nvidia-l4", "amount": "8"}],
	}
	every attached, want in {"": {"deny discount_only"}, "serving": set()} {
		commitment := made.create(
			"google_compute_region_commitment.a",
			object.union(values, {"existing_reservations": attached}),
		)
		made.check([commitment], settings("us-central1")) == want
	}
}
