# METADATA
# title: Capacity that was in use at the last refresh
# description: Only this provider's purchases record their free slots. Each function is undefined for any other.
package capacity_gate.in_use

import data.capacity_gate.plan
import data.capacity_gate.records

# The values that a holding has in the state.
stored(held) := records.listed[_positions[held.key]].before

_positions := {record.key: i | some i, record in records.listed}

# METADATA
# description: |
#   The instances in use that lose their slot when a holding keeps only so many. Free slots go first.
#   Use of its slices and loans is not recorded, so they are left out and the figure errs low.
given_back(held, kept) := max([0, used - room]) if {
	values := stored(held)

	# One that is not delivered has no free slots either.
	values.state == "active"
	_knows_its_slices(values)
	used := (_held_count(values) - values.available_count) - _parted(values.id, "before")
	room := max([0, kept - _parted(values.id, "after")])
}

# A state from before held_count has the count that was asked for.
_held_count(values) := values.held_count if {
	is_number(values.held_count)
} else := values.instance_count

# Slices that another state manages would all look busy.
_knows_its_slices(values) if object.get(values, "slice_ids", null) in [null, []]

_knows_its_slices(values) if _parted(values.id, "before") > 0

_parted(id, side) := sum([part.count | some part in _parts[side]; part.source == id])

# The slots that topologies and loans take out of each source.
_parts := {
	"before": [part |
		some type in _parting_types
		some resource in plan.stored_of(type, "managed")
		part := _part(resource.values)
	],
	"after": [part |
		some type in _parting_types
		some resource in plan.staying(type)
		part := _part(resource.values)
	],
}

_parting_types := ["capacity_topology", "capacity_loan"]

_part(values) := {"source": values.source_id, "count": sum([_held_count(slice) | some slice in values.slices])} if {
	values.slices
} else := {"source": values.source_id, "count": values.instance_count}
