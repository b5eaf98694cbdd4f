package capacity_gate.baseline_test

import data.capacity_gate.made_test as made

import data.capacity_gate.baseline

opened := made.sized(6, {"instance_match_criteria": "open"})

existing := made.keep("aws_ec2_capacity_reservation.a", opened)

settings(changes) := {"waivers": [yaml.unmarshal(line) | some line in lines]} if {
	lines := baseline.waivers with input as made.plan(changes, [made.four])
}

test_what_exists_passes_and_nothing_more if {
	waived := settings([existing])
	made.fired(made.plan([existing], [made.four]), waived) == set()
	made.check(
		[made.update("aws_ec2_capacity_reservation.a", opened, {"instance_count": 7})],
		waived,
	) == {"deny above_floor", "deny untargeted"}
}

test_what_is_new_is_not_waived if settings([made.create("capacity_reservation.a", opened)]).waivers == []

test_only_what_is_above_the_floor_is_waived if {
	pool := {"instance_types": ["p5.48xlarge"], "region": "us-east-1", "unit": "gpu", "floor": 20}
	addresses := ["capacity_reservation.a", "capacity_reservation.b"]
	held := [made.keep(address, made.reservation(2)) | some address in addresses]
	[line] := baseline.waivers with input as made.plan(held, []) with data.capacity as {"floors": [pool]}
	yaml.unmarshal(line).up_to == 2
}
