# Types that commit money and have no adapter. The gate denies a new one as unsized.
package capacity_gate.adapters

_commitment_names := [
	# Any of this provider's that is newer than these rules.
	`^capacity_`,
	`capacity_(block_)?reservation(_fleet)?$`,
	`reserved_(db_)?(instance|cache_node|node)s?$`,
	`(compute|future|bigquery)_reservation$`,
	`(_commitment|savings_plan|provisioned_model_throughput|training_plan)$`,
]

# These rearrange capacity that is already held, or say who pays for it.
_free_types := {
	"capacity_topology", "capacity_share", "capacity_share_accepter", "capacity_group", "capacity_loan",
	"capacity_billing_assignment", "capacity_billing_accepter",
}

unadapted(type) if {
	not type in types
	not type in _free_types
	_named_like_a_commitment(type)
}

_named_like_a_commitment(type) if {
	some name in _commitment_names
	regex.match(name, type)
}

commits_money(type) if type in types

commits_money(type) if unadapted(type)

# A BigQuery reservation with no baseline slots pays only for what autoscaling uses.
commits_nothing(resource) if {
	resource.type == "google_bigquery_reservation"
	resource.values.slot_capacity == 0
}
