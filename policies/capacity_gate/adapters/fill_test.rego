package capacity_gate.adapters.fill_test

import data.capacity_gate.made_test as made

test_a_fill_is_held_to_its_floor if {
	made.check([made.create("capacity_fill.a", made.fill(4, {}))], {}) == set()
	made.check([made.create("capacity_fill.a", made.fill(5, {}))], {}) == {"deny above_floor"}
}
