# METADATA
# description: Any matching instance fills an open reservation, so the workload that it was bought for may find it full.
package capacity_gate.rules.untargeted

import data.capacity_gate.adapters
import data.capacity_gate.commitments

title := "Reservations must be targeted"

level := "deny"

facts contains {
	"address": change.address,
	"type": change.type,
	"fate": change.fate,
	"match": commitment.match,
	"waive": [{"address": change.address}],
} if {
	some change in commitments.changes
	not change.after.match == "targeted"
	commitment := _staying(change)
	not commitment.match in {null, "targeted"}
}

# What is forgotten stays too, unless another resource takes it over.
_staying(change) := change.after if {
	change.after != null
} else := change.remains if {
	change.remains != null
	not change.remains.id in _managed_ids
}

_managed_ids := {change.after.id | some change in commitments.changes; is_string(change.after.id)}

wording := {fact: {"message": _message(fact.match), "remedy": _remedy(fact)} | some fact in facts}

_message(match) := "Its match criteria are not known until apply, so it may be open." if {
	match == "unknown"
} else := "It is open, so any matching instance can take its capacity."

_remedy(fact) := adapters.advice[fact.type].to_target_existing if {
	not commitments.bought(fact)
} else := remedy if {
	remedy := adapters.advice[fact.type].to_target
} else := `Set instance_match_criteria = "targeted", as a literal.`
