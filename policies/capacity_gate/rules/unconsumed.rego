# METADATA
# description: >-
#   Only an instance that names a targeted reservation, or its group, runs in it. Until then it is idle and billed.
package capacity_gate.rules.unconsumed

import data.capacity_gate.commitments
import data.capacity_gate.links
import data.capacity_gate.plan

title := "Something should use a new reservation"

level := "warn"

reads := {"kubernetes_manifest"}

facts contains {"address": change.address} if {
	not _may_be_selected
	some change in commitments.changes
	commitments.bought(change)
	commitments.is_ec2_reservation(change.after)
	change.after.match in {null, "targeted"}
	not change.address in links.consumed
}

# Karpenter selects reservations by tag, which unselected_reservation follows.
_may_be_selected if {
	some resource in plan.staying("kubernetes_manifest")
	count(resource.values.manifest.spec.capacityReservationSelectorTerms) > 0
}

wording := {fact: _words | some fact in facts}

_words := {
	"message": concat(" ", [
		"Nothing in this plan targets, groups or shares it,",
		"so it will be billed while idle unless something else does.",
	]),
	"remedy": concat(" ", [
		"Name it in a launch template, a capacity_group or a capacity_share.",
		"If another state does, there is nothing to fix.",
	]),
}
