package capacity_gate.adapters.fill_doubt_test

import data.capacity_gate.fill_cases_test as fill
import data.capacity_gate.made_test as made

# It holds 5 and 6.
short := fill.eleven(16, {})

full := fill.eleven(11, {})

hiding(before, values, names) := json.remove(
	made.unknown(fill.updated(before, values), {name: true | some name in names}),
	[["change", "after", name] | some name in names],
)

requiring(size) := object.union(fill.wide, {"requirements": [{
	"instance_types": [fill.large], "region": "us-east-1",
	"min_count": size, "capacity_guarantee": true,
}]})

# The instances that may go, and those that a requirement can count on.
worst(change) := [sum(lost), to_number(usable)] if {
	messages := concat(" ", [found.message | some found in fill.report([change], requiring(99)).findings])
	lost := [to_number(n) | some [_, n] in regex.find_all_string_submatch_n(`may give back up to (\d+)`, messages, -1)]
	[[_, usable]] := regex.find_all_string_submatch_n(`(\d+) can be used`, messages, -1)
}

test_an_unknown_min_count_may_be_the_target if {
	worst(hiding(short, {}, {"min_count"})) == [11, 0]
	worst(hiding(full, {}, {"min_count"})) == [0, 11]
}

test_unknown_places_go_only_with_allow_replace if {
	worst(hiding(full, {}, {"availability_zones", "single_zone"})) == [0, 11]
	worst(hiding(full, {}, {"allow_replace"})) == [0, 11]
	worst(hiding(full, {"allow_replace": true}, {"availability_zones"})) == [11, 0]
	worst(hiding(full, {"allow_replace": true}, {"instance_types"})) == [11, 0]
	worst(hiding(full, {}, {"allow_replace", "single_zone"})) == [5, 6]
}

test_unknown_places_go_with_a_count_that_falls_by_as_much if {
	worst(hiding(short, {"instance_count": 12}, {"availability_zones"})) == [0, 11]
	worst(hiding(short, {"instance_count": 11}, {"availability_zones"})) == [5, 6]
	worst(hiding(full, {"instance_count": 9}, {"availability_zones"})) == [0, 9]
}

one_unknown_zone(least) := made.unknown(
	fill.updated(full, {"allow_replace": true, "min_count": least, "availability_zones": ["us-east-1a", null]}),
	{"availability_zones": [false, true]},
)

test_a_dropped_place_may_take_it_below_its_min_count if {
	worst(one_unknown_zone(5)) == [6, 5]
	worst(one_unknown_zone(6)) == [11, 0]
}

test_both_rules_deny_what_may_happen if {
	strict := object.union(requiring(11), {"severity": {"releases_capacity": "deny", "below_requirement": "deny"}})
	change := hiding(short, {}, {"min_count"})
	fill.outcomes([change], strict) == {"deny releases_capacity", "deny below_requirement"}
	contains(fill.finding("below_requirement", [change], strict).message, "may give back what it holds")
}
