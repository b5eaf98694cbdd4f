package capacity_gate.rules.unpriced_test

import data.capacity_gate.made_test as made
import data.capacity_gate.priced_test as priced

monthly(changes) := priced.found("unpriced", changes, {"max_monthly_cost": 1000000})

bound(changes) := priced.found("unpriced", changes, {"max_non_cancellable": 1000000})

p4 := made.sized(2, {"instance_type": "p4d.24xlarge", "end_date": made.in_days(30)})

new := made.create("capacity_reservation.a", p4)

test_with_no_limit_no_price_is_needed if priced.found("unpriced", [new], {}) == []

test_an_addition_is_denied_by_name if {
	[finding] := monthly([new])
	[finding.severity, finding.address] == ["deny", "capacity_reservation.a"]
	contains(finding.fix, `instance_type = "p4d.24xlarge", region = "us-east-1".`)
}

test_whatever_may_bill_more_is_an_addition if {
	every edit in [
		{"instance_count": 3}, {"end_date": made.in_days(31)},
		{"instance_type": "p4de.24xlarge"}, {"tenancy": "dedicated"},
	] {
		monthly([made.update("capacity_reservation.a", p4, edit)]) != []
	}
	monthly([made.update("capacity_reservation.a", p4, {"instance_count": 1})]) == []
}

test_each_limit_asks_only_for_its_own_prices if {
	bound([new]) == []
	monthly([priced.block(null)]) == []
	bound([priced.block(null)])[0].fix == "Set max_upfront_fee to a number that is known when planning."
	contains(bound([priced.extended(null)])[0].fix, "max_extension_fee")
}

test_a_term_needs_a_rate_and_dates if {
	request := object.union(made.request(2, 60, 14), {"instance_type": "g5.48xlarge"})
	contains(bound([made.create("capacity_future_reservation.a", request)])[0].fix, "capacity_price")
	contains(bound([made.create("capacity_future_reservation.a", made.request(2, 60, null))])[0].fix, "dates")
}

test_another_cloud_needs_a_quote if {
	azure := {"sku": [{"name": "Standard_NC6", "capacity": 1}]}
	shape := made.waiver("unsized", "azurerm_capacity_reservation.a", {"region": "eastus"})
	settings := {"max_monthly_cost": 1, "waivers": [shape]}
	[finding] := priced.found("unpriced", [made.create("azurerm_capacity_reservation.a", azure)], settings)
	startswith(finding.fix, "A reviewer adds")
}

test_what_is_held_already_warns_when_the_total_rises if {
	held := made.keep("capacity_reservation.a", p4)
	monthly([held]) == []
	monthly([held, made.create("capacity_reservation.b", made.reservation(1))])[0].severity == "warn"
	imported := made.keep("capacity_block.old", object.union(priced.paid, {"upfront_fee": null}))
	bound([imported, priced.block(10)])[0].severity == "warn"
}

test_a_limit_that_rests_on_the_authors_rate_warns if {
	measured := made.measured("a", {"history": "h1:a"})
	typed := made.read("capacity_break_even.a", {"history": "h1:a", "discount": 0.3, "on_demand_rate": 0.07})
	document := made.plan([made.create("capacity_reservation.a", made.reservation(2))], [measured, typed])
	made.outcomes(document, {"max_monthly_cost": 1000}) == {"warn unpriced"}
	made.outcomes(document, {}) == set()
}
