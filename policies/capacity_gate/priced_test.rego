# METADATA
# title: Made-up prices and purchases for the tests of money
package capacity_gate.priced_test

import data.capacity_gate.made_test as made

# One instance costs $7,300 a month, and $1,680 a week.
price := made.read("capacity_price.a", {"instance_type": "p5.48xlarge", "region": "us-east-1", "on_demand_rate": 10})

g6_price := made.read("capacity_price.g6", {"instance_type": "g6.48xlarge", "region": "us-east-1", "on_demand_rate": 1})

wide_floors := {"floors": [
	made.floor_of("p5.48xlarge", "us-east-1", 100),
	made.floor_of("g6.48xlarge", "us-east-1", 100),
]}

block(cap) := made.create("capacity_block.a", object.union(made.block(2, 1, 8), {"max_upfront_fee": cap}))

paid := object.union(made.bought_block(2, 1, 8), {"upfront_fee": 2000, "max_upfront_fee": 9000, "extension_days": 0})

extended(cap) := made.update("capacity_block.a", paid, {"extension_days": 7, "max_extension_fee": cap})

savings_plan(dollars) := made.create("aws_savingsplans_savings_plan.a", {"commitment": dollars})

sensitive(planned, attribute) := object.union(planned, {"change": {"after_sensitive": {attribute: true}}})

report(changes, stored, settings) := made.report(made.plan(changes, stored), object.union(wide_floors, settings))

found(rule, changes, settings) := [finding |
	some finding in report(changes, [price, g6_price], settings).findings
	finding.rule == rule
]
