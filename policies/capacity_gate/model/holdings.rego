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
import data.capacity_gate.inventoried
import data.capacity_gate.inventories
import data.capacity_gate.plan
import data.capacity_gate.settings

before := _without_repeats(array.concat(_own("before"), others)) if {
	others := _others(documents.before, inventoried.before)
}

after := _without_repeats(array.concat(array.concat(_own("after"), _own("remains")), others)) if {
	others := _others(documents.after, inventoried.after)
}

# The first record of an ID is kept, so the freshest comes first: the plan's own read, an inventory, the settings.
_others(in_documents, in_inventories) := array.concat(_unwaived(read), array.concat(in_inventories, declared)) if {
	read := array.concat(in_documents, [held | some held in _elsewhere; held.inventory])
	declared := _unwaived([held | some held in _elsewhere; not held.inventory])
}

default counts_other_states := false

counts_other_states if settings.get(["held_elsewhere"], false)

counts_other_states if _reads != []

counts_other_states if inventories.listed != []

_own(side) := [commitment |
	unsized := commitments.unsized_keys[side]
	some change in commitments.changes
	commitment := change[side]
	commitment != null
	not unsized[commitment.key]
]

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

_own_ids := {change.before.id | some change in commitments.changes; is_string(change.before.id)}

_reads := plan.results("capacity_reservations", "reservations")

_elsewhere := [object.union_n([adapters.blank, held, identity]) |
	some i, held in array.concat(_read_by_plans, _declared)
	not held.id in _own_ids
	held.end > plan.now
	identity := {"key": i, "address": "", "secret": false, "managed": false, "binds_from": null}
]

_read_by_plans := [held |
	some inventory in _reads
	some row in inventory.values.reservations
	not row.state in adapters.ended_states

	# A reservation's own count includes its slices and its loan.
	not object.get(row, "source_id", null) in _own_ids
	held := {
		"id": row.id,
		"kind": row.kind,
		"instance_type": row.instance_type,
		"region": row.region,
		"zone": row.availability_zone,
		"zone_id": row.availability_zone_id,
		"count": row.instance_count,
		"owner": object.get(row, "owner_id", null),
		"inventory": inventory.address,
		"tenancy": object.get(row, "tenancy", null),
		"bound_until": calendar.seconds_or(object.get(row, _bound_key(row.kind), null), 0),
		"start": calendar.seconds_or(row.start_date, 0),
		"end": calendar.seconds_or(row[_end_key(row.state)], calendar.never),
	}
]

# A request that is being cancelled is billed to the end of its commitment.
_end_key(state) := "commitment_end_date" if {
	state == "cancelling"
} else := "end_date"

_bound_key(kind) := "end_date" if {
	kind == "block"
} else := "commitment_end_date"

_declared := [held |
	some i, entry in _entries

	# An inventory's record is the fresher, even where that is a slice that a plan's own count includes.
	not object.get(entry, "id", null) in inventoried.ids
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
	shown := _own_ids | {held.id | some held in _read_by_plans}
	some i, entry in _entries
	not entry.id in shown
	not entry.id in inventoried.ids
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
