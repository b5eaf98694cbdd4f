# METADATA
# title: Adapters
# description: |
#   Each file adds resource types to `types`, and defines `commitment(resource)` for them.
#   A resource has its `type`, `address` and `values`, and the `prior` values of the same object, which are {} for a new one.
#   A commitment gives whichever keys of `blank` it knows. An unknown value is absent from `values`.
package capacity_gate.adapters

import data.capacity_gate.calendar
import data.capacity_gate.plan

blank := {
	# Also future, block, throughput, and savings_plan or discount, which hold no capacity.
	"kind": "reservation",
	"cloud": "aws",
	"id": null,
	"name": null,
	"instance_type": null,
	"count": null,
	"region": null,
	"zone": null,
	"zone_id": null,
	"start": 0,
	"end": calendar.never,
	# It cannot be cancelled for free before this.
	"bound_until": 0,
	# The length of a new term, where the dates only bracket it.
	"term_days": null,
	# Null where matching does not apply.
	"match": null,
	"ended": false,
	# Whether it holds capacity that a delete would give back.
	"releasable": true,
	# Whether a delete ends the bill despite bound_until.
	"free_to_cancel": false,
	# Dollars an instance-hour, where the resource itself says.
	"hourly_rate": null,
	# The attribute that sets the count.
	"count_attribute": "instance_count",
	# What only some rules need.
	"details": {},
}

_value(resource, key) := found if {
	found := resource.values[key]
	found != ""
} else := null

_at(resource, path) := _first([found | found := object.get(resource.values, path, null); found != ""])

# Some providers give whole numbers as text.
_number(value) := to_number(value) if {
	value != null
} else := null

_time(resource, key, fallback) := calendar.seconds_or(_value(resource, key), fallback)

default _first(_) := null

_first(candidates) := [candidate | some candidate in candidates; candidate != null][0]

_match(resource) := _first([_value(resource, "instance_match_criteria"), "unknown"])

# Before version 6, hashicorp/aws gives no region.
_aws_region(resource) := region if {
	region := _value(resource, "region")
	region != null
} else := region if {
	region := regex.find_n(`^[a-z]{2,4}(-[a-z]+)+?-\d+`, resource.values.availability_zone, 1)[0]
} else := region if {
	region := split(resource.values.arn, ":")[3]
} else := region if {
	not resource.unknown.region
	[region] = sort(_provider_regions({"aws", "awscc"}))
} else := null

_provider_regions(names) := {object.get(config, ["expressions", "region", "constant_value"], null) |
	some config in input.configuration.provider_config
	config.name in names
}

_days_ahead(days) := plan.now + (days * calendar.day)
