# METADATA
# title: The resource types that the rules read
# description: Rules see no others, so `capacity check` can leave those out before it hands a plan over.
package capacity_gate.scope

import data.capacity_gate.adapters

read(types) := {type | some type in types; _read(type)}

_supporting := {
	"aws_savingsplans_offerings", "kubernetes_manifest", "awscc_sagemaker_cluster",
	"azurerm_capacity_reservation_group", "azurerm_cognitive_account", "azurerm_ai_services",
	"google_compute_node_group", "google_compute_node_template",
}

_read(type) if startswith(type, "capacity_")

_read(type) if type in _supporting

_read(type) if type in adapters.types

_read(type) if adapters.unadapted(type)
