package capacity_gate.rules.unlimited_exploration_test

import data.capacity_gate.made_test as made

denied := {"deny unlimited_exploration"}

judge(queue) := made.judge([queue], made.cluster({"exploratory": ["research*"]}))

test_kueue_needs_a_borrowing_limit if {
	judge(made.kueue("research-a", {"nominalQuota": 4}, {})) == denied
	judge(made.kueue("research-a", {"nominalQuota": 4, "borrowingLimit": 4}, {})) == set()
	judge(made.kueue("training", {"nominalQuota": 4}, {})) == set()
}

test_kai_reads_minus_one_as_unlimited if {
	judge(made.kai("research", null, {"limit": -1})) == denied
	judge(made.kai("research", null, {"limit": 8})) == set()
}
