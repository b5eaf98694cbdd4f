# METADATA
# title: The commitments that the plans add, whatever a floor or a waiver says of them
package capacity_gate.additions

import data.capacity_gate.facts
import data.capacity_gate.plan
import data.capacity_gate.plan_names
import data.capacity_gate.pools
import data.capacity_gate.verdict

# METADATA
# entrypoint: true
with_report := {"report": verdict.report, "addresses": []} if {
	facts.of("unreadable_plan") != []
} else := {"report": verdict.report, "addresses": plan_names.shown(sort(_added))}

_added contains held.address if {
	some pool in pools.listed
	some held in pool.adders
}

# What is written and cannot be sized may add.
_added contains address if {
	some item in facts.of("unsized")
	address := facts.address(item)
	address in _written
}

_written contains change.address if {
	some change in plan.changes
	some action in change.change.actions
	action in {"create", "update"}
}
