package capacity_gate.rules.unshareable_test

import data.capacity_gate.made_test as made

shared(address, values, external) := made.check(
	[
		made.keep(address, object.union(values, {"id": "cr-1"})),
		made.create(
			"capacity_share.a",
			{
				"reservation_arns": ["arn:aws:ec2:us-east-1:1:capacity-reservation/cr-1"],
				"allow_external_principals": external,
			},
		),
	],
	{},
)

denied := {"deny unshareable"}

test_what_aws_refuses if {
	shared("capacity_reservation.a", made.sized(1, {"tenancy": "dedicated"}), false) == denied
	shared("capacity_block.a", made.bought_block(1, 1, 8), true) == denied
	shared(
		"capacity_block.a",
		object.union(made.bought_block(1, 1, 8), {"ultraserver_type": "u-p6e-gb200x36"}),
		false,
	) == denied
	shared(
		"capacity_future_reservation.a",
		object.union(made.request(1, 60, 14), {"state": "assessing"}),
		false,
	) == denied
}

test_what_aws_allows if {
	shared("capacity_reservation.a", made.reservation(1), true) == set()
	shared("capacity_block.a", made.bought_block(1, 1, 8), false) == set()
	shared(
		"capacity_future_reservation.a",
		object.union(made.request(1, 60, 14), {"state": "scheduled"}),
		false,
	) == set()
}

test_slices_of_a_dedicated_reservation if {
	source := made.keep("capacity_reservation.a", made.sized(4, {"id": "cr-1", "tenancy": "dedicated"}))
	slices := {"a": {"instance_count": 1, "share_with": ["222222222222"]}}
	made.check([source, made.create("capacity_topology.a", {"source_id": "cr-1", "slices": slices})], {}) == denied
}
