# METADATA
# title: The reviewers' limits on cost
# description: Each is undefined unless the settings give it.
package capacity_gate.cost_limits

import data.capacity_gate.settings

monthly := _limit("max_monthly_cost")

non_cancellable := _limit("max_non_cancellable")

_limit(key) := to_number(given) if {
	given := settings.get([key], null)
	given != null
}
