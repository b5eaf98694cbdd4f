# METADATA
# title: What the inventories hold that no plan accounts for
# description: The plans are newer than any inventory, so their view of a reservation wins.
package capacity_gate.inventoried

import data.capacity_gate.adapters
import data.capacity_gate.calendar
import data.capacity_gate.commitments
import data.capacity_gate.groups
import data.capacity_gate.inventories
import data.capacity_gate.inventory_files
import data.capacity_gate.plan
import data.capacity_gate.records

# Holdings for the pools. A Savings Plan is among them only where a floor gives it a pool, as one in a plan is.
before := _without_parts_of(_whole_sources.before, _pooled)

after := before if {
	_whole_sources.after == _whole_sources.before
} else := _without_parts_of(_whole_sources.after, _pooled)

# Regional Reserved Instances pay for reserved capacity and hold none, so they are held to a floor apart from it.
discounts := [held | some held in _holdings; held.kind == "discount"]

# What is billed, and is not in `before` or `after`.
unpooled := array.concat(discounts, [held | some held in _savings_plans; commitments.unknowns(held) != []])

ids := {row.id | some row in _rows}

# The `hourly` dollars for one instance of each shape that is billed in full. Before its start, one costs nothing.
rates := {object.union(_shape(given), {"count": 1, "hourly": _rate(given.monthly_cost, given.count)}) |
	some row in {object.filter(row, _pricing_keys) | some row in _rows; row.kind in {"immediate", "future", "slice"}}
	given := _filled(row)
	given.monthly_cost > 0
	object.get(given, "undelivered", 0) == 0
}

_pricing_keys := {"instance_type", "region", "tenancy", "platform", "count", "undelivered", "monthly_cost"}

# Each [region, type] that an inventory has, whoever manages it.
shapes := {[lower(row.region), lower(row.instance_type)] | some row in _rows}

_savings_plans := [held | some held in _holdings; held.kind == "savings_plan"]

_pooled := array.concat(
	[held | some held in _holdings; not held.kind in {"discount", "savings_plan"}],
	[held | some held in _savings_plans; commitments.unknowns(held) == []],
)

# Of several rows with one ID, the newest inventory's is kept.
_rows := all_rows if {
	all_rows := groups.joined([inventories.rows(inventory) | some inventory in inventories.listed])
	count({row.id | some row in all_rows}) == count(all_rows)
} else := [_newest_and_largest(group) |
	dated := [[inventory.at, row] | some inventory in inventories.listed; some row in inventories.rows(inventory)]
	some group in groups.by_key(dated, [row.id | some [_, row] in dated])
]

_newest_and_largest(group) := max([[at, object.get(row, "count", 0), row] | some [at, row] in group])[2]

_holdings := [object.union(alike, own) |
	some row in _rows
	not row.id in _own_ids
	alike := _holding(object.filter(row, _shaping_keys[row.kind in _discount_kinds]))
	alike.end > plan.now
	own := {
		"key": row.id,
		"id": row.id,
		"source_id": object.get(row, "source_id", ""),
		"owner": object.get(row, "account", null),
		"start": _start(row.kind, object.get(row, "start", null)),
	}
]

# Holdings that have begun are then alike, which keeps a long bill short. A block's fee needs its whole length.
_start(kind, written) := 0 if {
	kind != "block"
	calendar.seconds_or(written, 0) <= plan.now
} else := calendar.seconds_or(written, 0)

# This has those that a plan shows to have ended too, which an inventory may still list.
_own_ids := {id |
	inventories.listed != []
	some record in records.listed
	some id in object.filter(record.before, {"id", "savings_plan_id"})
}

_discount_kinds := {"savings_plan", "reserved_instance"}

# What is read of a discount, and of anything else.
_shaping_keys := {true: keys, false: keys - {"monthly_cost", "monthly_commitment"}} if {
	keys := object.keys(inventory_files.fields.holdings) - {"id", "source_id", "account", "start"}
}

