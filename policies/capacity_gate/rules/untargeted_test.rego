package capacity_gate.rules.untargeted_test

import data.capacity_gate.made_test as made

open := made.sized(1, {"instance_match_criteria": "open"})

test_open_and_unknown_are_denied if {
	every values in [open, object.remove(open, ["instance_match_criteria"])] {
		made.check([made.create("capacity_reservation.a", values)], {}) == {"deny untargeted"}
	}
}

test_an_existing_aws_reservation_is_moved_and_never_edited if {
	found := made.finding("untargeted", made.plan([made.keep("aws_ec2_capacity_reservation.a", open)], [made.four]), {})
	contains(found.remedy, "`moved` block")
}

test_forgetting_is_no_way_out if {
	made.check([made.change("capacity_reservation.a", ["forget"], open, null)], {}) == {"deny untargeted"}
}

test_a_waiver_allows_open if {
	settings := {"waivers": [made.waiver("untargeted", `capacity_reservation.a["x.y"]`, {})]}
	made.check([made.create(`capacity_reservation.a["x.y"]`, open)], settings) == set()
	made.check([made.create(`capacity_reservation.a["x-y"]`, open)], settings) == {"deny untargeted"}
}
