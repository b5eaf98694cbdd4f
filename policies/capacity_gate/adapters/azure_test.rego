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
