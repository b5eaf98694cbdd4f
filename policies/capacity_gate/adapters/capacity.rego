# This provider's purchases.
package capacity_gate.adapters

import data.capacity_gate.calendar
import data.capacity_gate.catalog
import data.capacity_gate.plan

declared["capacity_reservation"] := {
	"sensitive": _ec2_sensitive,
	"traits": {"tolerates_slices": true, "end_attribute": "end_date"},
	"shaped_by": {
		"instance_type", "instance_count", "held_count", "region", "availability_zone", "availability_zone_id",
		"tenancy", "instance_platform", "instance_match_criteria", "end_date",
	},
}

declared["capacity_future_reservation"] := {
	"sensitive": _ec2_sensitive | {"commitment_days"},
	"traits": {
		"kind": "future",
		"booking_limits": "future",
		"term_attribute": "commitment_days",
		"tolerates_slices": true,
	},
}

declared["capacity_block"] := {
	"sensitive": _ec2_sensitive | {"duration_days", "earliest_start", "latest_end", "ultraserver_count"},
	"traits": {"kind": "block", "booking_limits": "block", "term_attribute": "duration_days"},
}

ended_states := {"expired", "cancelled", "failed", "unsupported", "payment-failed", "missing"}

commitment(resource) := _purchase(resource) if resource.type == "capacity_reservation"

commitment(resource) := object.union(_purchase(resource), {
	"start": _time(resource, "start_date", 0),
	"end": _future_end(resource),
	"bound_until": _commitment_end(resource),
	"term_days": _value(resource, "commitment_days"),
	"term_is_cap": _added_by_postponing(resource) > 0,
	"free_to_cancel": _free_to_cancel(resource),
	"commitment_days": _value(resource, "commitment_days"),
	"least_count": _least_request(resource),
	"count_is_fixed": _state(resource) in {"assessing", "scheduled", "delayed", "cancelling"},
	"end_attribute": _future_end_attribute(resource),
	"state": _state(resource),
	"waits_for_approval": _value(resource, "wait_for") in {"scheduled", "active"},
}) if {
	resource.type == "capacity_future_reservation"
}

commitment(resource) := object.union(_purchase(resource), {
	"match": null,
	"releasable": false,
	"start": _time(resource, "start_date", _time(resource, "earliest_start", 0)),
	"end": _block_end(resource),
	"bound_until": _block_end(resource),
	"term_days": _block_days(resource),
	"hourly_rate": _block_rate(resource),
	"fees": _block_fees(resource),
	"count_is_fixed": _is_bought(resource),
	"end_attribute": _block_end_attribute(resource),
	"duration_days": _value(resource, "duration_days"),
	"latest_start": _time(resource, "latest_start", calendar.never),
	"latest_end": _time(resource, "latest_end", calendar.never),
	"ultraserver": _value(resource, "ultraserver_type") != null,
}) if {
	resource.type == "capacity_block"
}

_purchase(resource) := object.union(_purchase_as_asked(resource), gap) if {
	gap := _gap(resource)
} else := _purchase_as_asked(resource)

# A surplus is billed, so it counts. A gap counts too, since its slots may have moved to where nothing counts them.
_gap(resource) := {"count": max([asked, held]), "missing": max([0, asked - held])} if {
	held := resource.values.held_count
	asked := resource.values.instance_count
	held != asked
	is_number(held)
	_state(resource) == "active"
}

_purchase_as_asked(resource) := {
	"id": _value(resource, "id"),
	"name": _value(resource, "name"),
	"instance_type": _value(resource, "instance_type"),
	"count": _value(resource, "instance_count"),
	"end": _time(resource, "end_date", calendar.never),
	"region": _value(resource, "region"),
	"zone": _value(resource, "availability_zone"),
	"zone_id": _value(resource, "availability_zone_id"),
	"tenancy": _value(resource, "tenancy"),
	"platform": _value(resource, "instance_platform"),
	"match": _match(resource),
	"ended": _state(resource) in ended_states,
	"releasable": _state(resource) != "cancelling",
}

# A request that is being cancelled is billed to the end of its commitment.
_future_end(resource) := _commitment_end(resource) if {
	_state(resource) == "cancelling"
} else := _time(resource, "end_date", calendar.never)

# Until AWS gives the date, it is the latest that the arguments allow.
_commitment_end(resource) := calendar.seconds(resource.values.commitment_end_date) if {
	_value(resource, "commitment_end_date") != null
} else := start + (days * calendar.day) if {
	start := _time(resource, "start_date", _days_ahead(catalog.future.max_lead_days))
	days := resource.values.commitment_days + _added_by_postponing(resource)
} else := calendar.never

# The cap buys nothing until the start moves. An earlier postponement may have lengthened the commitment already.
_added_by_postponing(resource) := cap + max([0, granted - resource.values.commitment_days]) if {
	_is_postponed(resource)
	cap := _first([_value(resource, "max_added_commitment_days"), 0])
	granted := _first([object.get(resource.prior, "granted_commitment_days", null), 0])
} else := 0

_is_postponed(resource) if _time(resource, "start_date", calendar.never) > calendar.seconds(resource.prior.start_date)

# A postponement moves the end of the commitment with it.
_future_end_attribute(resource) := "start_date" if {
	_is_postponed(resource)
} else := "end_date"

# A new request needs AWS's least vCPUs. One that is in its commitment cannot go below what was committed.
_least_request(resource) := ceil(catalog.future.min_vcpus / vcpus) if {
	not _is_bought(resource)
	vcpus := catalog.size(resource.values.instance_type, "vcpu")
} else := resource.prior.instance_count if {
	_commitment_end(resource) > plan.now
} else := 1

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
_block_rate(resource) := fee / instance_hours if {
	not plan.any_marked(resource.sensitive, {"upfront_fee", "max_upfront_fee"})
	fee := _first([_value(resource, "upfront_fee"), _value(resource, "max_upfront_fee")])

	# A block that was adopted has a cap of 0, since AWS does not show what it cost.
	fee > 0
	instance_hours := (resource.values.instance_count * resource.values.duration_days) * 24
}

_block_end_attribute(resource) := "extension_days" if {
	_is_bought(resource)
} else := "latest_end"

default _block_days(_) := null

_block_days(resource) := resource.values.duration_days + _extension_days(resource)

_extension_days(resource) := _first([_value(resource, "extension_days"), 0]) if not resource.unknown.extension_days

_block_end(resource) := end if {
	end := _bought_block_end(resource)
} else := _search_end(resource) + (_extension_days(resource) * calendar.day) if {
	resource.prior == {}
} else := calendar.never

_bought_block_end(resource) := calendar.seconds(resource.prior.end_date) + (added_days * calendar.day) if {
	bought_days := _first([object.get(resource.prior, "extension_days", null), 0])
	added_days := max([0, _extension_days(resource) - bought_days])
}

# A block that is not bought yet may fall anywhere in its search window. One whose window has passed still counts.
_search_end(resource) := max([min(ends), plan.now + 1]) if {
	# A block ends at a fixed hour, so it may run for part of a day more.
	longest := (resource.values.duration_days + 1) * calendar.day
	furthest := _days_ahead(catalog.block.max_lead_days) + longest
	ends := [_time(resource, "latest_end", furthest), _time(resource, "latest_start", calendar.never) + longest]
}
