package capacity_gate.adapters

import data.capacity_gate.calendar
import data.capacity_gate.catalog
import data.capacity_gate.plan

types contains type if some type in {"capacity_reservation", "capacity_future_reservation", "capacity_block"}

ended_states := {"expired", "cancelled", "failed", "unsupported", "payment-failed", "missing"}

commitment(resource) := object.union(_purchase(resource), {"end": _time(resource, "end_date", calendar.never)}) if {
	resource.type == "capacity_reservation"
}

commitment(resource) := object.union(_purchase(resource), {
	"kind": "future",
	"start": _time(resource, "start_date", 0),
	"end": _future_end(resource),
	"bound_until": _commitment_end(resource),
	"term_days": _value(resource, "commitment_days"),
	"free_to_cancel": _free_to_cancel(resource),
	"details": {
		"commitment_days": _value(resource, "commitment_days"),
		"state": _state(resource),
		"waits_for_approval": _value(resource, "wait_for") in {"scheduled", "active"},
	},
}) if {
	resource.type == "capacity_future_reservation"
}

commitment(resource) := object.union(_purchase(resource), {
	"kind": "block",
	"match": null,
	"releasable": false,
	"start": _time(resource, "start_date", _time(resource, "earliest_start", 0)),
	"end": _block_end(resource),
	"bound_until": _block_end(resource),
	"term_days": _block_days(resource),
	"hourly_rate": _block_rate(resource),
	"details": {
		"duration_days": _value(resource, "duration_days"),
		"latest_end": _time(resource, "latest_end", calendar.never),
		"ultraserver": _value(resource, "ultraserver_type") != null,
	},
}) if {
	resource.type == "capacity_block"
}

_purchase(resource) := {
	"id": _value(resource, "id"),
	"name": _value(resource, "name"),
	"instance_type": _value(resource, "instance_type"),
	"count": _value(resource, "instance_count"),
	"region": _value(resource, "region"),
	"zone": _value(resource, "availability_zone"),
	"zone_id": _value(resource, "availability_zone_id"),
	"match": _match(resource),
	"ended": _state(resource) in ended_states,
	"releasable": _state(resource) != "cancelling",
	"details": {"tenancy": _value(resource, "tenancy")},
}

_state(resource) := object.get(resource.prior, "state", null)

_future_end(resource) := _commitment_end(resource) if {
	_state(resource) == "cancelling"
} else := _time(resource, "end_date", calendar.never)

_commitment_end(resource) := calendar.seconds(resource.values.commitment_end_date) if {
	_value(resource, "commitment_end_date") != null
} else := end if {
	added := _first([_value(resource, "max_added_commitment_days"), 0])
	start := _time(resource, "start_date", _days_ahead(catalog.future.max_lead_days))
	end := start + ((resource.values.commitment_days + added) * calendar.day)
} else := calendar.never

default _free_to_cancel(_) := false

_free_to_cancel(resource) if _state(resource) in {"assessing", "delayed"}

# The charge goes by the first start date, which may be earlier by as much as a start can be postponed.
_free_to_cancel(resource) if {
	days := catalog.future.advised_lead_days + catalog.future.max_postpone_days
	_time(resource, "start_date", 0) >= _days_ahead(days)
}

_free_to_cancel(resource) if {
	_time(resource, "original_start_date", 0) >= _days_ahead(catalog.future.advised_lead_days)
}

default _block_rate(_) := null

# Until it is bought, the most that it may cost.
_block_rate(resource) := fee / ((resource.values.instance_count * resource.values.duration_days) * 24) if {
	not plan.any_marked(resource.sensitive, {"upfront_fee", "max_upfront_fee"})
	fee := _first([_value(resource, "upfront_fee"), _value(resource, "max_upfront_fee")])
}

default _block_days(_) := null

_block_days(resource) := resource.values.duration_days + _extension_days(resource)

_extension_days(resource) := _first([_value(resource, "extension_days"), 0]) if not resource.unknown.extension_days

# A block that is not bought yet may fall anywhere in its search window.
_block_end(resource) := end if {
	added := _extension_days(resource) - _first([object.get(resource.prior, "extension_days", null), 0])
	end := calendar.seconds(resource.prior.end_date) + (max([0, added]) * calendar.day)
} else := end if {
	resource.prior == {}
	latest := _days_ahead((catalog.block.max_lead_days + resource.values.duration_days) + 1)
	end := max([_time(resource, "latest_end", latest), plan.now + 1]) + (_extension_days(resource) * calendar.day)
} else := calendar.never
