package capacity_gate.rules.unsized_test

import data.capacity_gate.made_test as made

denied := {"deny unsized"}

test_an_unknown_type_count_or_region if {
	every keys in [["instance_type"], ["instance_count"], ["region"]] {
		made.check([made.create("capacity_reservation.a", object.remove(made.reservation(1), keys))], {}) == denied
	}
}

test_a_commitment_with_no_adapter if {
	made.check([made.create("aws_rds_reserved_instance.a", {})], {}) == denied
	made.check([made.create("capacity_from_a_later_release.a", {})], {}) == denied
	made.check(
		[made.keep("aws_rds_reserved_instance.a", {}), made.create("aws_ec2_subnet_cidr_reservation.a", {})],
		{},
	) == set()
}

test_documents if {
	every values in [
		{"template_body": "Resources:\n  R:\n    Type: AWS::EC2::CapacityReservation\n    Properties: !Ref x"},
		{"template_body": `{"Resources": {"R": {"Type": "AWS::EC2::Capacit\u0079ReservationFleet"}}}`},
		{"template_url": "s3://bucket/key"},
	] {
		made.check([made.create("aws_cloudformation_stack.a", values)], {}) == denied
	}
	made.check(
		[made.create("aws_cloudcontrolapi_resource.a", {"type_name": "AWS::EC2::CapacityReservation"})],
		{},
	) == denied
	made.check([made.create("aws_cloudcontrolapi_resource.a", {})], {}) == denied
	made.check(
		[made.create("aws_cloudformation_stack.a", {"template_body": "Type: AWS::EC2::CapacityReservationPool"})],
		{},
	) == set()
}

test_a_declared_shape_is_held_to_the_floor if {
	block := [made.create("aws_ec2_capacity_block_reservation.a", {"region": "us-east-1"})]
	every size, want in {4: set(), 5: {"deny above_floor"}} {
		shape := {"instance_type": "p5.48xlarge", "count": size}
		made.check(block, {"waivers": [made.waiver("unsized", "aws_ec2_capacity_block_reservation.a", shape)]}) == want
	}
	made.check(block, {"waivers": [made.waiver("unsized", "aws_ec2_capacity_block_reservation.a", {})]}) == denied
}

test_a_stack_can_be_declared_empty if {
	stack := [made.create("aws_cloudformation_stack.a", {"template_url": "s3://bucket/key"})]
	made.check(stack, {"waivers": [made.waiver("unsized", "aws_cloudformation_stack.a", {"count": 0})]}) == set()
}

test_a_scheduled_aws_block_has_no_count if {
	block := made.keep("aws_ec2_capacity_block_reservation.a", made.bought_block(0, 1, 8))
	made.check([block], {}) == {"warn unsized"}
	made.check([block, made.create("capacity_reservation.a", made.reservation(1))], {}) == denied
}
