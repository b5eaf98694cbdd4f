# METADATA
# title: Do not give back capacity to ask for it again
# description: A cancelled reservation may not be granted again, and a prepaid one is paid for twice.
package capacity_gate.rules.replaces_capacity

import data.capacity_gate.commitments
import data.capacity_gate.waiver

level := "deny"

findings contains _finding(change.address, _message(change.before), _remedy(change.type)) if {
	some change in commitments.changes
	change.fate == "replace"
	change.before != null
	change.before.kind != "document"
}

findings contains _finding(
	change.address,
	sprintf("It has the name of %s, which this plan deletes, so that capacity is given back and asked for again.", [old]),
	sprintf("Keep it with: moved { from = %s, to = %s }", [old, change.address]),
) if {
	some change in commitments.changes
	commitments.bought(change)

	# OPA would run the rule again for each index, and runs it once as an argument.
	some old in object.get(_deleted, [[change.after.region, change.after.name]], set())
	old != change.address
}

_deleted[[change.before.region, change.before.name]] contains change.address if {
	some change in commitments.changes
	change.fate == "delete"
	is_string(change.before.name)
}

_finding(address, message, remedy) := {
	"address": address,
	"message": message,
	"remedy": remedy,
	"waivers": [waiver.suggest("replaces_capacity", address, {})],
}

_message(before) := "It is replaced: the live reservation is cancelled, and the new one may be refused." if {
	before.releasable
} else := "It is replaced: a second one is bought, and the first is still paid for."

_remedy(type) := "Undo the change or the taint. To change match criteria, move it to a capacity_reservation first." if {
	type == "aws_ec2_capacity_reservation"
} else := "Undo the change or the taint, or add the new one under another name and remove this one once that is active."
