package capacity_gate.adapters.awscc_test

import data.capacity_gate.made_test as made

test_criteria_that_are_left_out_are_open if {
	values := object.remove(made.reservation(5), ["region", "instance_match_criteria"])
	made.check([made.create("awscc_ec2_capacity_reservation.a", values)], {}) == {"deny above_floor", "deny untargeted"}
}

fleet(target, types) := made.create("awscc_ec2_capacity_reservation_fleet.a", {
	"total_target_capacity": target,
	"instance_type_specifications": [{"instance_type": type, "weight": 8, "availability_zone": "us-east-1a"} |
		some type in types
	],
})

test_a_fleet_is_sized_by_weight if {
	made.check([fleet(32, ["p5.48xlarge"])], {}) == {"deny untargeted"}
	made.check([fleet(33, ["p5.48xlarge"])], {}) == {"deny above_floor", "deny untargeted"}
	made.check([fleet(8, ["p5.48xlarge", "p4d.24xlarge"])], {}) == {"deny unsized", "deny untargeted"}
}
