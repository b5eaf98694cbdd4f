package capacity_gate.rules.replaces_capacity_test

import data.capacity_gate.made_test as made

named := made.sized(2, {"name": "serving"})

test_either_order_of_replacement if {
	every actions in [["delete", "create"], ["create", "delete"]] {
		made.check([made.change("capacity_reservation.a", actions, named, named)], {}) == {"deny replaces_capacity"}
	}
}

test_a_rename_without_moved if {
	plan := made.plan(
		[made.delete("capacity_reservation.a", named), made.create("capacity_reservation.b", named)],
		[made.four],
	)
	contains(made.finding("replaces_capacity", plan, {}).remedy, "from = capacity_reservation.a")
}

test_an_ended_reservation_may_be_bought_again if {
	ended := object.union(named, {"state": "cancelled"})
	made.check([made.change("capacity_reservation.a", ["delete", "create"], ended, named)], {}) == set()
}

test_a_name_that_passes_between_plans_is_denied if {
	named := made.sized(2, {"name": "serving"})
	leaving := made.delete("capacity_reservation.a", object.union(named, {"id": "cr-1"}))
	files := [
		{"path": "old.json", "contents": made.plan([leaving], [])},
		{"path": "new.json", "contents": made.plan([made.create("capacity_reservation.a", named)], [made.four])},
	]
	"deny replaces_capacity" in made.outcomes(files, {})
	contains(made.finding("replaces_capacity", files, {}).remedy, "a removed block")
}
