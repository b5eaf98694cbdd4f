# hashicorp/google: reservations, future reservations and committed-use discounts.
package capacity_gate.adapters

import data.capacity_gate.calendar
import data.capacity_gate.configuration
import data.capacity_gate.names
import data.capacity_gate.plan

declared["google_compute_reservation"] := {
	"sensitive": {"specific_reservation", "zone", "delete_at_time", "commitment"},
	"traits": {
		"cloud": "google",
		"count_attribute": "specific_reservation.count",
		"end_attribute": "delete_at_time",
		"yields_to_waiver": true,
	},
}

# Once submitted, it can be neither cancelled nor changed.
declared["google_compute_future_reservation"] := {
	"sensitive": {"specific_sku_properties", "zone", "time_window"},
	"traits": {
		"kind": "future",
		"cloud": "google",
		"count_attribute": "specific_sku_properties.total_count",
		"end_attribute": "time_window",
		"term_attribute": "time_window",
		"releasable": false,
		"yields_to_waiver": true,
	},
}

# A commitment is a discount, in a pool of its own, so that the reservation attached to it is not counted twice.
declared["google_compute_region_commitment"] := {
	"sensitive": {"resources", "type", "plan", "region"},
	"traits": {
		"kind": "discount",
		"cloud": "google",
		"count_attribute": "amount",
		"end_attribute": "auto_renew",
		"sold_terms": [
			{"days": _google_term_days.TWELVE_MONTH, "choice": `plan = "TWELVE_MONTH"`},
			{"days": _google_term_days.THIRTY_SIX_MONTH, "choice": `plan = "THIRTY_SIX_MONTH"`},
		],
		"releasable": false,
		"yields_to_waiver": true,
	},
}

advice[type] := {"to_target": concat(" ", [
	"Set specific_reservation_required = true.",
	"On a reservation that exists, that replaces it, so add the new one first.",
])} if {
	some type in {"google_compute_reservation", "google_compute_future_reservation"}
}

_google_term_days := {"TWELVE_MONTH": 365, "THIRTY_SIX_MONTH": 1095}

commitment(resource) := object.union(machines, {"end": _google_deletion(resource)}) if {
	resource.type == "google_compute_reservation"
	machines := _google_machines(resource, "specific_reservation", "count")
}

commitment(resource) := object.union(_google_machines(resource, "specific_sku_properties", "total_count"), {
	"start": start,
	"end": _google_future_end(resource, bound_until),
	"bound_until": bound_until,
	"ended": _value(resource, "planning_status") == "DRAFT",
	"calendar_mode": _value(resource, "reservation_mode") == "CALENDAR",
	"window_end": window_end,
	"discount_days": term_days,
	"count_is_fixed": object.get(resource.prior, "planning_status", "DRAFT") != "DRAFT",
}) if {
	resource.type == "google_compute_future_reservation"
	start := calendar.seconds_or(_at(resource, ["time_window", 0, "start_time"]), 0)
	window_end := _google_window_end(resource, start)
	term_days := object.get(_google_term_days, _at(resource, ["commitment_info", 0, "commitment_plan"]), 0)
	bound_until := max([window_end, start + (term_days * calendar.day)])
}

commitment(resource) := object.union(_google_committed(resource), {
	"id": _value(resource, "id"),
	"region": _google_region(resource),
	"start": _time(resource, "start_timestamp", 0),
	"end": _google_renewal_end(resource, end),
	"bound_until": end,
	"term_days": days,
	"ended": object.get(resource.prior, "status", null) in {"EXPIRED", "CANCELLED"},
	"count_is_fixed": _is_bought(resource),
	"attached": _value(resource, "existing_reservations") != null,
}) if {
	resource.type == "google_compute_region_commitment"
	days := object.get(_google_term_days, _value(resource, "plan"), _google_term_days.THIRTY_SIX_MONTH)
	end := _time(resource, "end_timestamp", _days_ahead(days))
}

_google_machines(resource, block, count_attribute) := object.union(
	_google_machine_shape(resource, block, count_attribute),
	_google_attached(resource, [block, 0, "instance_properties", 0, "guest_accelerators"]),
)

# Accelerators that are not known leave the size in GPUs unknown too.
_google_attached(resource, path) := {"count": null} if {
	plan.marked(object.get(resource.unknown, path, false))
} else := {"holds": holds} if {
	attached := [{"type": type, "count": _number(item.accelerator_count)} |
		some item in _at(resource, path)
		type := names.join("gpu:", lower(names.last_segment(item.accelerator_type)))
	]
	attached != []
	holds := {item.type: sum([same.count | some same in attached; same.type == item.type]) | some item in attached}
} else := {}

_google_machine_shape(resource, block, count_attribute) := {
	"id": _value(resource, "id"),
	"instance_type": _at(resource, [block, 0, "instance_properties", 0, "machine_type"]),
	"count": _number(_at(resource, [block, 0, count_attribute])),
	"region": _google_region(resource),
	"zone": _google_zone(resource),
	"match": _google_match(resource),
}

_google_match(resource) := "targeted" if {
	resource.values.specific_reservation_required == true
} else := "unknown" if {
	resource.unknown.specific_reservation_required
} else := "open"

default _google_zone(_) := null

_google_zone(resource) := names.last_segment(_value(resource, "zone"))

_google_region(resource) := regex.replace(names.last_segment(resource.values.zone), `-[a-z]$`, "") if {
	is_string(resource.values.zone)
} else := names.last_segment(resource.values.region) if {
	is_string(resource.values.region)
} else := region if {
	region := _only(configuration.provider_regions(resource.address, {"google", "google-beta"}))
} else := null

_google_deletion(resource) := calendar.seconds(resource.values.delete_at_time) if {
	_value(resource, "delete_at_time") != null
} else := _time(resource, "creation_timestamp", plan.now) + lifetime if {
	lifetime := _number(_at(resource, ["delete_after_duration", 0, "seconds"]))
} else := calendar.never

_google_window_end(resource, start) := end if {
	end := calendar.seconds(_at(resource, ["time_window", 0, "end_time"]))
} else := start + duration if {
	start > 0
	duration := _number(_at(resource, ["time_window", 0, "duration", 0, "seconds"]))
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

# It is sized by its one type of accelerator, or by its vCPUs if it has none.
_google_committed(resource) := {"instance_type": type, "count": _google_amount(resource, "ACCELERATOR")} if {
	type := names.join("gpu:", _only(_google_accelerators(resource)))
} else := {"instance_type": type, "count": _google_amount(resource, "VCPU")} if {
	count(_google_accelerators(resource)) == 0
	series := _first([_value(resource, "type"), "GENERAL_PURPOSE"])
	type := names.join("vcpu:", lower(series))
} else := {}

_google_accelerators(resource) := {object.get(item, "accelerator_type", null) |
	some item in resource.values.resources
	object.get(item, "type", "ACCELERATOR") == "ACCELERATOR"
}

default _google_amount(_, _) := null

_google_amount(resource, type) := sum(amounts) if {
	amounts := [_number(object.get(item, "amount", null)) |
		some item in resource.values.resources
		item.type == type
	]
	amounts != []
}
