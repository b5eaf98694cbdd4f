package capacity_gate.waiver_scope_test

import data.capacity_gate.made_test as made

eight := made.plan([made.create("capacity_reservation.a", made.reservation(8))], [])

waived(document, rule, address, keys) if {
	not rule in made.fired(document, {"waivers": [made.waiver(rule, address, keys)]})
}

test_each_key_narrows_any_waiver if {
	waived(eight, "no_floor", "capacity_reservation.a", {"count": 8, "up_to": 8, "region": "us-east-1"})
	every keys in [{"count": 2}, {"up_to": 7}, {"instance_type": "p5.4xlarge"}, {"term_months": 12}] {
		not waived(eight, "no_floor", "capacity_reservation.a", keys)
	}
}

test_leaving_some_out_makes_no_room if {
	small := made.create("capacity_reservation.b", made.sized(1, {"instance_type": "g6.xlarge"}))
	both := made.plan([made.create("capacity_reservation.a", made.reservation(8)), small], [])
	settings := {"waivers": [made.waiver("no_floor", "*", {"up_to": 8, "instance_type": "p5.48xlarge"})]}
	count([found | some found in made.report(both, settings).findings; found.rule == "no_floor"]) == 2
}

test_a_count_that_is_not_known_is_within_no_bound if {
	open := object.union(object.remove(made.reservation(1), ["instance_count"]), {"instance_match_criteria": "open"})
	document := made.plan([made.create("capacity_reservation.a", open)], [])
	waived(document, "untargeted", "capacity_reservation.a", {})
	not waived(document, "untargeted", "capacity_reservation.a", {"up_to": 100})
}

test_a_floors_waiver_is_held_to_its_pool if {
	over := made.plan([made.keep("capacity_reservation.a", made.reservation(6))], [made.four])
	waived(over, "over_committed", "data.capacity_floor.h100", {"up_to": 2, "region": "us-east-1"})
	not waived(over, "over_committed", "data.capacity_floor.h100", {"up_to": 1})
	not waived(over, "over_committed", "data.capacity_floor.h100", {"region": "us-west-2"})
}

test_a_key_with_nothing_to_hold_waives_nothing if {
	document := made.plan([made.create("capacity_topology.t", {"source_id": "cr-1", "slices": {}})], [])
	waived(document, "slices_exceed_source", "capacity_topology.t", {})
	not waived(document, "slices_exceed_source", "capacity_topology.t", {"region": "us-east-1"})
}

test_an_unsized_waiver_must_agree_with_the_plan if {
	uncounted := made.create("capacity_reservation.a", object.remove(made.reservation(1), ["instance_count"]))
	document := made.plan([uncounted], [made.four])
	waived(document, "unsized", "capacity_reservation.a", {"count": 2, "instance_type": "p5.48xlarge"})
	every keys in [{"instance_type": "g6.xlarge"}, {"up_to": 1}, {"held_until": "2027-01-01"}] {
		not waived(document, "unsized", "capacity_reservation.a", object.union({"count": 2}, keys))
	}
}

test_the_suggested_unsized_waiver_takes_a_count_of_0 if {
	document := made.plan([made.create("aws_cloudformation_stack.a", {"template_url": "s3://bucket/key"})], [])
	suggestion := made.approved(made.finding("unsized", document, {}).waivers[0])
	made.outcomes(document, {"waivers": [suggestion]}) == {"deny unreadable_plan"}
	made.outcomes(document, {"waivers": [object.union(suggestion, {"count": 0})]}) == set()
}
