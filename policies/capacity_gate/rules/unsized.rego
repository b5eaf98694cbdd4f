# METADATA
# description: What cannot be sized cannot be held against a floor.
package capacity_gate.rules.unsized

import data.capacity_gate.accounting
import data.capacity_gate.adapters
import data.capacity_gate.commitments
import data.capacity_gate.declarations
import data.capacity_gate.pools

title := "A commitment's size must be in the plan"

level := "deny"

facts contains {
	"address": change.address,
	"problem": _problem(change.after),
	"type": change.type,
	"reason": object.get(change.after, "unsized_reason", null),
	"unknowns": unknowns,
	"waive": [_declaration(change.after)],
} if {
	some change in commitments.changes
	change.after != null
	unknowns := commitments.unknowns(change.after)
	unknowns != []
	_new_or_changed(change)
}

# What is already held may have no size either, and then a pool's total is too low.
facts contains {
	"address": change.address,
	"advisory": _nothing_added_beside(change.after),
	"problem": "held_block",
	"waive": [_declaration(change.after)],
} if {
	some change in commitments.changes
	change.after.kind == "block"
	not _new_or_changed(change)
	commitments.unknowns(change.after) != []
}

facts contains {"address": address, "problem": "lost"} if some address in accounting.lost

_new_or_changed(change) if commitments.bought(change)

_new_or_changed(change) if change.after != change.before

default _nothing_added_beside(_) := true

_nothing_added_beside(block) := false if {
	some pool in pools.measured
	pool.region == block.region
	block.instance_type in pool.instance_types
	some held in pool.adders
	held.start < block.end
}

# Spend whose amount is not known would be no better off with a floor, so its adapter's reason does not apply.
_problem(commitment) := "no_adapter" if {
	commitment.kind == "unadapted"
} else := "unknown_values" if {
	commitments.counts_spend(commitment)
	commitment.count == null
} else := "adapters_reason" if {
	commitment.unsized_reason
} else := "unknown_values"

# The placeholders are not valid settings, so the waiver cannot be used until they are filled in.
_declaration(commitment) := object.union(
	{"address": commitment.address},
	object.filter(_placeholders, declarations.open_keys(commitment)),
)

_placeholders := {"instance_type": "(type)", "region": "(region)", "count": "(count)"}

wording := {fact: _words(fact.problem, fact) | some fact in facts}

_words("adapters_reason", fact) := adapters.advice[fact.type][fact.reason]

_words("no_adapter", fact) := {
	"message": sprintf("%s commits money, and these rules cannot read it.", [fact.type]),
	"remedy": "Use a resource type that the gate can size. If it is outside every pool, its waiver has count: 0.",
}

_words("unknown_values", fact) := {
	"message": sprintf("Its %s cannot be known from the plan.", [concat(" and ", fact.unknowns)]),
	"remedy": "Use literals or variables, not values that are computed at apply.",
}

_words("held_block", _) := {
	"message": "The state has no count for this block, so it is missing from its pool's total.",
	"remedy": "Move it to a capacity_block with a `moved` block.",
}

_words("lost", _) := {
	"message": "It commits money, and the rules could not account for it.",
	"remedy": concat(" ", [
		"Check that the plan is unedited, and any adapter of your own for this type.",
		"Otherwise report this as a bug.",
	]),
}
