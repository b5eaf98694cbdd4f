package capacity_gate.adapters.azure_test

import data.capacity_gate.made_test as made

settings := {"floors": [
	made.floor_of("Standard_NC24ads_A100_v4", "eastus", 2),
	made.floor_of("ptu:gpt-4o", "eastus", 100),
]}

parents := [
	made.keep("azurerm_capacity_reservation_group.a", {"id": "group", "location": "East US"}),
	made.keep("azurerm_cognitive_account.a", {"id": "account", "location": "eastus"}),
]

reservation(group, size) := [made.create("azurerm_capacity_reservation.a", {
	"capacity_reservation_group_id": group,
	"sku": [{"name": "Standard_NC24ads_A100_v4", "capacity": size}],
})]

test_a_reservation_is_in_its_groups_region if {
	made.check(array.concat(parents, reservation("group", 2)), settings) == set()
	made.check(array.concat(parents, reservation("group", 3)), settings) == {"deny above_floor"}
	made.check(array.concat(parents, reservation("another", 1)), settings) == {"deny unsized"}
}

test_only_provisioned_deployments_commit if {
	every sku, want in {"GlobalProvisionedManaged": {"deny above_floor"}, "GlobalStandard": set()} {
		values := {
			"cognitive_account_id": "account",
			"model": [{"name": "gpt-4o"}],
			"sku": [{"name": sku, "capacity": 150}],
		}
		made.check(array.concat(parents, [made.create("azurerm_cognitive_deployment.a", values)]), settings) == want
	}
}

new_account(address, location) := made.unknown(made.create(address, {"location": location}), {"id": true})

deployment := object.union(
	made.create("module.model.azurerm_cognitive_deployment.a", {
		"model": [{"name": "gpt-4o"}],
		"sku": [{"name": "ProvisionedManaged", "capacity": 150}],
	}),
	{
		"type": "azurerm_cognitive_deployment",
		"name": "a",
		"module_address": "module.model",
		"change": {"after_unknown": {"cognitive_account_id": true}},
	},
)

in_module(others, passed) := object.union(
	made.plan(array.concat([deployment, new_account("azurerm_cognitive_account.east", "East US")], others), []),
	{"configuration": {"root_module": {"module_calls": {
		"model": {
			"expressions": {"account": {"references": [passed]}},
			"module": {"resources": [{
				"type": "azurerm_cognitive_deployment",
				"name": "a",
				"expressions": {"cognitive_account_id": {"references": ["var.account"]}},
			}]},
		},
		"account": {"module": {"outputs": {"id": {"expression": {"references": ["azurerm_cognitive_account.this"]}}}}},
	}}}},
)

west := new_account("azurerm_cognitive_account.west", "westus")

test_a_new_account_is_followed_through_variables_and_outputs if {
	made.outcomes(in_module([west], "azurerm_cognitive_account.east"), settings) == {"deny above_floor"}

	inner := new_account("module.account.azurerm_cognitive_account.this[0]", "westus")
	typed := object.union(inner, {"type": "azurerm_cognitive_account"})
	made.outcomes(in_module([typed], "module.account.id"), settings) == {"deny no_floor", "warn mistyped_settings"}
}

test_through_a_local_the_new_accounts_must_share_a_region if {
	made.outcomes(in_module([], "local.account"), settings) == {"deny above_floor"}
	made.outcomes(in_module([west], "local.account"), settings) == {"deny unsized"}
	made.outcomes(in_module([new_account("azapi_resource.a", "westus")], "local.account"), settings) == {"deny unsized"}
}

test_throughput_is_worded_in_ptus if {
	found := made.finding("above_floor", in_module([], "local.account"), settings)
	contains(found.message, "0 -> 150 PTUs, floor 100, 50 over")
}
