# METADATA
# title: All that is held before and after the plan, here and in other states
package capacity_gate.holdings

import data.capacity_gate.adapters
import data.capacity_gate.calendar
import data.capacity_gate.commitments
import data.capacity_gate.plan
import data.capacity_gate.settings
import data.capacity_gate.timeline
import data.capacity_gate.waiver

before := _waive(_once(array.concat(_own("before"), _elsewhere)))

after := _waive(_once(array.concat(array.concat(_own("after"), _own("remains")), _elsewhere)))

counts_other_states if settings.get(["held_elsewhere"], false)

counts_other_states if _inventories != []

_own(side) := [commitment |
	some change in commitments.changes
	commitment := change[side]
	commitment != null
	commitments.unknowns(commitment) == []
]

# One reservation may be imported as it is forgotten, or be listed twice. The first record of an ID is kept.
_once(list) := [commitment |
	ranked := sort([[commitment.id, i] | some i, commitment in list; commitment.id != null])
	repeats := {pair[1] | some n, pair in ranked; ranked[n - 1][0] == pair[0]}
	some i, commitment in list
	not i in repeats
]

_own_ids := {change.before.id | some change in commitments.changes; is_string(change.before.id)}

_inventories := plan.results("capacity_reservations", "reservations")

_foreign := {"address": "", "secret": false, "managed": false, "binds_from": null}

_elsewhere := [object.union_n([adapters.blank, held, _foreign, {"key": i}]) |
	some i, held in array.concat(_listed, _declared)
	not held.id in _own_ids
	held.end > plan.now
]

_listed := [held |
	some inventory in _inventories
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
		"start": calendar.seconds_or(row.start_date, 0),
		"end": calendar.seconds_or(row[_end_key(row.state)], calendar.never),
	}
]

_end_key(state) := "commitment_end_date" if {
	state == "cancelling"
} else := "end_date"

_declared := [held |
	some entry in settings.entries("held_elsewhere")
	held := {
		"id": object.get(entry, "id", null),
		"instance_type": entry.instance_type,
		"region": entry.region,
		"zone": object.get(entry, "zone", null),
		"count": entry.count,
		"start": calendar.seconds_or(object.get(entry, "start", null), 0),
		"end": _declared_end(entry),
	}
]

_declared_end(entry) := calendar.through(entry.end) if {
	entry.end
} else := calendar.never

_floor_waivers := [entry | some entry in waiver.active; entry.rule == "above_floor"]

# Sets `counted`, the instances that no waiver takes out of the pool, and `waivers`, those that took some.
_waive(list) := [object.union(commitment, {"counted": counted, "waivers": [index | some index, _ in shares]}) |
	grants := {entry.index: _grant(entry, list) | some entry in _floor_waivers}
	some i, commitment in list
	shares := {index: share | some index, grant in grants; share := grant[i]; share > 0}
	counted := max([0, commitment.count - sum([share | some share in shares])])
]

# Shares up_to among all that a waiver covers, in order.
_grant(entry, list) := {i: share |
	covered := [i | some i, commitment in list; commitment.address != ""; waiver.covers(entry, commitment)]
	counts := [list[i].count | some i in covered]
	totals := timeline.running_sums(counts, [n | some n, _ in counts])
	some n, i in covered
	share := min([counts[n], entry.up_to - (totals[n] - counts[n])])
}
