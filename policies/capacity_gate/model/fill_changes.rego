# METADATA
# title: What the plan does to each fill
package capacity_gate.fill_changes

import data.capacity_gate.commitments
import data.capacity_gate.fills
import data.capacity_gate.plan
import data.capacity_gate.records

# The items of commitments.changes that are of fills.
listed := [change | fills.exist; some change in commitments.changes; change.type == "capacity_fill"]

# Maps the key of a fill that stays or is bought to its change.
by_key := {change.after.key: change | some change in listed}

# The keys of those that are there before the plan too.
existing := {key | some key, change in by_key; change.before != null}

# The IDs of the plans' fills and of their reservations, including the fills that have ended.
own_ids := {owned.id |
	fills.exist
	some record in records.listed
	record.type == "capacity_fill"
	some list in [[record.before], object.get(record.before, "reservations", [])]
	some owned in list
}

# The instances that the apply asks AWS for.
default asked(_) := 0

asked(change) := change.after.count - fills.held_count(change.after) if {
	change.address in _applied
	is_number(change.after.count)
}

_applied := {change.address |
	some change in plan.changes_of("capacity_fill")
	some action in change.change.actions
	action in {"create", "update"}
}

# The parts that lose instances, each with those as its `count`.
given_back(change) := [] if {
	change.before == null
} else := [] if {
	commitments.forgotten(change)
} else := change.before.parts if {
	change.after == null
} else := fills.given_back(change.before, change.after)

# An update that cannot reach min_count gives back what the fill holds.
may_give_back_all(change) if {
	asked(change) > 0
	fills.held_count(change.after) > 0
	fills.held_count(change.after) < change.after.least_count
}
