package capacity_gate.strays_test

import data.capacity_gate.families_test as families
import data.capacity_gate.fleet_test as fleet
import data.capacity_gate.made_test as made

short := made.sized(4, {"id": "cr-a", "state": "active", "held_count": 1})

before_the_split := [fleet.listing([fleet.holding("cr-a", 4, {})])]

after_the_split := [fleet.listing([fleet.holding("cr-a", 1, {}), fleet.holding("cr-b", 3, {})])]

test_slots_that_were_split_by_hand_count_once_and_stay if {
	every inventories in [before_the_split, after_the_split, [fleet.listing([])]] {
		every change, want in {
			made.keep("capacity_reservation.a", short): [4, 4],
			made.update("capacity_reservation.a", short, {"instance_count": 1}): [4, 4],
			made.delete("capacity_reservation.a", short): [4, 3],
		} {
			families.totals([change], [], inventories) == want
		}
	}
}

test_one_that_grows_counts_as_it_asks if {
	grown := made.update("capacity_reservation.a", short, {"instance_count": 6, "held_count": 3})
	families.totals([grown], [], before_the_split) == [4, 6]
}

test_a_deletion_gives_back_what_the_refresh_found if {
	deletion := made.delete("capacity_reservation.a", object.union(short, {"held_count": 4}))
	stored := {"address": deletion.address, "mode": "managed", "type": deletion.type, "values": short}
	families.totals([deletion], [stored], before_the_split) == [4, 3]
}
