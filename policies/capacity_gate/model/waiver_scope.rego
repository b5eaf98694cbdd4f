# METADATA
# title: What a waiver's keys are held against
# description: |
#   Each key narrows a waiver. up_to and count are held against all that the address matches, whatever the other keys
#   say, so that leaving some out with a key never makes room for more.
package capacity_gate.waiver_scope

import data.capacity_gate.commitments
import data.capacity_gate.groups
import data.capacity_gate.members
import data.capacity_gate.waiver

# The commitments at an address, as the plan leaves them or else as they were. For a floor, those in its pool.
at(address) := found if {
	found := _subjects_of(_changes_by_address[address])
	found != []
} else := [held |
	some pool in members.under_floors
	pool.address == address
	some held in pool.after
	held.managed
]

subjects := _subjects_of(commitments.changes)

_subjects_of(changes) := [subject |
	some change in changes
	subject := commitments.subject(change)
	subject != null
]

_changes_by_address := groups.by_key(commitments.changes, [change.address | some change in commitments.changes])

matched(entry) := [subject | some subject in subjects; waiver.matches(entry, subject.address)]

# The instances that a waiver's address matches. For a floor, those above it. It is undefined if one has no count.
total(entry) := sum([_instances_over(pool) | some pool in matched_pools]) if {
	_is_for_floors(entry)
	matched_pools := [pool | some pool in members.under_floors; waiver.matches(entry, pool.address)]
} else := sum([subject.count | some subject in matched(entry)])

_is_for_floors(entry) if entry.rule == "over_committed"

_is_for_floors(entry) if matched(entry) == []

_instances_over(pool) := ceil(units_over / max([size | some size in pool.units])) if {
	units_over := max(array.concat([0], [(level.after - pool.floor) | some level in pool.levels]))
}

# The keys that keep a waiver from applying at an address. One that has nothing to be held against is among them.
unmet(entry, address) := object.keys(object.filter(entry, waiver.term_keys | waiver.total_keys)) if {
	at(address) == []
} else := exceeded(entry) | {key | some subject in at(address); some key in waiver.unmet(entry, subject)}

# A waiver of the floor gives out its up_to, where any other lapses above it.
exceeded(entry) := {key |
	some key, most in object.filter(entry, waiver.total_keys)
	[entry.rule, key] != ["above_floor", "up_to"]
	not _totals_at_most(entry, most)
}

_totals_at_most(entry, most) if total(entry) <= most
