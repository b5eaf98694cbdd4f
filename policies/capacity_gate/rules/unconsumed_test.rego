package capacity_gate.rules.unconsumed_test

import data.capacity_gate.made_test as made

new := object.union(made.create("capacity_reservation.a", made.reservation(1)), {"name": "a"})

configured(change, module) := object.union(made.plan([change], [made.four]), {"configuration": {"root_module": module}})

use := {"references": ["capacity_reservation.a.id", "capacity_reservation.a"]}

test_an_output_alone_is_no_use if {
	made.finding("unconsumed", configured(new, {"outputs": {"id": {"expression": use}}}), {}).severity == "warn"
}

test_a_launch_template_is if {
	template := {
		"type": "aws_launch_template",
		"expressions": {"capacity_reservation_specification": [{"target": [{"id": use}]}]},
	}
	made.report(configured(new, {"resources": [template]}), {}).findings == set()
}

test_so_may_be_a_modules_output if {
	inner := object.union(new, {"module_address": `module.m["a.b"]`})
	made.report(
		configured(inner, {"module_calls": {"m": {"module": {"outputs": {"id": {"expression": use}}}}}}),
		{},
	).findings == set()
}
