package capacity_gate.families_test

import data.capacity_gate.fleet_test as fleet
import data.capacity_gate.made_test as made

consumer := "444444444444"

judged(changes, stored, inventories) := result if {
	document := made.plan(changes, array.concat([made.four], stored))
	result := fleet.report(document, {}, inventories)
}

totals(changes, stored, inventories) := [shown.before, shown.after] if {
	shown := judged(changes, stored, inventories).pools[0].shown
}

earlier(holdings) := fleet.inventory({"measured_at": made.in_days(-1), "holdings": holdings})

sliced := earlier([
	fleet.holding("cr-a", 2, {}),
	fleet.holding("cr-slice", 2, {"kind": "slice", "source_id": "cr-a"}),
])

shared(size, values) := fleet.inventory({
	"accounts": [consumer],
	"holdings": [fleet.holding("cr-slice", size, object.union({"seen_from": consumer}, values))],
})

row(id, size, values) := object.union(
	{
		"id": id, "kind": "immediate", "state": "active", "instance_type": "p5.48xlarge", "region": "us-east-1",
		"availability_zone": "us-east-1a", "availability_zone_id": null, "instance_count": size,
		"start_date": null, "end_date": null, "owner_id": fleet.theirs, "owned": true, "source_id": null,
	},
	values,
)

read(rows, values) := [made.read("capacity_reservations.all", object.union({"reservations": rows}, values))]

test_a_view_of_a_part_never_lowers_its_family if {
	every size, want in {1: 4, 3: 4, 5: 5} {
		totals([], [], [sliced, shared(size, {})]) == [want, want]
	}
	totals([], read([row("cr-slice", 1, {"owned": false})], {}), [sliced]) == [4, 4]
	totals([], read([row("cr-slice", 1, {"source_id": "cr-a"})], {"tags": {"a": "b"}}), [sliced]) == [4, 4]
}

test_a_consumers_view_is_in_the_count_of_a_managed_source if {
	source := made.keep("capacity_reservation.a", made.sized(4, {"id": "cr-a"}))
	totals([source], [], [sliced, shared(2, {})]) == [4, 4]
	totals([source], read([row("cr-slice", 2, {"owned": false})], {}), [sliced]) == [4, 4]
}

test_the_owners_newest_view_has_the_whole_family if {
	totals([], read([row("cr-a", 3, {})], {}), [sliced]) == [3, 3]
	totals([], read([row("cr-a", 9, {})], {"measured_at": made.in_days(-2)}), [sliced]) == [4, 4]
}

test_a_loan_counts_once_whether_or_not_its_source_includes_it if {
	loan := {"kind": "loan", "source_id": "cr-a"}
	lent := earlier([fleet.holding("cr-a", 4, {}), fleet.holding("cr-loan", 2, loan)])
	every inventory in [lent, earlier([fleet.holding("cr-a", 6, {})])] {
		every size in [4, 6] {
			totals([], read([row("cr-a", size, {}), row("cr-loan", 2, loan)], {}), [inventory]) == [6, 6]
		}
	}
	totals([], read([row("cr-a", 6, {"available_count": 6}), row("cr-loan", 2, loan)], {}), [lent]) == [8, 8]
}

test_only_a_whole_later_reading_shows_that_something_is_gone if {
	totals([], [], [sliced, fleet.listing([])]) == [0, 0]
	every values in [
		{"accounts": [fleet.ours]},
		{"regions": ["us-west-2"]},
		{"gaps": [{"account": fleet.theirs}]},
		{"measured_at": made.in_days(1)},
	] {
		totals([], [], [sliced, fleet.inventory(values)]) == [4, 4]
	}
	judged([], [], [earlier([fleet.savings_plan("sp-a", 1)]), fleet.listing([])]).cost.monthly == null
}

test_an_account_is_named_once if {
	holders := judged([fleet.adding(1)], read([row("cr-b", 1, {})], {}), [sliced]).pools[0].holders
	[[holder.amount, holder.source] | some holder in holders; holder.account == fleet.theirs] == [[5, "inventory"]]
}
