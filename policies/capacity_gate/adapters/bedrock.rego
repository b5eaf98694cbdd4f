package capacity_gate.adapters

types contains "aws_bedrock_provisioned_model_throughput"

_bedrock_days := {"OneMonth": 31, "SixMonths": 184}

# The state has no start, so a term is taken to run from the plan.
commitment(resource) := {
	"kind": "throughput",
	"id": _value(resource, "provisioned_model_arn"),
	"instance_type": _bedrock_model(resource),
	"region": _first([_value(resource, "region"), _bedrock_region(resource)]),
	"count": _value(resource, "model_units"),
	"count_attribute": "model_units",
	"bound_until": _days_ahead(days),
	"term_days": days,
} if {
	resource.type == "aws_bedrock_provisioned_model_throughput"
	days := _bedrock_term(resource)
}

_bedrock_term(resource) := 0 if {
	resource.values.commitment_duration == null
} else := object.get(_bedrock_days, _value(resource, "commitment_duration"), _bedrock_days.SixMonths)

default _bedrock_model(_) := null

_bedrock_model(resource) := concat("", ["bedrock:", lower(regex.replace(resource.values.model_arn, `^arn:[^/]*/`, ""))])

_bedrock_region(resource) := split(resource.values.model_arn, ":")[3] if {
	startswith(resource.values.model_arn, "arn:")
} else := _aws_region(resource)
