package capacity_gate.adapters

import data.capacity_gate.configuration
import data.capacity_gate.plan

types contains type if some type in {"azurerm_capacity_reservation", "azurerm_cognitive_deployment"}

# Only a machine that names the reservation's group runs in it, so it is always targeted.
commitment(resource) := object.union(_azure_sku(resource, "capacity_reservation_group_id", _azure_groups), {
	"instance_type": _lowered(_at(resource, ["sku", 0, "name"])),
	"zone": _value(resource, "zone"),
}) if {
	resource.type == "azurerm_capacity_reservation"
}

# Other SKUs are billed by the token.
commitment(resource) := object.union(_azure_sku(resource, "cognitive_account_id", _azure_accounts), {
	"kind": "throughput",
	"instance_type": _azure_model(resource),
	"ended": _billed_by_token(_at(resource, ["sku", 0, "name"])),
}) if {
	resource.type == "azurerm_cognitive_deployment"
}

_azure_sku(resource, attribute, parents) := {
	"cloud": "azure",
	"id": _value(resource, "id"),
	"count": _at(resource, ["sku", 0, "capacity"]),
	"count_attribute": "sku.capacity",
	"region": _azure_region(configuration.named(resource, attribute, parents)),
}

_azure_groups := plan.staying("azurerm_capacity_reservation_group")

_azure_accounts := array.concat(
	array.concat(plan.staying("azurerm_cognitive_account"), plan.staying("azurerm_ai_services")),
	plan.results("azurerm_cognitive_account", "location"),
)

default _azure_region(_) := null

_azure_region(parents) := region if {
	[region] = sort({replace(lower(parent.values.location), " ", "") |
		some parent in parents
		not plan.any_marked(object.get(parent, "sensitive", {}), {"location"})
	})
}

default _lowered(_) := null

_lowered(text) := lower(text)

default _azure_model(_) := null

_azure_model(resource) := concat("", ["ptu:", lower(_at(resource, ["model", 0, "name"]))]) if _at(resource, ["sku", 0, "name"]) != null

default _billed_by_token(_) := false

_billed_by_token(sku) if indexof(sku, "Provisioned") == -1
