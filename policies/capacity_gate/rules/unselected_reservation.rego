# METADATA
# description: >-
#   Karpenter uses only the reservations that a node class selects, open ones included. Otherwise it launches beside
#   them, and both are billed.
package capacity_gate.rules.unselected_reservation

import data.capacity_gate.commitments
import data.capacity_gate.plan
import data.capacity_gate.records
import data.capacity_gate.uses

title := "Karpenter must select the reservation"

level := "warn"

reads := {"kubernetes_manifest"}

facts contains {"address": held.address, "problem": "unselected", "waive": [{"address": held.address}]} if {
	_classes != []
	some change in commitments.changes
	held := change.after
	commitments.is_ec2_reservation(held)
	not uses.has_any(held.address)
	not _selected(held)
}

facts contains {"address": class.address, "problem": "not_allowed", "waive": [{"address": class.address}]} if {
	some class in _classes
	count(class.values.manifest.spec.capacityReservationSelectorTerms) > 0
	node_specs := [node_pool.values.manifest.spec.template.spec |
		some node_pool in plan.manifests("karpenter.sh", "NodePool")
		node_pool.values.manifest.spec.template.spec.nodeClassRef.name == class.values.manifest.metadata.name
	]
	node_specs != []
	every node_spec in node_specs {
		_excludes_reserved(node_spec)
	}
}

_classes := plan.manifests("karpenter.k8s.aws", "EC2NodeClass")

# This provider also tags each purchase with its name.
_tags := {record.key: object.union_n(array.concat(given, name_tag)) |
	some record in records.listed
	given := [record.after[key] | some key in ["tags", "tags_all"]; is_object(record.after[key])]
	name_tag := [{"capacity:name": record.after.name} | startswith(record.type, "capacity_")]
}

_selected(held) if {
	some class in _classes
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

	# An empty term selects nothing.
	[tags, criteria] != [{}, null]
	criteria in {null, _given(held, "match", "targeted")}
	every key, value in tags {
		value in {"*", _tags[held.key][key]}
	}
}

_given(values, key, fallback) := values[key] if {
	values[key] != null
} else := fallback

_excludes_reserved(node_spec) if {
	some requirement in node_spec.requirements
	requirement.key == "karpenter.sh/capacity-type"
	_leaves_out_reserved(requirement.operator, requirement.values)
}

_leaves_out_reserved("In", values) if not "reserved" in values

_leaves_out_reserved("NotIn", values) if "reserved" in values

wording := {fact: _words[fact.problem] | some fact in facts}

_words := {
	"unselected": {
		"message": "No EC2NodeClass in this plan selects it, and nothing else refers to it.",
		"remedy": "Add its ID or tags to a node class's capacityReservationSelectorTerms.",
	},
	"not_allowed": {
		"message": "It selects reservations, and none of its NodePools allows the capacity type reserved.",
		"remedy": `Add "reserved" to the karpenter.sh/capacity-type requirement of a NodePool.`,
	},
}
