# The rules that go by what a fill holds, gives back or asks for.
package capacity_gate.fill_changes_test

import data.capacity_gate.fill_cases_test as fill
import data.capacity_gate.made_test as made

short := fill.eleven(16, {})

# What releases_capacity says, and the instances that the pool's row shows as released.
released(change) := [[split(found.message, ", and that")[0] | some found in releases], instances] if {
	result := fill.report([change], fill.wide)
	releases := [found | some found in result.findings; found.rule == "releases_capacity"]
	instances := result.pools[0].released_instances
}

test_a_lower_target_releases_only_what_is_above_it if {
	released(fill.updated(short, {"instance_count": 11})) == [[], 0]
	released(fill.updated(short, {"instance_count": 9})) == [["It gives back 2 x p5.48xlarge in us-east-1b"], 2]
}

test_a_plan_that_shows_its_reservations_says_which_shrink if {
	left := [made.part("cr-a", fill.large, "a", 3), made.part("cr-b", fill.large, "b", 6)]
	change := made.update(fill.address, short, {"instance_count": 9, "reservations": left})
	released(change) == [["It gives back 2 x p5.48xlarge in us-east-1a"], 2]
}

test_a_dropped_place_releases_what_it_holds if {
	released(fill.updated(short, fill.zones(["us-east-1b"]))) == [["It gives back 5 x p5.48xlarge in us-east-1a"], 5]
	released(fill.updated(short, {"single_zone": true})) == [["It gives back 5 x p5.48xlarge in us-east-1a"], 5]
	released(fill.updated(fill.two(4, {}), fill.zones(["us-east-1a"]))) == [[], 0]
	released(fill.updated(short, fill.zone_ids(["use1-az2", "use1-az1"]))) == [[], 0]
}

test_a_delete_releases_what_it_holds if {
	released(made.delete(fill.address, fill.two(4, {}))) == [["It gives back 2 x p5.48xlarge in us-east-1a"], 2]
	released(made.delete(fill.address, made.filled(4, [], {}))) == [[], 0]
	released(fill.forgotten(short)) == [[], 0]
}

test_an_earlier_end_releases if {
	released(fill.updated(short, {"end_date": made.in_days(1)}))[0] == ["It now ends sooner, on 2026-06-02"]
	released(fill.updated(short, {"end_date": made.in_days(-1)})) == [["It is given an end date that has passed"], 11]
}

test_a_min_count_above_what_it_holds_may_release_all if {
	found := fill.finding("releases_capacity", [fill.updated(short, {"min_count": 12})], fill.wide)
	startswith(found.message, "It may give back its 11 instances if it cannot reach its min_count of 12")
	found.fix == "Set min_count to 11 or less to keep them."
	released(fill.updated(short, {"min_count": 11})) == [[], 0]
}

test_replacing_is_denied_only_if_it_holds_something if {
	fill.outcomes([fill.replaced(short, made.fill(16, {}))], fill.wide) == {"deny replaces_capacity"}
	fill.outcomes([fill.replaced(made.filled(16, [], {}), made.fill(16, {}))], fill.wide) == set()
}

test_a_name_cannot_move_between_a_fill_and_a_reservation if {
	old := made.delete("capacity_reservation.a", made.sized(2, {"id": "cr-1", "name": "training"}))
	startswith(fill.finding("replaces_capacity", [old, fill.new(4, {})], fill.wide).fix, "Give it another name")

	renamed := [made.delete("capacity_fill.old", short), fill.new(16, {})]
	startswith(fill.finding("replaces_capacity", renamed, fill.wide).fix, "Keep it with a moved block")
}

requiring(changes, keys) := fill.outcomes(changes, object.union(fill.wide, {"requirements": [object.union(
	{"instance_types": [fill.large], "region": "us-east-1", "min_count": 12, "capacity_guarantee": true},
	keys,
)]}))

test_a_target_meets_no_requirement if {
	below := {"warn below_requirement"}
	requiring([fill.updated(short, {})], {}) == below
	requiring([fill.updated(short, {})], {"min_count": 11}) == set()
	requiring([fill.new(16, {})], {}) == below
	requiring([fill.new(16, {"min_count": 12})], {}) == set()
	requiring([fill.new(16, {"min_count": 12, "instance_types": [fill.large, fill.small]})], {}) == below
	requiring([made.keep(fill.address, made.filled(16, [], {"state": "ended"}))], {}) == below
}

test_a_target_backs_no_discount if {
	plan := made.create("aws_savingsplans_savings_plan.a", {"commitment": "1"})
	"deny discount_only" in requiring([plan, fill.new(16, {})], {})
	not "deny discount_only" in requiring([plan, fill.new(16, {"min_count": 12})], {})
}

test_any_of_its_types_may_have_to_be_single_tenant if {
	flag := {"single_tenant": true}
	"deny not_single_tenant" in requiring([fill.new(16, fill.types([fill.small, fill.large]))], flag)
	requiring([fill.updated(fill.eleven(16, {"tenancy": "dedicated"}), {})], flag) == {"warn below_requirement"}

	either := fill.new(16, {"tenancy": "dedicated", "instance_types": [fill.large, fill.small]})
	"deny not_single_tenant" in requiring([either], flag)
}

# There is room for two of the large type.
quota := made.read("capacity_quota.p", {
	"region": "us-east-1", "quota_code": "L-417A185B", "series": ["p"],
	"limit": 768, "used": 384, "headroom": 384, "measured_at": made.now,
})

under_quota(changes) := made.outcomes(made.plan(changes, [quota]), fill.wide) - {"warn releases_capacity"}

test_a_quota_denies_only_a_fill_that_cannot_reach_its_min_count if {
	under_quota([fill.new(2, {})]) == set()
	under_quota([fill.new(3, {})]) == {"warn over_quota"}
	under_quota([fill.new(3, {"min_count": 3})]) == {"deny over_quota"}
	under_quota([fill.new(3, {"min_count": 3, "instance_types": [fill.large, fill.other]})]) == {"warn over_quota"}
}

test_a_top_up_asks_a_quota_for_the_shortfall if {
	under_quota([fill.updated(fill.two(4, {}), {})]) == set()
	under_quota([fill.updated(fill.two(5, {}), {})]) == {"warn over_quota"}
	under_quota([made.keep(fill.address, fill.two(5, {}))]) == set()
}

test_what_it_gives_back_may_make_room_under_a_quota if {
	three := made.create("capacity_reservation.b", made.reservation(3))
	under_quota([three, made.delete(fill.address, fill.two(4, {}))]) == {"warn over_quota"}
	under_quota([three, made.delete(fill.address, made.filled(4, [], {}))]) == {"deny over_quota"}
}

test_a_fill_cannot_be_split if {
	topology := made.create("capacity_topology.a", {"source_id": "fill-1", "slices": {"a": {"instance_count": 20}}})
	fill.outcomes([made.keep(fill.address, short), topology], fill.wide) == {"deny unsplittable"}
}

test_a_deferred_floor_may_be_for_any_of_its_types if {
	values := {"instance_types": [fill.small], "region": "us-east-1", "unit": "gpu"}
	read := object.union(made.change("capacity_floor.a", ["read"], null, values), {"mode": "data"})
	changes := [made.unknown(read, {"floor": true}), fill.new(4, fill.types([fill.large, fill.small]))]
	fill.under(changes, [fill.floor_of(fill.large, 4)]) == {"deny weak_floor"}
}
