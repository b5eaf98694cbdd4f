package capacity_gate.rules.unlimited_exploration_test

import data.capacity_gate.made_test as made

denied := {"deny unlimited_exploration"}

outcomes(queue) := made.check([queue], made.cluster({"exploratory": ["research*"]}))

test_kueue_needs_a_borrowing_limit if {
	outcomes(made.kueue("research-a", {"nominalQuota": 4}, {})) == denied
	outcomes(made.kueue("research-a", {"nominalQuota": 4, "borrowingLimit": 4}, {})) == set()
	outcomes(made.kueue("training", {"nominalQuota": 4}, {})) == set()
}

test_kai_reads_minus_one_as_unlimited if {
	outcomes(made.kai("research", null, {"limit": -1})) == denied
	outcomes(made.kai("research", null, {"limit": 8})) == set()
}
