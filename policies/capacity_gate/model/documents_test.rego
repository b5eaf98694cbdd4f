package capacity_gate.documents_test

import data.capacity_gate.made_test as made

template(properties) := json.marshal({
	"Parameters": {"Size": {"Default": 1}},
	"Resources": {"R": {"Type": "AWS::EC2::CapacityReservation", "Properties": properties}},
})

three := {"InstanceType": "p5.48xlarge", "InstanceCount": 3, "AvailabilityZone": "us-east-1a"}

stack(properties) := made.keep(
	"aws_cloudformation_stack.a",
	{"region": "us-east-1", "template_body": template(properties), "parameters": {"Size": "3"}},
)

beside(held, size) := made.check([held, made.create("capacity_reservation.a", made.reservation(size))], {})

test_what_a_document_shows_is_counted if {
	every held in [
		stack(three),
		stack(object.union(three, {"InstanceCount": {"Ref": "Size"}})),
		made.keep("aws_cloudcontrolapi_resource.a", {
			"type_name": "AWS::EC2::CapacityReservation",
			"desired_state": json.marshal(three),
		}),
	] {
		beside(held, 1) == set()
		beside(held, 2) == {"deny above_floor"}
	}
}

test_a_stack_that_is_deleted_or_has_ended_is_not if {
	beside(made.delete("aws_cloudformation_stack.a", stack(three).change.before), 4) == set()
	beside(stack(object.union(three, {"EndDate": made.in_days(-1)})), 4) == set()
}

test_what_it_does_not_show_denies_additions_that_it_may_sit_beside if {
	computed := object.union(three, {"InstanceCount": {"Fn::FindInMap": ["Sizes", "prod", "gpu"]}})
	beside(stack(computed), 1) == {"deny unsized"}
	beside(stack(object.union(computed, {"InstanceType": "m5.large"})), 1) == set()
	made.check([stack(computed)], {}) == set()
}

test_a_sensitive_parameter_is_not_read if {
	held := stack(object.union(three, {"InstanceCount": {"Ref": "Size"}}))
	marked := object.union(held, {"change": {"after_sensitive": {"parameters": {"Size": true}}}})
	beside(marked, 1) == {"deny unsized"}
}

test_a_template_that_is_not_in_the_state_only_warns if {
	beside(made.keep("aws_cloudformation_stack_set.a", {"template_url": "s3://bucket/key"}), 1) == {"warn unsized"}
}

test_a_held_type_with_no_adapter_denies_only_if_it_is_of_ec2 if {
	beside(made.keep("capacity_from_a_later_release.a", {}), 1) == {"deny unsized"}
	beside(made.keep("aws_rds_reserved_instance.a", {}), 1) == set()
}
