package capacity_gate.inventory_check_test

import data.capacity_gate.fleet_test as fleet
import data.capacity_gate.inventory_files
import data.capacity_gate.made_test as made

second(values) := fleet.listing([fleet.holding("cr-a", 1, {}), fleet.holding("cr-b", 1, values)])

test_each_mistake_has_its_place if {
	every says, contents in {
		"0.json is not an inventory": made.plan([], []),
		"not an inventory": [],
		"has format_version 2": {"format_version": 2},
		"measured_at must be a time": fleet.inventory({"measured_at": "01/06/2026"}),
		"gaps is missing": object.remove(fleet.listing([]), {"gaps"}),
		"accounts must be a list of text": fleet.inventory({"accounts": [111111111111]}),
		"gaps[0] must be an object": fleet.inventory({"gaps": ["denied"]}),
		`holdings[1].count must be a number of 0 or more, not "4"`: second({"count": "4"}),
		"holdings[1].count must be a number of 0 or more, not -1": second({"count": -1}),
		"holdings[1].count is missing": second({"count": null}),
		"holdings[1].region is missing": second({"region": ""}),
		"holdings[1].id must be text": second({"id": ""}),
		"holdings[1].end must be a time": second({"end": "soon"}),
		"holdings[1].reserves_capacity must be true or false": second({"reserves_capacity": "no"}),
	} {
		result := fleet.judged([], [contents])
		fleet.outcomes(result) == {"deny unreadable_plan"}
		contains(fleet.finding("unreadable_plan", result).message, says)
	}
}

test_an_export_has_no_tags if {
	files := [{"name": "a", "contents": second({"tags": {"team": "a"}})}]
	trimmed := inventory_files.trimmed with data.capacity_inventories.files as files
	trimmed[0].contents == second({})
}

test_one_key_of_a_teams_own_is_no_inventory if {
	inventory_files.listed == [] with data.holdings as [] with data.accounts as []
	count(inventory_files.listed) == 1 with data.holdings as [] with data.gaps as []
}
