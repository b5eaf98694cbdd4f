package capacity_gate.adapters

_commitment_names := concat("|", [
	`capacity_(block_)?reservation(_fleet)?`,
	`reserved_(db_)?(instance|cache_node|node)s?`,
	`(compute|future|bigquery)_reservation`,
	`_commitment`,
	`savings_plan`,
	`provisioned_model_throughput`,
	`training_plan`,
])

# These rearrange capacity that is already held.
_free_types := {"capacity_topology", "capacity_share", "capacity_share_accepter", "capacity_group", "capacity_loan"}

# A type that commits money and has no adapter. That includes any of this provider's that is newer than these rules.
unadapted(type) if {
	not type in types
	not type in _free_types
	regex.match(sprintf(`^capacity_|(%s)$`, [_commitment_names]), type)
}

# An unsized waiver that gives the whole shape of one of these replaces what its adapter reads.
declarable := {type | some type in types; regex.match(`^(awscc_ec2|google|azurerm|aws_bedrock)_`, type)}
