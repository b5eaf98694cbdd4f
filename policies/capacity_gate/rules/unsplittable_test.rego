package capacity_gate.rules.unsplittable_test

import data.capacity_gate.made_test as made

over(type, address, values) := made.check(
	[made.keep(address, object.union(values, {"id": "cr-1"})), made.create(type, {"source_id": "cr-1", "slices": {}})],
	{},
)

test_each_kind_of_source if {
	every address, values in {
		"capacity_block.a": made.bought_block(4, 1, 8),
		"capacity_future_reservation.a": made.request(4, -1, 14),
		"aws_ec2_capacity_reservation.a": made.reservation(4),
	} {
		over("capacity_topology.a", address, values) == {"deny unsplittable"}
	}
	over("capacity_topology.a", "capacity_future_reservation.a", made.request(4, -15, 14)) == set()
	over("capacity_loan.a", "aws_ec2_capacity_reservation.a", made.reservation(4)) == {"deny unsplittable"}
}
