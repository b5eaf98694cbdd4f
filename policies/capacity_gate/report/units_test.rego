package capacity_gate.units_test

import data.capacity_gate.made_test as made

throughput(size) := {"model_arn": "titan", "region": "us-east-1", "model_units": size, "commitment_duration": null}

vcpus := made.create("google_compute_region_commitment.a", {
	"plan": "TWELVE_MONTH", "region": "us-central1",
	"resources": [{"type": "VCPU", "amount": "64"}],
})

test_a_pool_is_in_the_unit_that_it_is_sold_in if {
	every unit in ["instance", "vcpu"] {
		limit := object.union(made.floor_of("vcpu:general_purpose", "us-central1", 32), {"unit": unit})
		result := made.report(made.plan([vcpus], []), {"floors": [limit], "max_term_months": 12})
		[pool.unit | some pool in result.pools] == ["vcpu"]
		some found in result.findings
		contains(found.message, "0 -> 64 vCPUs, floor 32, 32 over")
	}
}

test_so_is_one_with_no_floor if {
	result := made.report(made.plan([made.create("aws_bedrock_provisioned_model_throughput.a", throughput(3))], []), {})
	[pool.unit | some pool in result.pools] == ["model_unit"]
}

test_so_is_what_is_given_back if {
	address := "aws_bedrock_provisioned_model_throughput.a"
	every change, says in {
		made.delete(address, throughput(3)): "3 model units of bedrock:titan",
		made.update(address, throughput(3), {"model_units": 2}): "from 3 to 2 model units",
	} {
		contains(made.finding("releases_capacity", made.plan([change], []), {}).message, says)
	}
}

test_declared_slots_are_slots if {
	address := "google_bigquery_reservation.a"
	settings := {
		"floors": [object.union(made.floor_of("slot:bigquery", "us", 100), {"unit": "slot"})],
		"waivers": [made.waiver("unsized", address, {"instance_type": "slot:bigquery", "region": "us", "count": 500})],
	}
	document := made.plan([made.create(address, {"slot_capacity": 500})], [])
	made.outcomes(document, settings) == {"deny above_floor"}
	contains(made.finding("above_floor", document, settings).message, "0 -> 500 slots")
}

test_a_floor_must_be_in_a_unit_that_its_types_have if {
	limit := object.union(made.floor_of("p5.48xlarge", "us-east-1", 1), {"unit": "ptu"})
	made.check([], {"floors": [limit]}) == {"deny unreadable_plan"}
}
