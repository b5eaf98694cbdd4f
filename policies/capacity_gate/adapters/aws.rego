# hashicorp/aws: reservations, Capacity Blocks and Savings Plans.
package capacity_gate.adapters

import data.capacity_gate.calendar
import data.capacity_gate.catalog
import data.capacity_gate.plan

declared["aws_ec2_capacity_reservation"] := {"sensitive": _ec2_sensitive, "traits": {"end_attribute": "end_date"}}

declared["aws_ec2_capacity_block_reservation"] := {
	"sensitive": _ec2_sensitive,
	# The offering sets the count, so no argument lowers it.
	"traits": {"kind": "block", "releasable": false, "count_is_fixed": true, "unsized_reason": "bought_by_offering"},
}

# A Savings Plan commits dollars an hour, in no region and for no type.
declared["aws_savingsplans_savings_plan"] := {
	"sensitive": {"commitment", "region"},
	"reads": {"aws_savingsplans_offerings"},
	"traits": {
		"kind": "savings_plan",
		"unit": "hourly_spend",
		"instance_type": "savings_plan",
		"region": "global",
		"hourly_rate": 1,
		"count_attribute": "commitment",
		"least_count": 0.001,
		"sold_terms": [
			{"days": 365, "choice": "a one-year offering, looked up with aws_savingsplans_offerings so that its term shows"},
			{"days": 1095, "choice": "a three-year offering"},
		],
		"releasable": false,
		"unsized_reason": "no_spend_floor",
	},
}

ended_discount_states := {"retired", "payment-failed", "queued-deleted", "returned"}

own_pools["savings_plan"] := {"unit": "hourly_spend", "region": "global", "label": "Savings Plans", "parts": 100}

advice["aws_ec2_capacity_reservation"] := {
	"to_target_existing": concat(" ", [
		"Move it to a capacity_reservation with a `moved` block, which changes the criteria in place.",
		"Editing them on this resource would cancel the reservation.",
	]),
	"to_keep": "Undo the change or the taint. To change match criteria, move it to a capacity_reservation first.",
}

advice["aws_ec2_capacity_block_reservation"] := {"bought_by_offering": {
	"message": "A block that is bought by offering ID shows no type, count or price until it is paid for.",
	"remedy": "Buy it with capacity_block, which states them.",
}}

advice["aws_savingsplans_savings_plan"] := {"no_spend_floor": {
	"message": "A Savings Plan commits dollars an hour, and there is no floor in that unit.",
	"remedy": concat(" ", [
		"Measure one with `capacity floor BILL --unit hourly_spend --update capacity.yaml`,",
		`or add a capacity_floor with unit = "hourly_spend".`,
	]),
}}

commitment(resource) := _ec2_reservation(resource) if resource.type == "aws_ec2_capacity_reservation"

commitment(resource) := object.union(_aws_shape(resource), {
	"count": _aws_block_count(resource),
	"start": _time(resource, "start_date", 0),
	"end": end,
	"bound_until": end,
	"term_days": catalog.block.max_duration_days,
}) if {
	resource.type == "aws_ec2_capacity_block_reservation"
	latest_end := _days_ahead(catalog.block.max_lead_days + catalog.block.max_duration_days)
	end := _time(resource, "end_date", latest_end)
}

commitment(resource) := {
	"id": _value(resource, "savings_plan_id"),
	"count": _number(_value(resource, "commitment")),
	"start": start,
	"end": end,
	"bound_until": end,
	"term_days": days,
	"term_is_assumed": _savings_plan_term_is_assumed(resource),
	"hourly_spend": _number(_value(resource, "commitment")),
	"ended": _state(resource) in ended_discount_states,
	"free_to_cancel": _state(resource) == "queued",
	"count_is_fixed": _is_bought(resource),
	"plan_type": scope.type,
	"covers": _savings_plan_covers(scope),
} if {
	resource.type == "aws_savingsplans_savings_plan"
	start := _time(resource, "start", _time(resource, "purchase_time", 0))
	scope := _savings_plan_scope(resource)
	days := _savings_plan_days(resource)
	end := _time(resource, "end", max([start, plan.now]) + (days * calendar.day))
}

_ec2_sensitive := {"instance_type", "instance_count", "region", "availability_zone", "start_date", "end_date"}

_ec2_reservation(resource) := object.union(_aws_shape(resource), {"end": _aws_end(resource), "match": _match(resource)})

_aws_shape(resource) := {
	"id": _value(resource, "id"),
	"instance_type": _value(resource, "instance_type"),
	"count": _value(resource, "instance_count"),
	"region": _aws_region(resource),
	"zone": _value(resource, "availability_zone"),
	"zone_id": _value(resource, "availability_zone_id"),
	"tenancy": _value(resource, "tenancy"),
	"platform": _value(resource, "instance_platform"),
}

_aws_end(resource) := _time(resource, "end_date", calendar.never) if {
	resource.values.end_date_type == "limited"
} else := calendar.never

# AWS reports 0 instances until a block starts, which is no size at all.
_aws_block_count(resource) := resource.values.instance_count if {
	resource.values.instance_count > 0
} else := null

# The term is an output, so it is taken from the offering if the plan looked that up, and is otherwise three years.
_savings_plan_days(resource) := max(_offered_seconds(resource)) / calendar.day if {
	_offered_seconds(resource) != []
} else := 1095

_offered_seconds(resource) := [offering.duration_seconds | some offering in _offerings(resource)]

_offerings(resource) := [offering |
	some search in plan.results("aws_savingsplans_offerings", "offerings")
	some offering in search.values.offerings
	offering.offering_id == resource.values.savings_plan_offering_id
]

# Like the term, these are outputs, so a new plan shows them only through its offering.
_savings_plan_scope(resource) := {
	"type": resource.values.savings_plan_type,
	"region": _value(resource, "region"),
	"family": _value(resource, "ec2_instance_family"),
} if {
	is_string(resource.values.savings_plan_type)
} else := {"type": offering.plan_type, "region": region, "family": family} if {
	offering := _offerings(resource)[0]
	properties := {property.name: property.value | some property in offering.properties}
	region := object.get(properties, "region", null)
	family := object.get(properties, "instanceFamily", null)
} else := {"type": null}

_savings_plan_covers(scope) := {} if {
	scope.type == "Compute"
} else := {"region": lower(scope.region), "family": lower(scope.family)} if {
	scope.type == "EC2Instance"
} else := null

default _savings_plan_term_is_assumed(_) := false

_savings_plan_term_is_assumed(resource) if {
	_value(resource, "end") == null
	_offered_seconds(resource) == []
}
