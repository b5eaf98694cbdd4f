package capacity_gate.rules.below_requirement_test

import data.capacity_gate.made_test as made

requiring(fields) := {"requirements": [object.union(
	{"instance_types": ["p5.48xlarge"], "region": "us-east-1", "capacity_guarantee": true, "min_count": 8},
	fields,
)]}

eight := requiring({})

held(name, values) := made.keep(
	concat(".", ["capacity_reservation", name]),
	made.sized(4, object.union({"id": name, "state": "active"}, values)),
)

outcomes(changes, settings) := made.outcomes(made.plan(changes, []), settings)

message(changes, settings) := made.finding("below_requirement", made.plan(changes, []), settings).message

warned := {"warn below_requirement"}

test_a_reservation_that_was_cancelled_outside if {
	outcomes([held("a", {}), held("b", {})], eight) == set()

	changes := [held("a", {}), held("b", {"state": "cancelled"})]
	outcomes(changes, eight) == warned
	contains(message(changes, eight), "8 instances of p5.48xlarge us-east-1, and after this plan 4 can be used")
	contains(message(changes, eight), "Ended: capacity_reservation.b.")
}

test_the_only_reservation_has_expired if {
	outcomes([held("a", {"state": "expired"})], eight) == warned
}

test_slots_that_are_gone_do_not_count if {
	contains(message([held("a", {"instance_count": 8, "held_count": 4})], eight), "less than was asked for")
}

test_a_plan_that_gives_it_all_back if {
	gone := made.delete("capacity_reservation.a", made.sized(8, {"id": "a"}))
	outcomes([gone], eight) == warned | {"warn releases_capacity"}
}

test_what_is_not_delivered_does_not_count if {
	every state, want in {"active": set(), "delayed": warned, "cancelling": warned} {
		request := made.sized(8, {"id": "a", "state": state, "start_date": made.in_days(-1), "commitment_days": 30})
		outcomes([made.keep("capacity_future_reservation.a", request)], eight) == want
	}
}

test_other_states_count if {
	elsewhere := {"held_elsewhere": [{"instance_type": "p5.48xlarge", "region": "us-east-1", "count": 4}]}
	outcomes([held("a", {})], object.union(eight, elsewhere)) == set()
}

test_a_plan_with_no_part_in_the_pool_is_left_alone if {
	outcomes([], eight) == set()
	outcomes([held("a", {"instance_type": "m5.large", "state": "cancelled"})], eight) == set()
}

test_hosts_count_as_the_instances_that_they_hold if {
	host := made.keep("aws_ec2_host.a", {"instance_family": "m5", "region": "us-east-1"})
	every least, want in {48: set(), 49: warned} {
		outcomes([host], requiring({"instance_types": ["m5.large"], "single_tenant": true, "min_count": least})) == want
	}
}

test_an_end_that_the_plan_brings_forward if {
	all_of_it := made.sized(8, {"id": "a", "state": "active"})
	ending := made.update("capacity_reservation.a", all_of_it, {"end_date": "2026-06-06T00:00:00Z"})
	contains(message([ending], eight), "0 can be used from 2026-06-06")
	outcomes([held("a", {"instance_count": 8, "end_date": made.in_days(5)})], eight) == set()
}