# OPA works out a function once for the same arguments, so rows that are alike are read once.
_holding(row) := commitments.unwaived(object.union_n([adapters.blank, _any_kind(given), _of_kind(given)])) if {
	given := _filled(row)
	not object.get(given, "state", "") in _ended_states
}

_filled(row) := {key: value | some key, value in row; not value in {null, ""}}

_ended_states := adapters.ended_states | adapters.ended_discount_states

_any_kind(row) := {
	"address": "",
	"secret": false,
	"managed": false,
	"binds_from": null,
	"listed_by": "inventory",
	"end": _time(row, "end", calendar.never),
}

_of_kind(row) := object.union(adapters.declared.aws_savingsplans_savings_plan.traits, {
	"count": hourly,
	"hourly_spend": hourly,
	"bound_until": _time(row, "end", calendar.never),
	"free_to_cancel": object.get(row, "state", "") == "queued",
	"covers": _covered_by_plan(row),
}) if {
	row.kind == "savings_plan"

	# AWS takes a commitment to a thousandth of a dollar.
	hourly := round((inventories.monthly(row) / calendar.month_hours) * 1000) / 1000
} else := object.union_n([_shape(row), _reserved_instance(row), _own_rate(row)]) if {
	row.kind == "reserved_instance"
} else := object.union(_shape(row), _reservation(row)) if {
	row.kind != "savings_plan"
}

_shape(row) := {
	"instance_type": lower(row.instance_type),
	"region": lower(row.region),
	"count": row.count,
	"zone": _lowered(row, "availability_zone"),
	"zone_id": _lowered(row, "availability_zone_id"),
	"tenancy": object.get(row, "tenancy", null),
	"platform": object.get(row, "platform", null),
}

# The description is all that says what type a plan is.
_covered_by_plan(row) := {} if {
	startswith(row.plan, "Compute ")
} else := {"region": lower(row.region), "family": _family(row)} if {
	startswith(row.plan, "EC2")
} else := null

_family(row) := split(lower(row.instance_type), ".")[0]

# One that does not say whether it holds capacity is taken to, which lowers no count.
_reserved_instance(row) := {"kind": "discount", "bound_until": end, "releasable": false, "covers": covers} if {
	row.reserves_capacity == false
	end := _time(row, "end", calendar.never)
	covers := {"region": lower(row.region), "family": _family(row), "instance_type": lower(row.instance_type)}
} else := {"kind": "reserved_instance", "bound_until": _time(row, "end", calendar.never), "releasable": false}

_reservation(row) := {"kind": "block", "bound_until": _time(row, "end", calendar.never)} if {
	row.kind == "block"
} else := {"kind": "future", "end": end, "bound_until": end} if {
	# A request that is being cancelled is billed to the end of its commitment.
	row.state == "cancelling"
	end := calendar.seconds(row.commitment_end)
} else := {"kind": _kind(row.kind), "bound_until": _time(row, "commitment_end", 0)}

# A kind that these rules do not know is taken to hold capacity.
_kind(kind) := kind if {
	kind in {"future", "loan", "slice"}
} else := "immediate"

_own_rate(row) := {"hourly_rate": rate | rate := _rate(inventories.monthly(row), row.count)}

_rate(monthly, instances) := round(((monthly / calendar.month_hours) / instances) * 1000000) / 1000000

_time(row, key, fallback) := calendar.seconds_or(object.get(row, key, null), fallback)

_lowered(row, key) := lower(row[key]) if {
	row[key]
} else := null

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
	parted := {row.source_id | some row in _rows} - {null, ""}
	count(parted) > 0
	some change in commitments.changes
	change.before.id in parted
	_includes_its_parts(change.before)
]

_includes_its_parts(commitment) if commitment.tolerates_slices

# Another provider's state has AWS's count, without the slices, unless it was refreshed before they were made.
_includes_its_parts(commitment) if commitment.count > _listed_counts[commitment.id]

_listed_counts := {row.id: row.count | some row in _rows}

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
