# METADATA
# title: The name that teams' rules for 0.1.0 know model/floors.rego by
package capacity_gate.limits

import data.capacity_gate.model.floors

listed := floors.listed

deferred := floors.deferred

covers(entry, commitment) := floors.covers(entry, commitment)

may_cover(read, commitment) := floors.may_cover(read, commitment)
