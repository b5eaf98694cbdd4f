package capacity_gate.rules.above_non_cancellable_test

import data.capacity_gate.made_test as made
import data.capacity_gate.priced_test as priced

found(changes, limit) := priced.found("above_non_cancellable", changes, {"max_non_cancellable": limit})

test_a_block_is_held_to_the_limit_by_its_cap if {
	found([priced.block(3000)], "3000") == []
	[finding] := found([priced.block(3001)], "3000")
	contains(finding.message, "from $0 to at most $3,001, which is $1 over")
	contains(finding.fix, "set max_upfront_fee = 3000 on capacity_block.a")
	contains(found([priced.block(3001)], 0)[0].fix, "remove capacity_block.a")
}

test_an_extension_is_cut_by_its_own_cap if {
	contains(found([priced.extended(900)], 2500)[0].fix, "set max_extension_fee = 500")
	contains(found([priced.extended(900)], 1000)[0].fix, "undo the change to capacity_block.a")
}

test_what_is_bound_already_denies_nothing if {
	held := made.keep("capacity_block.a", priced.paid)
	found([held, made.create("capacity_reservation.a", made.reservation(2))], 1) == []
}

test_a_request_and_a_savings_plan_are_cut_by_their_size if {
	request := made.create("capacity_future_reservation.a", made.request(4, 60, 14))
	contains(found([request], 700)[0].fix, "set instance_count = 2")
	contains(found([priced.savings_plan("2")], 13140)[0].fix, "set commitment = 0.5")
}

test_a_sensitive_cap_is_judged_and_withheld if {
	[finding] := found([priced.sensitive(priced.block(7373), "max_upfront_fee")], 10)
	not regex.match(`\d`, json.marshal(finding))
}

test_the_printed_waiver_allows_this_cap_and_no_more if {
	[line] := found([priced.block(3000)], 100)[0].waivers
	settings := {"max_non_cancellable": 100, "waivers": [yaml.unmarshal(line)]}
	priced.found("above_non_cancellable", [priced.block(3000)], settings) == []
	priced.found("above_non_cancellable", [priced.block(3001)], settings) != []
}
