package capacity_gate.rules.releases_capacity_test

import data.capacity_gate.made_test as made

test_cancelling_shrinking_and_ending_sooner if {
	every change in [
		made.delete("capacity_reservation.a", made.reservation(2)),
		made.update("capacity_reservation.a", made.reservation(2), {"instance_count": 1}),
		made.update("capacity_reservation.a", made.reservation(2), {"end_date": made.in_days(1)}),
		made.update("capacity_reservation.a", made.reservation(2), {"end_date": made.in_days(-1)}),
	] {
		made.check([change], {}) == {"warn releases_capacity"}
	}
}

test_removing_an_ended_one_releases_nothing if {
	made.check([made.delete("capacity_reservation.a", made.sized(2, {"state": "expired"}))], {}) == set()
}
