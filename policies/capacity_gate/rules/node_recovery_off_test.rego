package capacity_gate.rules.node_recovery_off_test

import data.capacity_gate.made_test as made

test_recovery_must_not_be_none if {
	every recovery, want in {"None": {"warn node_recovery_off"}, "Automatic": set()} {
		made.check([made.create("awscc_sagemaker_cluster.a", {"node_recovery": recovery})], {}) == want
	}
}
