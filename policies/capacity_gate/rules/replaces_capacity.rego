# METADATA
# description: A cancelled reservation may not be granted again, and a prepaid one is paid for twice.
package capacity_gate.rules.replaces_capacity

import data.capacity_gate.adapters
import data.capacity_gate.commitments
import data.capacity_gate.fill_changes
import data.capacity_gate.fills
import data.capacity_gate.plan_files

title := "Do not give back capacity to ask for it again"

level := "deny"

facts contains {
	"address": change.address,
	"advisory": change.before.kind == "host",
	"problem": "replaced",
	"type": change.type,
	"releasable": change.before.releasable,
	"waive": [{"address": change.address}],
} if {
	some change in commitments.changes
	change.fate == "replace"
	change.before.kind != "document"
	not fills.holds_nothing(change.before)
}

facts contains {
	"address": change.address,
	"problem": "renamed",
	"deleted": deleted,
	"waive": [{"address": change.address}],
} if {
	count(_deleted_by_name) > 0
	some change in commitments.changes
	commitments.bought(change)

	# OPA would run the rule again for each index, and runs it once as an argument.
	some deleted in object.get(_deleted_by_name, [[change.after.region, change.after.name]], set())
	deleted != change.address
}

_deleted_by_name[[change.before.region, change.before.name]] contains change.address if {
	some change in commitments.changes
	change.fate == "delete"
	is_string(change.before.name)
	not fills.holds_nothing(change.before)
}

wording := {fact: _words(fact.problem, fact) | some fact in facts}

_words("replaced", fact) := {"message": _consequence(fact.releasable), "remedy": _how_to_keep(fact.type)}

_words("renamed", fact) := {
	"message": sprintf(
		"It has the name of %s, which this plan deletes, so that capacity is given back and asked for again.",
		[fact.deleted],
	),
	"remedy": _how_to_move(fact.deleted, fact.address),
}

# Nothing moves between a fill and another type, and a moved block works only inside one state.
_how_to_move(from, to) := sprintf("Give it another name, and remove %s once this holds enough.", [from]) if {
	count({from, to} & {change.address | some change in fill_changes.listed}) == 1
} else := sprintf("Keep it with a moved block that has from = %s and to = %s.", addresses) if {
	plan_files.module_of(from) == plan_files.module_of(to)
	addresses := [plan_files.local(from), plan_files.local(to)]
} else := sprintf(
	"Keep it with a removed block that has destroy = false for %s, and an import block for %s.",
	[from, to],
)

_consequence(releasable) := "It is replaced: the live reservation is cancelled, and the new one may be refused." if {
	releasable == true
} else := "It is replaced: a second one is bought, and the first is still paid for."

_how_to_keep(type) := remedy if {
	remedy := adapters.advice[type].to_keep
} else := "Undo the change or the taint, or add the new one under another name and remove this one once that is active."
