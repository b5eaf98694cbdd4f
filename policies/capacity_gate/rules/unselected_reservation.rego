# METADATA
# description: >-
#   Karpenter uses only the reservations that a node class selects, open ones included. Otherwise it launches beside
#   them, and both are billed.
package capacity_gate.rules.unselected_reservation

import data.capacity_gate.commitments
import data.capacity_gate.manifests
import data.capacity_gate.node_classes
import data.capacity_gate.node_pools
import data.capacity_gate.uses

title := "Karpenter must select the reservation"

level := "warn"

reads := uses.reads

facts contains {"address": held.address, "problem": _unselected, "waive": [{"address": held.address}]} if {
	_classes != []
	some change in commitments.changes
	held := change.after
	commitments.is_ec2_reservation(held)
	not _is_taken_unasked(held)
	not uses.has_any(held.address)
}

facts contains {"address": address, "problem": "not_allowed", "waive": [{"address": address}]} if {
	some class in _classes
	node_classes.selects(class)
	node_pools.all_refuse_reserved("after", class)
	address := class.resource.address
}

_classes := manifests.of("after", "class")

default _unselected := "unselected_in_auto_mode"

_unselected := "unselected" if {
	some class in _classes
	class.body.kind == "EC2NodeClass"
}

# Auto Mode launches into open reservations until one of its classes selects any.
_is_taken_unasked(held) if {
	held.match == "open"
	_unselected == "unselected_in_auto_mode"
	node_classes.selecting("after") == []
}

wording := {fact: _words[fact.problem] | some fact in facts}

_words := {
	"unselected": {
		"message": "No EC2NodeClass in this plan selects it, and nothing else refers to it.",
		"remedy": "Add its ID or tags to a node class's capacityReservationSelectorTerms.",
	},
	"unselected_in_auto_mode": {
		"message": "No NodeClass in this plan selects it, and nothing else refers to it.",
		"remedy": "Add its ID or tags to a node class's capacityReservationSelectorTerms.",
	},
	"not_allowed": {
		"message": "It selects reservations, and none of its NodePools allows the capacity type reserved.",
		"remedy": `Add "reserved" to the karpenter.sh/capacity-type requirement of a NodePool.`,
	},
}
