# The reservations that a CloudFormation template or a Cloud Control document shows.
package capacity_gate.adapters

import data.capacity_gate.calendar
import data.capacity_gate.plan

# A stack set makes its reservations once for each account and region, which its template does not show.
default _reservations_in(_) := []

_reservations_in(resource) := [_reserved(resource, item, parameters) |
	template := yaml.unmarshal(resource.values.template_body)
	parameters := _template_parameters(resource, template)
	some item in template.Resources
	item.Type in _reserving_types
] if {
	endswith(resource.type, "_cloudformation_stack")
	not plan.any_marked(resource.sensitive, {"template_body"})
}

_reservations_in(resource) := [_reserved(resource, item, {})] if {
	resource.values.type_name in _reserving_types
	not plan.any_marked(resource.sensitive, {"desired_state"})
	item := {"Type": resource.values.type_name, "Properties": json.unmarshal(resource.values.desired_state)}
}

_reserving_types := {"AWS::EC2::CapacityReservation", "AWS::EC2::CapacityReservationFleet"}

_template_parameters(resource, template) := object.union(defaults, given) if {
	defaults := {name: object.get(parameter, "Default", null) | some name, parameter in template.Parameters}
	given := {name: _shown_parameter(resource, name) | some name, _ in resource.values.parameters}
}

# A sensitive one would be printed as a pool's type or total.
_shown_parameter(resource, name) := null if {
	some marks in [resource.sensitive.parameters, object.get(resource.sensitive, ["parameters", name], false)]
	marks == true
} else := resource.values.parameters[name]

# One with a Condition is taken to exist, which errs high. A fleet has none of these properties, and so no size.
_reserved(resource, item, parameters) := {
	"instance_type": _literal_like(properties, "InstanceType", `^[a-z][a-z0-9-]*\.[a-z0-9-]+$`),
	"count": _template_count(properties),
	"region": _aws_region(object.union(resource, {"values": {"availability_zone": zone}})),
	"zone": zone,
	"zone_id": _literal_like(properties, "AvailabilityZoneId", `-az\d+$`),
	"tenancy": _literal_like(properties, "Tenancy", `^(default|dedicated)$`),
	"end": calendar.seconds_or(_literal_like(properties, "EndDate", `^\d{4}-`), calendar.never),
} if {
	properties := {name: _template_value(value, parameters) | some name, value in item.Properties}
	zone := _literal_like(properties, "AvailabilityZone", `^[a-z]{2,4}(-[a-z]+)+-\d`)
}

# YAML's !Ref is parsed as the bare name of the parameter.
_template_value(value, parameters) := parameters[value.Ref] if {
	is_object(value)
} else := object.get(parameters, [value], value)

# What other functions leave behind, such as the text of a !Sub, does not look like a value.
_literal_like(properties, name, pattern) := properties[name] if {
	regex.match(pattern, properties[name])
} else := null

_template_count(properties) := _number(properties.InstanceCount) if {
	type_name(properties.InstanceCount) in {"number", "string"}
} else := null
