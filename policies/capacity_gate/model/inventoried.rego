# METADATA
# title: What the inventories hold
package capacity_gate.inventoried

import data.capacity_gate.adapters
import data.capacity_gate.calendar
import data.capacity_gate.commitments
import data.capacity_gate.fills
import data.capacity_gate.groups
import data.capacity_gate.inventories
import data.capacity_gate.inventory_files
import data.capacity_gate.plan

# As families.rego describes them. What a later inventory has read again is left to that one.
sightings := [object.union(alike, own) |
	some inventory in inventories.listed
	is_misdated := inventories.is_future_dated(inventory)
	some row in _standing_rows(inventory)
	alike := _holding(object.filter(row, _shaping_keys[row.kind in _discount_kinds]))
	alike.end > plan.now
	own := {
		"key": row.id,
		"id": row.id,
		"source_id": inventories.text_of(row, "source_id"),
		"fill_id": fills.listed_under(row),
		"owner": object.get(row, "account", null),
		"start": _start(row.kind, object.get(row, "start", null)),
		"seen_at": inventory.at,
		"seen_whole": [is_misdated, inventories.text_of(row, "seen_from")] == [false, ""],
	}
]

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

_rows := groups.joined([inventories.rows(inventory) | some inventory in inventories.listed])

_standing_rows(inventory) := inventories.rows(inventory) if {
	inventory.at == inventories.listed[0].at
} else := [row |
	some row in inventories.rows(inventory)
	account := inventories.text_of(row, "account")
	not inventories.is_superseded(inventory.at, account, row.kind, inventories.text_of(row, "region"))
]

# Holdings that have begun are then alike, which keeps a long bill short. A block's fee needs its whole length.
_start(kind, written) := 0 if {
	kind != "block"
	calendar.seconds_or(written, 0) <= plan.now
} else := calendar.seconds_or(written, 0)

_discount_kinds := {"savings_plan", "reserved_instance"}

# What is read of a discount, and of anything else.
_shaping_keys := {true: keys, false: keys - {"monthly_cost", "monthly_commitment"}} if {
	keys := object.keys(inventory_files.fields.holdings) - {"id", "source_id", "account", "seen_from", "start"}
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
