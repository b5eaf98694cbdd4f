package capacity_gate.text_test

import data.capacity_gate.text

test_dollars if {
	written := [text.dollars(value) | some value in [0, 0.4, 999.5, 168192, 1e7]]
	written == ["$0", "$0.40", "$1,000", "$168,192", "$10,000,000"]
}

test_a_long_list_is_cut if text.some_of({"a", "b", "c", "d", "e", "f", "g"}) == "a, b, c, d, e and 2 more"

test_what_is_not_a_machine_has_its_own_unit if {
	figures := {"unit": "instance", "units": {"ptu:gpt-4o": 1}, "floor": 50, "before": 0, "after": 100, "from": null}
	text.pool_change(figures) == "0 -> 100 PTUs, floor 50, 50 over"
}
