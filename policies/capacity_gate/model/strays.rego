# METADATA
# title: Slots that have left a managed reservation
# description: |
#   A reservation that holds fewer than it asks for may have been split by hand. Where other states are counted, it
#   counts as what it holds. A listing that shows it so has the rest under their new IDs. Any other listing does not,
#   so the rest count as strays, which the plan cannot give back by shrinking or cancelling the reservation.
package capacity_gate.strays

import data.capacity_gate.commitments
import data.capacity_gate.families
import data.capacity_gate.inventories
import data.capacity_gate.names
import data.capacity_gate.reservation_reads
import data.capacity_gate.sighted

# Holdings for both sides of the plan.
listed := [object.union(held, stray) |
	some id, alike in _short
	held := max(alike)
	instances := _unlisted(held)
	instances > 0
	stray := {
		"key": names.join(id, " (strayed)"),
		"id": null,
		"address": "",
		"managed": false,
		"owner": max({""} | {seen.owner | some seen in _families[id]}),
		"listed_by": "inventory",
		"count": instances,
		"counted": instances,
		"missing": instances,
	}
]

# Takes the plans' own holdings. One that loses slots here has their number as `strayed`.
taken_out_of(list) := list if {
	count(_short) == 0
} else := [_as_held(held) | some held in list]

_as_held(held) := object.union(held, {"count": kept, "counted": kept, "missing": 0, "strayed": held.missing}) if {
	_short[held.id]
	kept := _kept(held)
} else := held

_kept(held) := held.count - held.missing

_short[change.before.id] contains change.before if {
	_has_listings
	some change in commitments.changes
	change.before.missing > 0
	change.before.kind != "block"
	not _grows(change)
}

_has_listings if inventories.listed != []

_has_listings if reservation_reads.results != []

# The fix for one that grows sets its instance_count, so it must count as what it asks for.
_grows(change) if {
	change.fate == "stay"
	change.after.count - object.get(change.after, "missing", 0) > _kept(change.before)
}

_unlisted(held) := min([held.missing, families.total(family) - _kept(held)]) if {
	family := _families[held.id]
	every seen in family {
		seen.seen_whole
	}
} else := held.missing

_families := families.by_source(sighted.listed)
