package capacity_gate.rules.expiring_waiver_test

import data.capacity_gate.made_test as made

opened := made.plan(
	[made.keep("capacity_reservation.a", made.sized(4, {"instance_match_criteria": "open"}))],
	[made.four],
)

test_two_weeks_of_notice if {
	every day, want in {"2026-06-14": {"expiring_waiver"}, "2026-06-15": set()} {
		made.fired(opened, {"waivers": [made.waiver("untargeted", "capacity_reservation.a", {"expires": day})]}) == want
	}
}
