package capacity_gate.adapters

import data.capacity_gate.calendar
import data.capacity_gate.plan

types contains type if some type in {"google_compute_reservation", "google_compute_future_reservation", "google_compute_region_commitment"}

_google_term_days := {"TWELVE_MONTH": 365, "THIRTY_SIX_MONTH": 1095}

commitment(resource) := object.union(_google_machines(resource, "specific_reservation", "count"), {"end": _google_deletion(resource)}) if {
	resource.type == "google_compute_reservation"
}

# Once submitted, it can be neither cancelled nor changed. A draft commits to nothing.
commitment(resource) := object.union(_google_machines(resource, "specific_sku_properties", "total_count"), {
	"kind": "future",
	"start": start,
	"end": _google_future_end(resource, max([end, bound_until])),
	"bound_until": max([end, bound_until]),
	"releasable": false,
	"ended": _value(resource, "planning_status") == "DRAFT",
	"details": {"calendar_mode": _value(resource, "reservation_mode") == "CALENDAR", "window_end": end},
}) if {
	resource.type == "google_compute_future_reservation"
	start := calendar.seconds_or(_at(resource, ["time_window", 0, "start_time"]), 0)
	end := _google_window_end(resource, start)
	bound_until := start + (object.get(_google_term_days, _at(resource, ["commitment_info", 0, "commitment_plan"]), 0) * calendar.day)
}

# A commitment is a discount, in a pool of its own, so that the reservation attached to it is not counted twice.
commitment(resource) := object.union(_google_committed(resource), {
	"kind": "discount",
	"cloud": "google",
	"id": _value(resource, "id"),
	"region": _google_region(resource),
	"start": _time(resource, "start_timestamp", 0),
	"end": _google_renewal_end(resource, end),
	"bound_until": end,
	"term_days": days,
	"releasable": false,
	"ended": object.get(resource.prior, "status", null) in {"EXPIRED", "CANCELLED"},
	"count_attribute": "amount",
	"details": {"attached": _value(resource, "existing_reservations") != null},
}) if {
	resource.type == "google_compute_region_commitment"
	days := object.get(_google_term_days, _value(resource, "plan"), 1095)
	end := _time(resource, "end_timestamp", _days_ahead(days))
}

_google_machines(resource, block, count_key) := {
	"cloud": "google",
	"id": _value(resource, "id"),
	"instance_type": _at(resource, [block, 0, "instance_properties", 0, "machine_type"]),
	"count": _number(_at(resource, [block, 0, count_key])),
	"count_attribute": concat(".", [block, count_key]),
	"region": _google_region(resource),
	"zone": _last_segment(_value(resource, "zone")),
	"match": _google_match(resource),
	"details": {"how_to_target": "Set specific_reservation_required = true. On a reservation that exists, that replaces it, so add the new one first."},
}

_google_match(resource) := "targeted" if {
	resource.values.specific_reservation_required == true
} else := "unknown" if {
	resource.unknown.specific_reservation_required
} else := "open"

_google_region(resource) := region if {
	region := regex.replace(_last_segment(resource.values.zone), `-[a-z]$`, "")
} else := _last_segment(resource.values.region) if {
	is_string(resource.values.region)
} else := region if {
	[region] = sort(_provider_regions({"google", "google-beta"}))
} else := null

default _last_segment(_) := null

_last_segment(link) := regex.replace(link, `^.*/`, "")

_google_deletion(resource) := calendar.seconds(resource.values.delete_at_time) if {
	_value(resource, "delete_at_time") != null
} else := end if {
	end := _time(resource, "creation_timestamp", plan.now) + _number(_at(resource, ["delete_after_duration", 0, "seconds"]))
} else := calendar.never

_google_window_end(resource, start) := end if {
	end := calendar.seconds(_at(resource, ["time_window", 0, "end_time"]))
} else := end if {
	start > 0
	end := start + _number(_at(resource, ["time_window", 0, "duration", 0, "seconds"]))
} else := calendar.never

# Its reservations outlive the window unless they are set to be deleted.
_google_future_end(resource, end) := end if {
	_value(resource, "reservation_mode") == "CALENDAR"
} else := end if {
	resource.values.auto_delete_auto_created_reservations == true
	_value(resource, "auto_created_reservations_delete_time") == null
	_at(resource, ["auto_created_reservations_duration", 0]) == null
} else := calendar.never

_google_renewal_end(resource, end) := calendar.never if {
	resource.values.auto_renew == true
} else := end

_google_committed(resource) := {"instance_type": concat("", ["gpu:", type]), "count": _google_amount(resource, "ACCELERATOR")} if {
	[type] = sort(_google_accelerators(resource))
} else := {"instance_type": concat("", ["vcpu:", lower(series)]), "count": _google_amount(resource, "VCPU")} if {
	count(_google_accelerators(resource)) == 0
	series := _first([_value(resource, "type"), "GENERAL_PURPOSE"])
} else := {}

_google_accelerators(resource) := {object.get(item, "accelerator_type", null) |
	some item in resource.values.resources
	object.get(item, "type", "ACCELERATOR") == "ACCELERATOR"
}

default _google_amount(_, _) := null

_google_amount(resource, type) := sum(amounts) if {
	amounts := [_number(object.get(item, "amount", null)) | some item in resource.values.resources; item.type == type]
	amounts != []
}
