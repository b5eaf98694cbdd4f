package capacity_gate.rules.expiring_evidence_test

import data.capacity_gate.fleet_test as fleet
import data.capacity_gate.made_test as made

aged(days) := object.union(made.floor_of("p5.48xlarge", "us-east-1", 4), {"measured_through": made.in_days(0 - days)})

test_a_floor_gets_two_days_notice if {
	every days, want in {4: set(), 5: {"warn expiring_evidence"}, 8: {"warn expiring_evidence"}} {
		made.outcomes(made.plan([], []), {"floors": [aged(days)], "severity": {"expiring_evidence": "deny"}}) == want
	}
	made.outcomes(made.plan([fleet.adding(1)], []), {"floors": [aged(8)]}) == {"deny weak_floor"}
}

test_it_says_when_and_how_once if {
	found := made.finding("expiring_evidence", made.plan([], []), {"floors": [aged(6), aged(6)]})
	startswith(found.message, "This floor goes stale on 2026-06-02 12:00 UTC, with 1 more of the same date.")
	contains(found.fix, "`capacity floor SOURCE --all-pools --update capacity.yaml`")
}

test_fresh_evidence_gets_none if {
	made.outcomes(made.plan([], [made.measured("a", {"window_end": made.in_days(-6)})]), {}) == set()
	made.outcomes(made.plan([], []), {"floors": [aged(0)], "evidence": {"max_age_days": 1}}) == set()
}

test_an_inventory_gets_notice_too if {
	every days, says in {-6: "0.json goes stale on 2026-06-02 12:00 UTC.", -8: "0.json went stale on 2026-05-31"} {
		found := fleet.finding("expiring_evidence", fleet.judged([], [fleet.inventory({"measured_at": made.in_days(days)})]))
		startswith(found.message, says)
		contains(found.fix, "capacity inventory --accounts")
	}
}
