# METADATA
# title: The reservations inside a stack or a Cloud Control document that is already applied
# description: A new or changed document is denied as unsized, so only what the state holds is read.
package capacity_gate.documents

import data.capacity_gate.adapters
import data.capacity_gate.commitments
import data.capacity_gate.names
import data.capacity_gate.plan

# The ones that have a size, as commitments that no plan edits.
before := [held | some change in _changes; some held in _sized_in(change.before)]

after := [held |
	some change in _changes
	[change.after, change.remains] != [null, null]
	some held in _sized_in(change.before)
]

# A document that a waiver has given a size is counted by that instead.
_changes := [change |
	some change in commitments.changes
	change.before.kind == "document"
	commitments.unknowns(change.before) != []
]

_sized_in(document) := [held |
	some held in reservations_in(document)
	commitments.unknowns(held) == []
]

reservations_in(document) := [object.union_n([adapters.blank, shape, identity]) |
	some i, shape in document.reservations
	shape.end > plan.now
	identity := {
		"key": names.indexed(document.key, i),
		"address": document.address,
		"secret": document.secret,
		"managed": false,
		"binds_from": null,
	}
]
