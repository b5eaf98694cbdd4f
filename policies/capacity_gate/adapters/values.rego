# What adapters read a resource with. Each gives null, or its fallback, for a value that is empty or not known.
package capacity_gate.adapters

import data.capacity_gate.calendar
import data.capacity_gate.configuration
import data.capacity_gate.plan

_value(resource, attribute) := value if {
	value := resource.values[attribute]
	value != ""
} else := null

# A value inside nested blocks, such as ["sku", 0, "name"].
_at(resource, path) := value if {
	value := object.get(resource.values, path, null)
	value != ""
} else := null

_time(resource, attribute, fallback) := calendar.seconds_or(_value(resource, attribute), fallback)

# Some providers give whole numbers as text.
_number(value) := to_number(value) if {
	value != null
} else := null

default _first(_) := null

_first(candidates) := known[0] if {
	known := [candidate | some candidate in candidates; candidate != null]
}

# The member of a set of one. It is undefined for any other set.
_only(candidates) := max(candidates) if count(candidates) == 1

_match(resource) := _first([_value(resource, "instance_match_criteria"), "unknown"])

_state(resource) := object.get(resource.prior, "state", null)

default _is_bought(_) := false

_is_bought(resource) if resource.prior != {}

_days_ahead(days) := plan.now + (days * calendar.day)

# Before version 6, hashicorp/aws gives no region. It is then that of the zone, the ARN or the only provider.
_aws_region(resource) := region if {
	region := _value(resource, "region")
	region != null
} else := region if {
	[region] := regex.find_n(`^[a-z]{2,4}(-[a-z]+)+?-\d+`, resource.values.availability_zone, 1)
} else := region if {
	region := _region_in_arn(resource.values.arn)
} else := region if {
	not resource.unknown.region
	region := _only(configuration.provider_regions(resource.address, {"aws", "awscc"}))
} else := null

_region_in_arn(arn) := split(arn, ":")[3]
