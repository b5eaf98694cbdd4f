package capacity_gate.adapters

import data.capacity_gate.calendar
import data.capacity_gate.catalog
import data.capacity_gate.plan

types contains type if {
	some type in {"aws_ec2_capacity_reservation", "aws_ec2_capacity_block_reservation", "aws_savingsplans_savings_plan"}
}

commitment(resource) := object.union(_aws_shape(resource), {
	"end": _aws_end(resource),
	"match": _match(resource),
}) if {
	resource.type == "aws_ec2_capacity_reservation"
}

commitment(resource) := object.union(_aws_shape(resource), {
	"kind": "block",
	"count": _aws_block_count(resource),
	"releasable": false,
	"start": _time(resource, "start_date", 0),
	"end": end,
	"bound_until": end,
	"term_days": catalog.block.max_duration_days,
}) if {
	resource.type == "aws_ec2_capacity_block_reservation"
	end := _time(resource, "end_date", _days_ahead(catalog.block.max_lead_days + catalog.block.max_duration_days))
}

# A Savings Plan commits dollars an hour, in no region and for no type.
commitment(resource) := {
	"kind": "savings_plan",
	"id": _value(resource, "savings_plan_id"),
	"instance_type": "savings_plan",
	"region": "global",
	"count": _number(_value(resource, "commitment")),
	"hourly_rate": 1,
	"count_attribute": "commitment",
	"start": start,
	"end": end,
	"bound_until": end,
	"term_days": days,
	"ended": _state(resource) in {"retired", "payment-failed", "queued-deleted", "returned"},
	"releasable": false,
	"free_to_cancel": _state(resource) == "queued",
} if {
	resource.type == "aws_savingsplans_savings_plan"
	start := _time(resource, "start", _time(resource, "purchase_time", 0))
	days := _savings_plan_days(resource)
	end := _time(resource, "end", max([start, plan.now]) + (days * calendar.day))
}

_aws_shape(resource) := {
	"id": _value(resource, "id"),
	"instance_type": _value(resource, "instance_type"),
	"count": _value(resource, "instance_count"),
	"region": _aws_region(resource),
	"zone": _value(resource, "availability_zone"),
	"zone_id": _value(resource, "availability_zone_id"),
	"details": {"tenancy": _value(resource, "tenancy")},
}

_aws_end(resource) := _time(resource, "end_date", calendar.never) if {
	resource.values.end_date_type == "limited"
} else := calendar.never

# AWS reports 0 instances until a block starts, which is no size at all.
_aws_block_count(resource) := resource.values.instance_count if {
	resource.values.instance_count > 0
} else := null

# The term is an output, so it is taken from the offering if the plan looked that up, and is otherwise the longest.
_savings_plan_days(resource) := days if {
	days := max([offering.duration_seconds |
		some search in plan.results("aws_savingsplans_offerings", "offerings")
		some offering in search.values.offerings
		offering.offering_id == resource.values.savings_plan_offering_id
	]) / calendar.day
} else := 1095
