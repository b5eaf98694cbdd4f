# METADATA
# description: If the gate cannot tell how much a resource reserves, it cannot compare that with a floor.
package capacity_gate.rules.unsized

import data.capacity_gate.accounting
import data.capacity_gate.adapters
import data.capacity_gate.commitments
import data.capacity_gate.declarations
import data.capacity_gate.fills
import data.capacity_gate.model.floors
import data.capacity_gate.unsized_holdings
import data.capacity_gate.waiver

title := "A commitment's size must be in the plan"

level := "deny"

facts contains {
	"address": change.address,
	"advisory": _needs_no_size(change.after),
	"problem": _problem(change.after),
	"type": change.type,
	"reason": object.get(change.after, "unsized_reason", null),
	"unknowns": unknowns,
	"waive": [_declaration(change.after)],
} if {
	count(commitments.unsized_keys.after) > 0
	some change in commitments.changes
	change.after.key in commitments.unsized_keys.after
	unknowns := commitments.unknowns(change.after)
	_new_or_changed(change)
}

# What is already held may have no size either, and then a pool's total is too low.
facts contains {
	"address": held.commitment.address,
	"advisory": _only_warns(held),
	"problem": "held",
	"kind": held.commitment.kind,
	"beside": held.beside,
	"waive": [_declaration(held.commitment)],
} if {
	some held in unsized_holdings.listed
	_is_worth_saying(held)
}

facts contains {"address": address, "problem": "lost"} if some address in accounting.lost

_new_or_changed(change) if commitments.bought(change)

_new_or_changed(change) if change.after != change.before

_is_worth_saying(held) if count(held.beside) > 0

_is_worth_saying(held) if held.commitment.kind == "block"

default _only_warns(_) := true

_only_warns(held) := false if {
	held.certain
	count(held.beside) > 0
}

default _needs_no_size(_) := false

# With no floor that it may fall under, it would only warn whatever its size.
_needs_no_size(commitment) if {
	commitment.warns_without_floor
	not unsized_holdings.may_have_floor(commitment)
}

# Spend whose amount is not known would be no better off with a floor, so its adapter's reason does not apply.
_problem(commitment) := "no_adapter" if {
	commitment.kind == "unadapted"
} else := "unknown_values" if {
	commitments.counts_spend(commitment)
	commitment.count == null
} else := "floor_deferred" if {
	commitments.counts_spend(commitment)
	some read in floors.deferred
	floors.may_cover(read, commitment)
} else := "adapters_reason" if {
	commitment.unsized_reason
} else := "unknown_values"

# The placeholders are not valid settings, so the waiver cannot be used until they are filled in.
_declaration(commitment) := object.union(object.remove(_blanks(commitment), {"instance_type"}), types) if {
	fills.is_fill(commitment)
	commitment.instance_type == null
	known := [type | some type in commitment.instance_types; type != null]
	types := {"instance_types": array.concat(known, [waiver.placeholders.instance_type])}
} else := _blanks(commitment)

_blanks(commitment) := object.union(
	{"address": commitment.address},
	object.filter(waiver.placeholders, declarations.open_keys(commitment)),
)

wording := {fact: _words(fact.problem, fact) | some fact in facts}

_words("adapters_reason", fact) := adapters.advice[fact.type][fact.reason]

_words("floor_deferred", _) := {
	"message": "A Savings Plan commits dollars an hour, and its floor is not read until apply.",
	"remedy": "Take depends_on, and references to changing resources, off the floor and the module that holds it.",
}

_words("no_adapter", fact) := {
	"message": sprintf("%s commits money, and these rules cannot read it.", [fact.type]),
	"remedy": concat("", [
		"Use a resource type that the gate can size. If it is outside every pool, its waiver has count: 0.",
		_how_to_declare(fact.type),
	]),
}

_words("unknown_values", fact) := {
	"message": sprintf("Its %s cannot be known from the plan.", [concat(" and ", fact.unknowns)]),
	"remedy": "Use literals or variables, not values that are computed at apply.",
}

_words("held", fact) := {
	"message": sprintf(
		"The state does not show the size of what it holds, so that is missing from its pool's total.%s",
		[_added_beside(sort(fact.beside))],
	),
	"remedy": object.get(_how_to_show, fact.kind, "State its type, count and region in its own arguments."),
}

_words("lost", _) := {
	"message": "It commits money, and the rules could not account for it.",
	"remedy": concat(" ", [
		"Check that the plan is unedited, and any adapter of your own for this type.",
		"Otherwise report this as a bug.",
	]),
}

_how_to_show := {
	"block": "Move it to a capacity_block with a `moved` block.",
	"document": "Give its reservations a literal type and count, or import them as Terraform resources.",
	"unadapted": "Use a release of these rules that reads it, or an adapter of your own.",
}

_added_beside(addresses) := "" if {
	addresses == []
} else := sprintf(" So %s cannot be held to the floor.", addresses) if {
	count(addresses) == 1
} else := sprintf(" So %s and %d more cannot be held to the floor.", [addresses[0], count(addresses) - 1])

_how_to_declare(type) := ` To count it in slots, its waiver has instance_type: "slot:bigquery".` if {
	startswith(type, "google_bigquery_")
} else := ""
