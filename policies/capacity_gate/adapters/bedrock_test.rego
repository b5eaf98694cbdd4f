package capacity_gate.adapters.bedrock_test

import data.capacity_gate.made_test as made

outcomes(size, term, months) := made.check(
	[made.create("aws_bedrock_provisioned_model_throughput.a", {
		"model_arn": "arn:aws:bedrock:us-east-1::foundation-model/amazon.nova-pro-v1:0",
		"model_units": size, "commitment_duration": term,
	})],
	{"floors": [made.floor_of("bedrock:amazon.nova-pro-v1:0", "us-east-1", 2)], "max_term_months": months},
)

test_model_units_are_held_to_a_floor if {
	outcomes(2, null, 6) == set()
	outcomes(3, null, 6) == {"deny above_floor"}
}

test_its_commitment_is_a_term if {
	outcomes(2, "SixMonths", 6) == set()
	outcomes(2, "SixMonths", 1) == {"deny long_term"}
	outcomes(2, "OneMonth", 1) == set()
}
