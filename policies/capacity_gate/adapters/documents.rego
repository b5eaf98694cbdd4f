# CloudFormation stacks and Cloud Control resources, which can hold a reservation that the plan does not size.
package capacity_gate.adapters

_stacks := {
	"aws_cloudformation_stack", "aws_cloudformation_stack_set",
	"awscc_cloudformation_stack", "awscc_cloudformation_stack_set",
}

_documents := _stacks | {"aws_cloudcontrolapi_resource"}

declared[type] := {"sensitive": {"region"}, "traits": {"kind": "document", "releasable": false}} if {
	some type in _documents
}

advice[type] := {
	"template_reserves": _cannot_size("its template holds a capacity reservation"),
	"template_hidden": _cannot_size("its template is not in the plan, so it may hold a capacity reservation"),
	"type_reserves": _cannot_size("it is a capacity reservation in a Cloud Control document"),
	"type_unknown": _cannot_size("its type is not known until apply, so it may be a capacity reservation"),
} if {
	some type in _documents
}

_cannot_size(reason) := {
	"message": sprintf("It cannot be sized: %s.", [reason]),
	"remedy": "Declare reservations as Terraform resources. If it holds none, its waiver has count: 0.",
}

commitment(resource) := _document(resource, {"template_body", "template_url", "parameters"}, reason) if {
	resource.type in _stacks
	reason := _why_stack_may_reserve(resource)
}

commitment(resource) := _document(resource, {"type_name", "desired_state"}, reason) if {
	resource.type == "aws_cloudcontrolapi_resource"
	reason := _why_resource_may_reserve(resource)
}

# A document that reserves nothing is no commitment.
_document(_, _, null) := {"ended": true}

_document(resource, attributes, reason) := {
	"region": _aws_region(resource),
	"unsized_reason": reason,
	"reservations": _reservations_in(resource),
	"content": crypto.sha256(json.marshal(object.filter(resource.values, attributes))),
} if {
	reason != null
}

_why_stack_may_reserve(resource) := "template_reserves" if {
	some template in _spellings(resource.values.template_body)
	regex.match(`Type["']?\s*:\s*["']?AWS::EC2::CapacityReservation(Fleet)?\b`, template)
} else := "template_hidden" if {
	_template_hidden(resource)
} else := null

_template_hidden(resource) if _value(resource, "template_body") == null

# With a new URL, the plan still shows the old template.
_template_hidden(resource) if {
	_value(resource, "template_url") != null
	resource.values.template_url != object.get(resource.prior, "template_url", null)
}

# Parsing undoes escapes and folded lines.
_spellings(template) := [template, json.marshal(yaml.unmarshal(template))] if {
	yaml.is_valid(template)
} else := [template]

_why_resource_may_reserve(resource) := "type_reserves" if {
	regex.match(`AWS::EC2::CapacityReservation(Fleet)?\b`, resource.values.type_name)
} else := "type_unknown" if {
	_value(resource, "type_name") == null
} else := null
