# METADATA
# title: What the plans' capacity_reservations list
package capacity_gate.reservation_reads

import data.capacity_gate.adapters
import data.capacity_gate.calendar
import data.capacity_gate.commitments
import data.capacity_gate.fills
import data.capacity_gate.inventoried
import data.capacity_gate.inventories
import data.capacity_gate.plan

results := plan.results("capacity_reservations", "reservations")

# As families.rego describes them.
sightings := [commitments.unwaived(object.union_n([adapters.blank, _unmanaged, held, seen])) |
	some result in results
	at := calendar.seconds_or(object.get(result.values, "measured_at", null), plan.now)
	filters := [value | some filter in object.filter(result.values, _parting_filters); some value in filter]
	loans := [row | some row in result.values.reservations; row.kind == "loan"; not row.state in adapters.ended_states]
	some row in result.values.reservations
	not row.state in adapters.ended_states
	held := object.union(_holding(row), {"count": _without_loans(row, loans), "inventory": result.address})
	held.end > plan.now
	not inventories.is_superseded(at, held.owner, held.kind, held.region)

	# Within one second, the plan's read is taken to be later than an inventory.
	seen := {"seen_at": at + 0.5, "seen_whole": [filters, object.get(row, "owned", true)] == [[], true]}
]

_unmanaged := {"address": "", "secret": false, "managed": false, "binds_from": null}

# A family has one type, zone and owner, so only these filters can show a part of it.
_parting_filters := {"tags", "kinds", "states"}

_holding(row) := {
	"key": row.id,
	"id": row.id,
	"source_id": _source_id(row),
	"fill_id": fills.listed_under(row),
	"kind": row.kind,
	"instance_type": row.instance_type,
	"region": row.region,
	"zone": row.availability_zone,
	"zone_id": row.availability_zone_id,
	"owner": object.get(row, "owner_id", null),
	"tenancy": object.get(row, "tenancy", null),
	"bound_until": calendar.seconds_or(object.get(row, _bound_key(row.kind), null), 0),
	"start": calendar.seconds_or(row.start_date, 0),
	"end": calendar.seconds_or(row[_end_key(row.state)], calendar.never),
}

_source_id(row) := row.source_id if {
	is_string(row.source_id)
} else := ""

# AWS does not say whether lent slots stay in a source's total. They are taken to if an inventory has the same total
# for the source and its loans together, and the lent slots are not among those that are free.
_without_loans(row, loans) := kept if {
	lent := sum([loan.instance_count | some loan in loans; loan.source_id == row.id])
	lent > 0
	kept := row.instance_count - lent
	object.get(row, "available_count", 0) <= kept
	row.instance_count in _totals_with_loans(row.id)
} else := row.instance_count

_totals_with_loans(id) := {(source.count + lent) |
	some source in inventoried.sightings
	source.id == id
	source.seen_whole
	lent := sum([loan.count |
		some loan in inventoried.sightings
		[loan.kind, loan.source_id, loan.seen_at] == ["loan", id, source.seen_at]
	])
}

# A request that is being cancelled is billed to the end of its commitment.
_end_key(state) := "commitment_end_date" if {
	state == "cancelling"
} else := "end_date"

_bound_key(kind) := "end_date" if {
	kind == "block"
} else := "commitment_end_date"
