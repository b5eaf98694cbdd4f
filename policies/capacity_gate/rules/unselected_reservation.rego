# METADATA
# title: Karpenter must select the reservation
# description: Karpenter uses only the reservations that a node class selects, open ones included. Otherwise it launches beside them, and both are billed.
package capacity_gate.rules.unselected_reservation

import data.capacity_gate.commitments
import data.capacity_gate.configuration
import data.capacity_gate.queues
import data.capacity_gate.records
import data.capacity_gate.waiver

level := "warn"

findings contains _finding(
	held.address,
	"No EC2NodeClass in this plan selects it, and nothing else refers to it.",
	"Add its ID or tags to a node class's capacityReservationSelectorTerms.",
) if {
	_classes != []
	some held in _reservations
	not held.address in configuration.consumed
	[class | some class in _classes; _selects(class, held)] == []
}

findings contains _finding(
	class.address,
	"It selects reservations, and none of its NodePools allows the capacity type reserved.",
	`Add "reserved" to the karpenter.sh/capacity-type requirement of a NodePool.`,
) if {
	some class in _classes
	count(class.values.manifest.spec.capacityReservationSelectorTerms) > 0
	node_pools := [pool.values.manifest.spec.template.spec |
		some pool in queues.manifests("karpenter.sh", "NodePool")
		pool.values.manifest.spec.template.spec.nodeClassRef.name == class.values.manifest.metadata.name
	]
	node_pools != []
	every spec in node_pools {
		_excludes_reserved(spec)
	}
}

_finding(address, message, remedy) := {
	"address": address,
	"message": message,
	"remedy": remedy,
	"waivers": [waiver.suggest("unselected_reservation", address, {})],
}

_classes := queues.manifests("karpenter.k8s.aws", "EC2NodeClass")

_reservations := [change.after |
	some change in commitments.changes
	change.after.cloud == "aws"
	change.after.kind in {"reservation", "future", "block"}
]

_tags := {record.key: object.union_n(array.concat(
	[record.after[key] | some key in ["tags", "tags_all"]; is_object(record.after[key])],
	[{"capacity:name": record.after.name} | startswith(record.type, "capacity_")],
)) |
	some record in records.listed
}

_selects(class, held) if {
	some term in class.values.manifest.spec.capacityReservationSelectorTerms
	_term_matches(term, held)
}

_term_matches(term, held) if {
	is_string(term.id)
	term.id == held.id
}

_term_matches(term, held) if {
	object.get(term, "id", null) == null
	tags := _given(term, "tags", {})
	criteria := _given(term, "instanceMatchCriteria", null)
	[tags, criteria] != [{}, null]
	criteria in {null, _given(held, "match", "targeted")}
	every key, value in tags {
		value in {"*", _tags[held.key][key]}
	}
}

_given(values, key, fallback) := values[key] if {
	values[key] != null
} else := fallback

_excludes_reserved(spec) if {
	some requirement in spec.requirements
	requirement.key == "karpenter.sh/capacity-type"
	[requirement.operator, "reserved" in requirement.values] in {["In", false], ["NotIn", true]}
}
