package capacity_gate.adapters

_stacks := {
	"aws_cloudformation_stack", "aws_cloudformation_stack_set",
	"awscc_cloudformation_stack", "awscc_cloudformation_stack_set",
}

types contains type if some type in _stacks

types contains "aws_cloudcontrolapi_resource"

_reservation_type := `AWS::EC2::CapacityReservation(Fleet)?\b`

commitment(resource) := _document(resource, ["template_body", "template_url", "parameters"], _stack_doubt(resource)) if {
	resource.type in _stacks
}

commitment(resource) := _document(resource, ["type_name", "desired_state"], _control_doubt(resource)) if {
	resource.type == "aws_cloudcontrolapi_resource"
}

_document(_, _, null) := {"ended": true}

_document(resource, keys, doubt) := {
	"kind": "document",
	"region": _aws_region(resource),
	"releasable": false,
	"details": {"doubt": doubt, "content": crypto.sha256(json.marshal(object.filter(resource.values, keys)))},
} if {
	doubt != null
}

_stack_doubt(resource) := "its template holds a capacity reservation" if {
	some text in _spellings(resource.values.template_body)
	regex.match(concat("", [`Type["']?\s*:\s*["']?`, _reservation_type]), text)
} else := "its template is not in the plan, so it may hold a capacity reservation" if {
	_template_hidden(resource)
} else := null

_template_hidden(resource) if _value(resource, "template_body") == null

# With a new URL, the plan still shows the old template.
_template_hidden(resource) if {
	_value(resource, "template_url") != null
	resource.values.template_url != object.get(resource.prior, "template_url", null)
}

# Parsing undoes escapes and folded lines.
_spellings(text) := [text, json.marshal(yaml.unmarshal(text))] if {
	yaml.is_valid(text)
} else := [text]

_control_doubt(resource) := "it is a capacity reservation in a Cloud Control document" if {
	regex.match(_reservation_type, resource.values.type_name)
} else := "its type is not known until apply, so it may be a capacity reservation" if {
	_value(resource, "type_name") == null
} else := null
