# hashicorp/aws: Bedrock's provisioned throughput.
package capacity_gate.adapters

import data.capacity_gate.names

declared["aws_bedrock_provisioned_model_throughput"] := {
	"sensitive": {"model_arn", "model_units", "region"},
	"traits": {
		"kind": "throughput",
		"count_attribute": "model_units",
		"sold_terms": [
			{"days": 0, "choice": "no commitment_duration"},
			{"days": _bedrock_days.OneMonth, "choice": `commitment_duration = "OneMonth"`},
			{"days": _bedrock_days.SixMonths, "choice": `commitment_duration = "SixMonths"`},
		],
		"yields_to_waiver": true,
	},
}

# The state has no start, so a term is taken to run from the plan.
commitment(resource) := {
	"id": _value(resource, "provisioned_model_arn"),
	"instance_type": _bedrock_model(resource),
	"region": _first([_value(resource, "region"), _bedrock_region(resource)]),
	"count": _value(resource, "model_units"),
	"count_is_fixed": _is_bought(resource),
	"bound_until": _days_ahead(days),
	"term_days": days,
} if {
	resource.type == "aws_bedrock_provisioned_model_throughput"
	days := _bedrock_term(resource)
}

_bedrock_days := {"OneMonth": 31, "SixMonths": 184}

# A term that is not known is the longest.
_bedrock_term(resource) := 0 if {
	resource.values.commitment_duration == null
} else := object.get(_bedrock_days, _value(resource, "commitment_duration"), _bedrock_days.SixMonths)

default _bedrock_model(_) := null

_bedrock_model(resource) := names.join("bedrock:", lower(regex.replace(resource.values.model_arn, `^arn:[^/]*/`, "")))

_bedrock_region(resource) := _region_in_arn(resource.values.model_arn) if {
	startswith(resource.values.model_arn, "arn:")
} else := _aws_region(resource)
