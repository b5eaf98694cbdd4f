# METADATA
# title: Something should use a new reservation
# description: Only an instance that names a targeted reservation, or its group, runs in it. Until then it is idle and billed.
package capacity_gate.rules.unconsumed

import data.capacity_gate.commitments
import data.capacity_gate.configuration
import data.capacity_gate.plan

level := "warn"

findings contains {
	"address": change.address,
	"message": "Nothing in this plan targets, groups or shares it, so it will be billed while idle unless something else does.",
	"remedy": "Name it in a launch template, a capacity_group or a capacity_share. If another state does, there is nothing to fix.",
} if {
	not _may_be_selected
	some change in commitments.changes
	commitments.bought(change)
	change.after.cloud == "aws"
	change.after.kind in {"reservation", "future", "block"}
	change.after.match in {null, "targeted"}
	not change.address in configuration.consumed
}

# Karpenter selects reservations by tag, which unselected_reservation follows.
_may_be_selected if {
	some resource in plan.staying("kubernetes_manifest")
	count(resource.values.manifest.spec.capacityReservationSelectorTerms) > 0
}
