# METADATA
# title: What refers to a commitment
package capacity_gate.links

import data.capacity_gate.commitments
import data.capacity_gate.configuration
import data.capacity_gate.fills
import data.capacity_gate.names
import data.capacity_gate.plan

# METADATA
# description: |
#   The changes that an attribute names, by ID or ARN. A value that is not known until apply
#   is followed through the configuration, as far as a direct reference within one module.
targets(resource, attribute) := by_id | by_reference if {
	by_id := {change |
		some id in _ids(resource.values, attribute)
		some change in _index.by_id[id]
	}
	by_reference := {change |
		plan.marked(resource.unknown[attribute])
		some address in configuration.referred(resource.change, attribute)
		some change in _index.bought[address]
	}
}

# The attribute holds one ID or ARN, or a list of them.
_ids(values, attribute) := {names.last_segment(value) |
	some list in [[values[attribute]], values[attribute]]
	some value in list
}

# OPA would run a partial rule again for each key that is looked up, and runs a whole one once.
_index := {"by_id": _by_id, "bought": _bought}

_by_id[change.after.id] contains change if {
	some change in commitments.changes
	is_string(change.after.id)
}

_by_id[part.id] contains change if {
	some change in commitments.changes
	some part in change.after.parts
}

_bought[change.address] contains change if {
	some change in commitments.changes
	_may_have_new_ids(change)
}

_may_have_new_ids(change) if commitments.bought(change)

# A fill buys further reservations in an update.
_may_have_new_ids(change) if fills.is_fill(change.after)
