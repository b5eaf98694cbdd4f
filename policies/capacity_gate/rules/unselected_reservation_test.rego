package capacity_gate.rules.unselected_reservation_test

import data.capacity_gate.made_test as made

warned := {"warn unselected_reservation"}

held := made.keep("capacity_reservation.a", made.sized(4, {"id": "cr-1", "name": "serving", "tags": {"team": "ml"}}))

class(term) := made.manifest(
	"gpu",
	"karpenter.k8s.aws/v1",
	"EC2NodeClass",
	{"capacityReservationSelectorTerms": [term]},
)

test_a_term_selects_by_id_or_by_all_of_its_tags if {
	every term in [
		{"id": "cr-1"},
		{"tags": {"team": "*", "capacity:name": "serving"}},
		{"instanceMatchCriteria": "targeted"},
	] {
		made.check([held, class(term)], {}) == set()
	}
	every term in [{"id": "cr-2"}, {"tags": {"team": "ml", "other": "*"}}, {"instanceMatchCriteria": "open"}, {}] {
		made.check([held, class(term)], {}) == warned
	}
}

test_a_node_pool_must_allow_reserved if {
	every type, want in {"on-demand": warned, "reserved": set()} {
		requirement := {"key": "karpenter.sh/capacity-type", "operator": "In", "values": [type]}
		pool := made.manifest(
			"pool",
			"karpenter.sh/v1",
			"NodePool",
			{"template": {"spec": {"nodeClassRef": {"name": "gpu"}, "requirements": [requirement]}}},
		)
		made.check([held, class({"id": "cr-1"}), pool], {}) == want
	}
}
