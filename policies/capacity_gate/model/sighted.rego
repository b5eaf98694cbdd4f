# METADATA
# title: What the inventories and capacity_reservations list that no plan accounts for
# description: The plans' view of a reservation that they manage wins.
package capacity_gate.sighted

import data.capacity_gate.commitments
import data.capacity_gate.families
import data.capacity_gate.fill_changes
import data.capacity_gate.inventoried
import data.capacity_gate.plan
import data.capacity_gate.records
import data.capacity_gate.reservation_reads

# Each holding once, whoever manages it.
listed := families.reconciled(array.concat(reservation_reads.sightings, inventoried.sightings))

ids := inventoried.ids | {held.id | some held in reservation_reads.sightings}

# Holdings for the pools. A Savings Plan is among them only where a floor gives it a pool, as one in a plan is.
before := _without_parts_of(_whole_sources.before, _pooled)

after := before if {
	_whole_sources.after == _whole_sources.before
} else := _without_parts_of(_whole_sources.after, _pooled)

# Regional Reserved Instances pay for reserved capacity and hold none, so they are held to a floor apart from it.
discounts := [held | some held in _holdings; held.kind == "discount"]

# What is billed, and is not in `before` or `after`.
unpooled := array.concat(discounts, [held | some held in _savings_plans; commitments.unknowns(held) != []])

_savings_plans := [held | some held in _holdings; held.kind == "savings_plan"]

_pooled := array.concat(
	[held | some held in _holdings; not held.kind in {"discount", "savings_plan"}],
	[held | some held in _savings_plans; commitments.unknowns(held) == []],
)

_holdings := _without_own_fills([held | some held in listed; not held.id in _own_ids])

# The tag tells a fill's reservations that its state does not have: those made since the plan, or ended before it.
_without_own_fills(list) := list if {
	count(fill_changes.own_ids) == 0
} else := [held | some held in list; count({held.id, held.fill_id} & fill_changes.own_ids) == 0]

# This has those that a plan shows to have ended too, which an inventory may still list.
_own_ids := {id |
	listed != []
	some record in records.listed
	some id in object.filter(record.before, {"id", "savings_plan_id"})
}

# A loan may come from a slice, so a part's own parts are left out too.
_without_parts_of(sources, list) := list if {
	count(sources) == 0
} else := [held | some held in list; not held.source_id in whole] if {
	whole := sources | {held.id | some held in list; held.source_id in sources}
}

# The IDs of the plans' reservations whose slices and loans need no count of their own, on each side of the plan.
_whole_sources := {
	"before": {change.before.id | some change in _sources},
	"after": {change.before.id | some change in _sources; not _leaves_its_parts(change)},
}

_sources := [change |
	parted := {held.source_id | some held in listed} - {""}
	count(parted) > 0
	some change in commitments.changes
	change.before.id in parted
	_includes_its_parts(change.before)
]

_includes_its_parts(commitment) if commitment.tolerates_slices

# Another provider's state has AWS's count, without the slices, unless it was refreshed before they were made.
_includes_its_parts(commitment) if commitment.count > _listed_counts[commitment.id]

_listed_counts := {held.id: held.count | some held in listed}

# Cancelling a source does not cancel the slices that another state made of it.
_leaves_its_parts(change) if {
	change.fate in {"delete", "replace"}
	change.remains == null
	not change.before.id in _parted_by_plans
}

_parted_by_plans := {change.change.before.source_id |
	some type in ["capacity_topology", "capacity_loan"]
	some change in plan.changes_of(type)
	"delete" in change.change.actions
}
