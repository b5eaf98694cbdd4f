package capacity_gate.prices_test

import data.capacity_gate.made_test as made
import data.capacity_gate.priced_test as priced

cost_of(values, stored, settings) := made.report(document, settings).pools[0].monthly_cost if {
	document := made.plan([made.update("capacity_reservation.a", made.sized(1, values), {"instance_count": 2})], stored)
}

cost(stored, settings) := cost_of({}, stored, settings)

with_history := made.measured("h100", {"history": "h1:a"})

break_even := made.read(
	"capacity_break_even.a",
	{"discount": 0.25, "on_demand_rate": 4, "committed_rate": 3, "history": "h1:a"},
)

test_without_a_price_there_is_no_cost if cost([made.four], {}) == null

test_the_public_price_wins_over_a_break_even if {
	want := {"before": 7300, "after": 14600, "basis": "the public on-demand price"}
	cost([with_history, priced.price, break_even], {}) == want
}

test_a_break_even_gives_its_on_demand_rate_in_the_floors_unit if {
	cost([with_history, break_even], {}).after == ((2 * 8) * 4) * 730
}

test_only_a_sensitive_on_demand_rate_is_unusable if {
	cost([with_history, object.union(break_even, {"sensitive_values": {"on_demand_rate": true}})], {}) == null
	cost([with_history, object.union(break_even, {"sensitive_values": {"committed_rate": true}})], {}) != null
}

test_the_reviewers_quote_wins_and_most_so_for_its_region if {
	anywhere := {"instance_type": "p5.48xlarge", "hourly_rate": 5}
	cost([made.four, priced.price], {"quotes": [anywhere]}).after == 7300
	here := {"instance_type": "p5.48xlarge", "region": "us-east-1", "hourly_rate": 2}
	cost([made.four, priced.price], {"quotes": [anywhere, here]}).after == 2920
}

test_a_price_is_for_one_platform_and_tenancy if {
	cost_of({"tenancy": "dedicated"}, [made.four, priced.price], {}) == null
	cost_of({"instance_platform": "SUSE Linux"}, [made.four, priced.price], {}) == null
	suse := object.union(priced.price, {"values": {"operating_system": "SUSE"}})
	cost_of({"instance_platform": "SUSE Linux"}, [made.four, suse], {}).after == 14600
}
