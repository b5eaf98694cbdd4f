package capacity_gate.shares_test

import data.capacity_gate.made_test as made

denied := {"deny above_floor"}

new(name, size) := made.create(concat(".", ["capacity_reservation", name]), made.reservation(size))

waiving(address, keys) := made.waiver("above_floor", address, keys)

test_each_key_narrows_a_waiver_of_the_floor if {
	ending := [made.create("capacity_reservation.a", made.sized(6, {"end_date": made.in_days(60)}))]
	every key, values in {
		"instance_type": ["P5.48xlarge", "g5.xlarge"],
		"region": ["us-east-1", "us-west-2"],
		"count": [6, 5],
		"start": ["2026-06-01", "2026-06-02"],
		"end": ["2026-07-31", "2026-07-30"],
		"held_until": ["2026-07-31", "2026-07-30"],
		"term_months": [2, 1],
	} {
		made.check(ending, {"waivers": [waiving("capacity_reservation.a", {"up_to": 2, key: values[0]})]}) == set()
		settings := {"waivers": [waiving("capacity_reservation.a", {"up_to": 2, key: values[1]})]}
		"deny above_floor" in made.check(ending, settings)
		endswith(made.finding("unused_waiver", made.plan(ending, [made.four]), settings).message, concat("", [key, "."]))
	}
}

test_a_waiver_that_is_pasted_twice_counts_once if {
	once := waiving("capacity_reservation.a", {"up_to": 2})
	made.check([new("a", 8)], {"waivers": [once, once]}) == denied
	made.check([new("a", 8)], {"waivers": [once, object.union(once, {"reason": "A second launch"})]}) == set()
}

test_a_second_suggestion_differs_from_the_first if {
	first := yaml.unmarshal(made.finding("above_floor", made.plan([new("a", 6)], [made.four]), {}).waivers[0])
	found := made.finding("above_floor", made.plan([new("a", 8)], [made.four]), {"waivers": [first]})
	made.check([new("a", 8)], {"waivers": [first, yaml.unmarshal(found.waivers[0])]}) == {"warn unclear_settings"}
}

test_a_wildcard_goes_where_it_is_needed if {
	small := made.create("capacity_reservation.a", made.sized(8, {"instance_type": "g6.xlarge"}))
	settings := {
		"floors": [made.floor_of("g6.xlarge", "us-east-1", 5)],
		"waivers": [
			waiving("*", {"up_to": 4, "instance_type": "p5.48xlarge"}),
			waiving("*", {"up_to": 3, "instance_type": "g6.xlarge"}),
		],
	}
	made.check([small, new("b", 8)], settings) == set()
	made.check([small, new("b", 9)], settings) == denied
}

test_a_wildcard_is_spent_once if {
	settings := {"waivers": [waiving("*", {"up_to": 2})]}
	held := made.keep("capacity_reservation.z", made.reservation(6))
	made.check([held], settings) == set()
	made.check([held, new("a", 1)], settings) == denied
}

test_waived_capacity_cannot_be_traded_for_other if {
	changes := [made.delete("capacity_reservation.a", made.reservation(6)), new("b", 6)]
	"deny above_floor" in made.check(changes, {"waivers": [waiving("capacity_reservation.a", {"up_to": 2})]})
}

test_a_waiver_that_does_not_fit_denies_no_shrinking if {
	shortened := made.update("capacity_reservation.a", made.reservation(8), {"end_date": made.in_days(9)})
	settings := {"waivers": [waiving("capacity_reservation.a", {"up_to": 2, "region": "us-west-2"})]}
	not "deny above_floor" in made.check([shortened], settings)
}
