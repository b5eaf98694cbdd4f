# METADATA
# title: All that is held before and after the plan, here and in other states
# description: |
#   A holding is a sized commitment with two more keys: `counted`, the instances that no waiver takes out of the pool,
#   and `waivers`, the indexes of those that took some. Here none is waived yet: a pool's members are.
package capacity_gate.holdings

import data.capacity_gate.adapters
import data.capacity_gate.calendar
import data.capacity_gate.catalog
import data.capacity_gate.commitments
import data.capacity_gate.documents
import data.capacity_gate.fill_changes
import data.capacity_gate.fills
import data.capacity_gate.inventories
import data.capacity_gate.names
import data.capacity_gate.plan
import data.capacity_gate.reservation_reads
import data.capacity_gate.settings
import data.capacity_gate.sighted
import data.capacity_gate.strays

before := _each_once(array.concat(_own("before"), others)) if {
	others := _others(documents.before, sighted.before)
}

after := _each_once(array.concat(array.concat(_own("after"), _remains), others)) if {
	others := _others(documents.after, sighted.after)
}

# The first record of an ID is kept, so the freshest comes first.
_others(in_documents, listed) := array.concat(
	array.concat(_unwaived(in_documents), listed),
	array.concat(strays.listed, _unwaived(_held_elsewhere)),
)

default counts_other_states := false

counts_other_states if settings.get(["held_elsewhere"], false)

counts_other_states if reservation_reads.results != []

counts_other_states if inventories.listed != []

_own(side) := strays.taken_out_of(_sized(side))

_remains := _own("remains") if {
	not fills.exist
} else := [each | some held in _own("remains"); some each in _left_of(held)]

# Nothing tops up a fill that is forgotten, so it counts as what it holds, unless another resource takes it over.
_left_of(held) := [held] if {
	not fills.is_fill(held)
} else := [] if {
	held.id in {change.after.id | some change in fill_changes.listed}
} else := [object.union(part, {"key": names.join_with(" ", held.key, part.id)}) | some part in fills.reservations(held)]

_sized(side) := [commitment |
	unsized := commitments.unsized_keys[side]
	some change in commitments.changes
	commitment := change[side]
	commitment != null
	not unsized[commitment.key]
]

_each_once(list) := _without_repeats(list) if {
	not fills.exist
} else := _without_repeats([held | some held in list; not _is_within(held, counts)]) if {
	# A fill's target includes its reservations, even where another resource manages one too.
	parts := [part | some fill in list; some part in fill.parts]
	counts := {part.id: max([other.count | some other in parts; other.id == part.id]) | some part in parts}
}

_is_within(held, counts) if held.count <= counts[held.id]

# One reservation may be in two plans, be imported as it is forgotten, or be listed twice. It counts once.
_without_repeats(list) := [commitment | some i, commitment in list; not i in repeats] if {
	ids := [commitment.id | some commitment in list; commitment.id != null]
	count({id | some id in ids}) < count(ids)
	by_id := sort([[commitment.id, _rank(commitment), i] | some i, commitment in list; commitment.id != null])
	repeats := {i |
		some position, [id, _, i] in by_id
		[previous_id, _, _] := by_id[position - 1]
		previous_id == id
	}
} else := list

# The record that is kept is the largest that a plan manages, or else the first.
_rank(commitment) := [0, 0 - commitment.count, 0 - commitment.end] if {
	commitment.managed
} else := [1]

_own_ids := fill_changes.own_ids | {change.before.id | some change in commitments.changes; is_string(change.before.id)}

_held_elsewhere := [object.union_n([adapters.blank, held, identity]) |
	some i, held in _declared
	not held.id in _own_ids
	held.end > plan.now
	identity := {"key": i, "address": "", "secret": false, "managed": false, "binds_from": null}
]

_declared := [held |
	some i, entry in _entries

	# A listed record is the fresher, even where that is a slice that a plan's own count includes.
	not object.get(entry, "id", null) in sighted.ids
	zone := object.get(entry, "zone", null)
	held := {
		"id": _declared_id(i, entry),
		"instance_type": entry.instance_type,
		"region": entry.region,
		catalog.zone_key(zone): zone,
		"count": entry.count,
		"owner": object.get(entry, "owner", null),
		"start": calendar.seconds_or(object.get(entry, "start", null), 0),
		"end": _declared_end(entry),
	}
]

_entries := settings.entries("held_elsewhere")

# Entries that share an id and differ may be two reservations. This maps each later one's index to the first's.
disputed_ids := {i: first |
	ids := [entry.id | some entry in _entries]
	count({id | some id in ids}) < count(ids)
	some i, entry in _entries
	not entry.id in _own_ids
	not entry.id in sighted.ids
	first := min([j | some j, other in _entries; other.id == entry.id])
	entry != _entries[first]
}

_declared_id(i, entry) := null if {
	disputed_ids[i]
} else := object.get(entry, "id", null)

_declared_end(entry) := calendar.through(entry.end) if {
	entry.end
} else := calendar.never

_unwaived(list) := [commitments.unwaived(held) | some held in list]
