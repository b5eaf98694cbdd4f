# METADATA
# title: Which commitment a topology or a share is about
package capacity_gate.links

import data.capacity_gate.commitments
import data.capacity_gate.configuration
import data.capacity_gate.plan

# METADATA
# description: |
#   The changes that an attribute names, by ID or ARN. A value that is not known until apply
#   is followed through the configuration, as far as a direct reference within one module.
targets(resource, attribute) := {change | some id in _ids(resource, attribute); some change in _index.by_id[id]} | _referred(resource, attribute)

# OPA would run a partial rule again for each key that is looked up, and runs a whole one once.
_index := {"by_id": _by_id, "bought": _bought}

_by_id[change.after.id] contains change if {
	some change in commitments.changes
	is_string(change.after.id)
}

_ids(resource, attribute) := {regex.replace(value, `^.*/`, "") |
	some values in [[resource.values[attribute]], resource.values[attribute]]
	some value in values
	is_string(value)
}

default _referred(_, _) := set()

_referred(resource, attribute) := found if {
	plan.marked(resource.unknown[attribute])
	addresses := configuration.referred(resource.change, attribute)
	found := {change | some address in addresses; some change in _index.bought[address]}
}

_bought[change.address] contains change if {
	some change in commitments.changes
	commitments.bought(change)
}
