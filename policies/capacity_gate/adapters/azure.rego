# hashicorp/azurerm: capacity reservations and provisioned model deployments.
package capacity_gate.adapters

import data.capacity_gate.configuration
import data.capacity_gate.names
import data.capacity_gate.plan
import data.capacity_gate.plan_files
import data.capacity_gate.references

declared["azurerm_capacity_reservation"] := {
	"sensitive": {"sku", "zone"},
	"reads": {"azurerm_capacity_reservation_group", "azapi_resource"},
	"traits": _azure_traits,
}

declared["azurerm_cognitive_deployment"] := {
	"sensitive": {"sku", "model"},
	"reads": {"azurerm_cognitive_account", "azurerm_ai_services", "azapi_resource"},
	"traits": object.union(_azure_traits, {"kind": "throughput"}),
}

_azure_traits := {"cloud": "azure", "count_attribute": "sku.capacity", "yields_to_waiver": true}

# Only a machine that names the reservation's group runs in it, so matching does not apply.
commitment(resource) := {
	"id": _value(resource, "id"),
	"instance_type": _azure_machine_type(resource),
	"count": _at(resource, ["sku", 0, "capacity"]),
	"region": _azure_region(_azure_parents(resource, "capacity_reservation_group_id", groups)),
	"zone": _value(resource, "zone"),
} if {
	resource.type == "azurerm_capacity_reservation"
	groups := plan.staying("azurerm_capacity_reservation_group")
}

commitment(resource) := {
	"id": _value(resource, "id"),
	"instance_type": _azure_model(resource),
	"count": _at(resource, ["sku", 0, "capacity"]),
	"region": _azure_region(_azure_parents(resource, "cognitive_account_id", _azure_accounts)),
	"ended": _billed_by_token(_azure_sku(resource)),
} if {
	resource.type == "azurerm_cognitive_deployment"
}

_azure_sku(resource) := _at(resource, ["sku", 0, "name"])

_azure_accounts := array.concat(
	array.concat(plan.staying("azurerm_cognitive_account"), plan.staying("azurerm_ai_services")),
	plan.results("azurerm_cognitive_account", "location"),
)

# An ID that is not known is that of a parent which this plan creates. Where the reference to it cannot be followed,
# it may be any of those, and the region is known if they share one.
_azure_parents(resource, attribute, candidates) := named if {
	named := configuration.named(resource, attribute, candidates)
	named != []
} else := [] if {
	not resource.unknown[attribute]
} else := referred if {
	addresses := references.followed(resource.place, attribute)
	referred := [candidate | some candidate in candidates; _is_among(candidate.address, addresses)]
	referred != []
} else := [candidate |
	not _has_unseen_parents(resource.address)
	some candidate in candidates
	candidate.unknown.id
	plan_files.same(candidate.address, resource.address)
]

_is_among(address, addresses) if address in addresses

# A reference by a computed key names only the block.
_is_among(address, addresses) if regex.replace(address, `\[[^\[]*\]$`, "") in addresses

# The parent may instead be made by azapi, or be looked up at apply.
_has_unseen_parents(address) if {
	some type in ["azapi_resource", "azurerm_cognitive_account"]
	some change in plan.changes_of(type)
	plan_files.same(change.address, address)
	_hides_its_location(change)
}

_hides_its_location(change) if change.mode == "data"

_hides_its_location(change) if {
	change.type == "azapi_resource"
	change.change.after_unknown.id
}

default _azure_region(_) := null

# The region is that of the group or the account, which may be written "East US".
_azure_region(parents) := _only({_azure_location(parent) | some parent in parents})

_azure_location(parent) := replace(lower(parent.values.location), " ", "") if {
	not plan.any_marked(object.get(parent, "sensitive", {}), {"location"})
} else := null

default _azure_machine_type(_) := null

_azure_machine_type(resource) := lower(_azure_sku(resource))

default _azure_model(_) := null

_azure_model(resource) := names.join("ptu:", lower(_at(resource, ["model", 0, "name"]))) if _azure_sku(resource) != null

default _billed_by_token(_) := false

_billed_by_token(sku) if indexof(sku, "Provisioned") == -1
