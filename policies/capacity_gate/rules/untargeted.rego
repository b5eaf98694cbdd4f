# METADATA
# title: Reservations must be targeted
# description: Any matching instance fills an open reservation, so the workload that it was bought for may find it full.
package capacity_gate.rules.untargeted

import data.capacity_gate.commitments
import data.capacity_gate.waiver

level := "deny"

findings contains {
	"address": change.address,
	"message": _messages[commitment.match == "unknown"],
	"remedy": _remedy(change),
	"waivers": [waiver.suggest("untargeted", change.address, {})],
} if {
	some change in commitments.changes
	some commitment in _staying(change)
	not commitment.match in {null, "targeted"}
}

_messages := {
	true: "Its match criteria are not known until apply, so it may be open.",
	false: "It is open, so any matching instance can take its capacity.",
}

_staying(change) := [change.after] if {
	change.after != null
} else := [change.remains | not change.remains.id in _managed_ids]

_managed_ids := {change.after.id | some change in commitments.changes; is_string(change.after.id)}

_remedy(change) := concat(" ", [
	"Move it to a capacity_reservation with a `moved` block, which changes the criteria in place.",
	"Editing them on this resource would cancel the reservation.",
]) if {
	change.type == "aws_ec2_capacity_reservation"
	not commitments.bought(change)
} else := object.get(_subject(change).details, "how_to_target", `Set instance_match_criteria = "targeted", as a literal.`)

_subject(change) := _staying(change)[0]
