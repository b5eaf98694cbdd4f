package capacity_gate.scope_test

import data.capacity_gate.scope

test_it_follows_from_what_adapters_and_rules_declare if {
	wanted := {
		"google_compute_reservation", # An adapter's type.
		"azurerm_ai_services", # One that an adapter reads.
		"awscc_sagemaker_cluster", # One that a rule reads.
		"aws_rds_reserved_instance", # A commitment with no adapter.
		"capacity_floor",
	}
	scope.of_input == wanted with input as wanted | {"aws_s3_bucket"}
}
