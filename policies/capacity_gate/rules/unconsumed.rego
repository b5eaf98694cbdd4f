# METADATA
# title: Something should use a new reservation
# description: Only an instance that names a targeted reservation, or its group, runs in it. Until then it is idle and billed.
package capacity_gate.rules.unconsumed

import data.capacity_gate.adapters
import data.capacity_gate.commitments
import data.capacity_gate.links
import data.capacity_gate.plan

level := "warn"

findings contains {
	"address": change.address,
	"message": "Nothing in this plan targets, groups or shares it, so it will be billed while idle unless something else does.",
	"remedy": "Name it in a launch template, a capacity_group or a capacity_share. If another state does, there is nothing to fix.",
} if {
	not _may_be_selected
	some change in plan.changes
	change.address in _new
	references := _references[object.get(change, "module_address", "")]
	not concat(".", [change.type, change.name]) in references
}

_new contains change.address if {
	some change in commitments.changes
	commitments.bought(change)
	change.after.kind in {"reservation", "future", "block"}
	change.after.match in {null, "targeted"}
}

_modules contains object.get(change, "module_address", "") if {
	some change in plan.changes
	change.address in _new
}

# What a module hands to another, or a child module returns, may be used there.
_references[address] := {reference |
	some block in _users(module, address)
	walk(block, [_, expression])
	some reference in expression.references
} if {
	some address in _modules
	module := links.module_of({"module_address": address})
}

_users(module, address) := array.concat(
	array.concat(
		[block.expressions | some block in module.resources; not block.type in adapters.types],
		[block.for_each_expression | some block in module.resources],
	),
	array.concat([call.expressions | some call in module.module_calls], [module.outputs | address != ""]),
)

# Karpenter selects reservations by tag.
_may_be_selected if {
	some change in plan.changes
	change.type == "kubernetes_manifest"
	count(change.change.after.manifest.spec.capacityReservationSelectorTerms) > 0
}
