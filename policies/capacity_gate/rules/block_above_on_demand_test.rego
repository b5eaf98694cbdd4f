package capacity_gate.rules.block_above_on_demand_test

import data.capacity_gate.made_test as made
import data.capacity_gate.priced_test as priced

found(change) := priced.found("block_above_on_demand", [change], {})

test_a_cap_above_the_on_demand_cost_warns if {
	found(priced.block(3360)) == []
	[finding] := found(priced.block(3361))
	finding.severity == "warn"
	finding.message == "Its max_upfront_fee is $3,361, and 2 instances for 7 days cost $3,360 on demand."
}

test_an_extension_goes_by_its_own_cap_and_days if {
	found(priced.extended(3360)) == []
	contains(found(priced.extended(3361))[0].fix, "max_extension_fee = 3360")
}

test_a_bought_block_or_one_with_no_price_is_no_matter if {
	found(made.keep("capacity_block.a", priced.paid)) == []
	not "block_above_on_demand" in made.fired(made.plan([priced.block(900000)], []), {})
}
