package capacity_gate.adapters.fill_test

import data.capacity_gate.fill_cases_test as fill
import data.capacity_gate.made_test as made

four := [fill.floor_of(fill.large, 4)]

test_a_fill_is_held_to_its_floor if {
	fill.under([fill.new(4, {})], four) == set()
	fill.under([fill.new(5, {})], four) == {"deny above_floor"}
	fill.under([fill.new(4, {"instance_match_criteria": "open"})], four) == {"deny untargeted"}
}

test_a_top_up_adds_nothing if {
	fill.under([fill.updated(fill.eleven(16, {}), {})], four) == {"warn over_committed"}
	fill.under([fill.updated(fill.eleven(16, {}), {"instance_count": 17})], four) == {"deny above_floor"}
}

test_a_surplus_counts_until_it_is_given_back if {
	fill.totals([made.keep(fill.address, fill.eleven(4, {}))], four) == {"p5.48xlarge us-east-1": [11, 11]}
	fill.totals([fill.updated(fill.eleven(4, {}), {})], four) == {"p5.48xlarge us-east-1": [11, 4]}
}

test_an_ended_fill_counts_only_when_it_is_replaced if {
	ended := made.filled(16, [], {"state": "ended"})
	fill.under([made.keep(fill.address, ended)], four) == set()
	fill.under([made.keep(fill.address, fill.eleven(16, {"end_date": made.in_days(-1)}))], four) == set()
	fill.under([fill.replaced(ended, made.fill(16, {}))], four) == {"deny above_floor"}
}

test_what_it_holds_outside_its_lists_counts if {
	imported := fill.eleven(11, object.union(fill.types([fill.small]), fill.zones(["us-east-1a"])))
	totals := fill.totals([made.keep(fill.address, imported)], [fill.zonal("use1-az2", 20)])
	totals["p5.48xlarge us-east-1 use1-az2"] == [11, 11]
}

unknown(attribute) := made.unknown(
	made.create(fill.address, object.remove(made.fill(4, {}), {attribute})),
	{attribute: true},
)

test_unknown_types_and_counts_are_unsized if {
	fill.under([unknown("instance_types")], four) == {"deny unsized"}
	fill.under([unknown("instance_count")], four) == {"deny unsized"}
	fill.under([fill.new(4, fill.types([fill.large, null]))], four) == {"deny unsized"}
}

test_an_unknown_zone_may_be_any if {
	fill.under([unknown("availability_zones")], four) == set()
	fill.under([unknown("availability_zones")], array.concat(four, [fill.zonal("us-east-1c", 3)])) == {"deny above_floor"}
	fill.under([fill.new(4, fill.zones(["us-east-1a", null]))], [fill.zonal("us-east-1a", 4)]) == {"deny no_floor"}
}

declared(change, keys) := fill.outcomes([change], {
	"floors": four,
	"waivers": [made.waiver("unsized", fill.address, keys)],
})

test_a_waiver_declares_what_is_unknown_and_hides_nothing if {
	declared(unknown("instance_types"), {"instance_type": fill.large}) == set()
	declared(unknown("instance_types"), fill.types([fill.large, fill.small])) == {"deny no_floor"}
	declared(unknown("instance_count"), {"count": 5}) == {"deny above_floor"}

	partly := fill.new(4, fill.types([fill.small, null]))
	declared(partly, {"instance_type": fill.large}) == {"deny unsized"}
	declared(partly, fill.types([fill.large, fill.small])) == {"deny no_floor"}
	contains(fill.finding("unsized", [partly], {}).waivers[0], `instance_types: ["p5.4xlarge","(type)"]`)
}

test_a_waiver_that_declares_too_little_is_not_blamed_for_its_types if {
	change := fill.new(null, fill.types([null]))
	settings := {"waivers": [made.waiver("unsized", fill.address, fill.types([fill.large]))]}
	not contains(fill.finding("unused_waiver", [change], settings).message, "outside its")
}

test_a_sensitive_list_is_withheld if {
	change := object.union(fill.new(5, {}), {"change": {"after_sensitive": {"instance_types": [true]}}})
	result := fill.report([change], {"floors": four})
	result.verdict == "deny"
	not contains(json.marshal(result), fill.large)
}
