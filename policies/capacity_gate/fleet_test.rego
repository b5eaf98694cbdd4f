# METADATA
# title: Made-up inventories for the tests
package capacity_gate.fleet_test

import data.capacity_gate.made_test as made

ours := "111111111111"

theirs := "222222222222"

holding(id, size, values) := object.union(
	{
		"id": id, "account": theirs, "region": "us-east-1", "kind": "immediate", "instance_type": "p5.48xlarge",
		"count": size, "start": null, "end": null, "monthly_cost": null,
	},
	values,
)

savings_plan(id, hourly) := holding(id, 0, {
	"kind": "savings_plan", "region": "", "instance_type": "", "end": made.in_days(100),
	"monthly_commitment": hourly * 730, "plan": "Compute Savings Plan, 1 year, no upfront",
})

inventory(values) := object.union(
	{"measured_at": made.now, "accounts": [ours, theirs], "regions": ["us-east-1"], "gaps": [], "holdings": []},
	values,
)

listing(holdings) := inventory({"holdings": holdings})

report(document, settings, inventories) := result if {
	files := [{"name": sprintf("%d.json", [i]), "contents": contents} | some i, contents in inventories]
	result := made.report(document, settings) with data.capacity_inventories.files as files
}

# What a plan with the usual floor of four instances gets.
judged(changes, inventories) := report(made.plan(changes, [made.four]), {}, inventories)

outcomes(result) := {concat(" ", [found.severity, found.rule]) |
	some found in result.findings
	found.rule != "unconsumed"
}

finding(rule, result) := [found | some found in result.findings; found.rule == rule][0]

adding(size) := made.create("capacity_reservation.new", made.reservation(size))
