# hashicorp/azurerm: capacity reservations and provisioned model deployments.
package capacity_gate.adapters

import data.capacity_gate.configuration
import data.capacity_gate.names
import data.capacity_gate.plan

declared["azurerm_capacity_reservation"] := {
	"sensitive": {"sku", "zone"},
	"reads": {"azurerm_capacity_reservation_group"},
	"traits": _azure_traits,
}

declared["azurerm_cognitive_deployment"] := {
	"sensitive": {"sku", "model"},
	"reads": {"azurerm_cognitive_account", "azurerm_ai_services"},
	"traits": object.union(_azure_traits, {"kind": "throughput"}),
}

_azure_traits := {"cloud": "azure", "count_attribute": "sku.capacity", "yields_to_waiver": true}

# Only a machine that names the reservation's group runs in it, so matching does not apply.
commitment(resource) := {
	"id": _value(resource, "id"),
	"instance_type": _azure_machine_type(resource),
	"count": _at(resource, ["sku", 0, "capacity"]),
	"region": _azure_region(configuration.named(resource, "capacity_reservation_group_id", groups)),
	"zone": _value(resource, "zone"),
} if {
	resource.type == "azurerm_capacity_reservation"
	groups := plan.staying("azurerm_capacity_reservation_group")
}

commitment(resource) := {
	"id": _value(resource, "id"),
	"instance_type": _azure_model(resource),
	"count": _at(resource, ["sku", 0, "capacity"]),
	"region": _azure_region(configuration.named(resource, "cognitive_account_id", _azure_accounts)),
	"ended": _billed_by_token(_azure_sku(resource)),
} if {
	resource.type == "azurerm_cognitive_deployment"
}

_azure_sku(resource) := _at(resource, ["sku", 0, "name"])

_azure_accounts := array.concat(
	array.concat(plan.staying("azurerm_cognitive_account"), plan.staying("azurerm_ai_services")),
	plan.results("azurerm_cognitive_account", "location"),
)

default _azure_region(_) := null

# The region is that of the group or the account, which may be written "East US".
_azure_region(parents) := _only({replace(lower(parent.values.location), " ", "") |
	some parent in parents
	not plan.any_marked(object.get(parent, "sensitive", {}), {"location"})
})

default _azure_machine_type(_) := null

_azure_machine_type(resource) := lower(_azure_sku(resource))

default _azure_model(_) := null

_azure_model(resource) := names.join("ptu:", lower(_at(resource, ["model", 0, "name"]))) if _azure_sku(resource) != null

default _billed_by_token(_) := false

_billed_by_token(sku) if indexof(sku, "Provisioned") == -1
