package capacity_gate.adapters

import data.capacity_gate.calendar

types contains "acme_gpu_lease"

commitment(resource) := {
	"instance_type": _value(resource, "machine"),
	"count": _number(_value(resource, "size")),
	"count_attribute": "size",
	"region": _aws_region(resource),
	"end": _time(resource, "until", calendar.never),
	"details": {"tenancy": "dedicated"},
} if {
	resource.type == "acme_gpu_lease"
}
