# METADATA
# description: >-
#   Only an instance that names a targeted reservation, or its group, runs in it. Until then it is idle and billed.
package capacity_gate.rules.unconsumed

import data.capacity_gate.idle_purchases
import data.capacity_gate.manifests
import data.capacity_gate.misfit_text
import data.capacity_gate.node_classes
import data.capacity_gate.uses

title := "Something should use a new reservation"

level := "warn"

reads := uses.reads

facts contains {"address": address, "problem": _why_unused(address)} if {
	not _is_left_to_karpenter
	some address in (idle_purchases.listed - object.keys(idle_purchases.missed))
}

facts contains {
	"address": address,
	"problem": "misfit",
	"consumer": miss.consumer.aimed_by,
	"is_seen": miss.is_seen,
	"others": miss.others,
	"misfits": miss.misfits,
} if {
	some address, miss in idle_purchases.missed
}

_why_unused(address) := "only_mentioned" if {
	address in uses.mentioned
} else := "unnamed"

# Where a node class selects reservations, unselected_reservation reports those that it leaves out.
_is_left_to_karpenter if {
	some class in manifests.of("after", "class")
	node_classes.selects(class)
}

wording := {fact: _words(fact.problem, fact) | some fact in facts}

_words("unnamed", _) := _unused

_words("only_mentioned", _) := object.union(_unused, {"message": concat(" ", [
	"This plan names it only in a tag or the like, and nothing targets, groups or shares it,",
	"so it will be billed while idle unless something else does.",
])})

_words("misfit", fact) := {
	"message": sprintf(_misfit_messages[misfit_text.is_sure(fact.misfits)], [
		fact.consumer,
		_targets(fact.is_seen),
		_nor_others(fact.others),
		misfit_text.reasons(fact.misfits, fact.consumer),
	]),
	"remedy": misfit_text.remedy(fact.misfits),
}

_misfit_messages := {
	true: "%s %s but can never use it%s: %s. It will be billed while idle.",
	false: "%s %s but does not seem to use it%s: %s. It is billed even while idle.",
}

_targets(true) := "targets it"

_targets(false) := "may target it, through a local or a dynamic block,"

_unused := {
	"message": concat(" ", [
		"Nothing in this plan targets, groups or shares it,",
		"so it will be billed while idle unless something else does.",
	]),
	"remedy": concat(" ", [
		"Name it in a launch template, a capacity_group or a capacity_share.",
		"If another state does, there is nothing to fix.",
	]),
}

_nor_others(others) := sprintf(" (nor can %d more)", [others]) if {
	others > 0
} else := ""
