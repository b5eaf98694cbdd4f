package capacity_gate.rules.unprotected_serving_test

import data.capacity_gate.made_test as made

denied := {"deny unprotected_serving"}

settings := made.cluster({"serving": [{"queue": "serving", "min_gpus": 16}]})

reclaims := {"preemption": {"reclaimWithinCohort": "Any"}}

serving(quota, spec) := made.check([made.kueue("serving", quota, spec)], settings)

test_it_lends_only_what_is_above_its_minimum if {
	serving({"nominalQuota": 24, "lendingLimit": 8}, reclaims) == set()
	serving({"nominalQuota": 24, "lendingLimit": 9}, reclaims) == denied
	serving({"nominalQuota": 24}, reclaims) == denied
}

test_it_takes_back_what_it_lends if {
	serving({"nominalQuota": 24, "lendingLimit": 8}, {}) == denied
	serving({"nominalQuota": 24, "lendingLimit": 0}, {}) == set()
}

test_outside_a_cohort_only_its_quota_matters if {
	serving({"nominalQuota": 16}, {"cohortName": null}) == set()
	serving({"nominalQuota": 15}, {"cohortName": null}) == denied
}

test_an_unknown_quota_is_denied if {
	made.check([made.unknown(made.kueue("serving", {}, {}), {"manifest": {"spec": true}})], settings) == denied
}

test_a_misspelt_queue_warns if made.check([made.kueue("servng", {}, {})], settings) == {"warn unprotected_serving"}
