# METADATA
# title: The facts that stand after the waivers
package capacity_gate.waived

import data.capacity_gate.commitments
import data.capacity_gate.facts
import data.capacity_gate.shares
import data.capacity_gate.waiver
import data.capacity_gate.waiver_scope

standing := facts.listed if {
	waiver.listed == []
} else := [item |
	waived := {match.item | some match in _matches}
	some i, item in facts.listed
	not i in waived
	_applies(object.get(item.fact, "if_waiver", null))
]

# A rule about waivers cannot know which ones the other rules use, so its fact says which case it is for.
_applies(null) := true

_applies(condition) if {
	is_used := condition.index in _used_indexes
	condition.used == is_used
}

# The waivers that the plan relies on.
used := [object.filter(entry, {"rule", "address", "up_to", "expires", "held_until", "reason"}) |
	some entry in waiver.active
	entry.index in _used_indexes
]

_used_indexes := union({
	{match.waiver | some match in _matches},
	{index | some list in shares.after; some share in list; some index in share.waivers},
	{entry.index |
		some entry in waiver.declarations
		some change in commitments.changes
		waiver.matches(entry, change.address)
		not _is_unsized(change.after)
	},
})

_is_unsized(commitment) if {
	commitment != null
	commitments.unknowns(commitment) != []
}

_matches := {{"item": i, "waiver": entry.index} |
	some entry in waiver.active

	# The model has applied these already: one takes instances out of a pool, and the other declares a shape.
	not entry.rule in {"above_floor", "unsized"}
	some i, item in facts.listed
	item.rule == entry.rule
	not item.fact.if_waiver
	address := facts.address(item)
	waiver.matches(entry, address)
	count(waiver_scope.unmet(_unmet_by_fact(entry, item.fact), address)) == 0
}

# A limit on cost has no instances, so its waiver's up_to is held against the fact's dollars.
_unmet_by_fact(entry, fact) := object.remove(entry, {"up_to"}) if {
	fact.dollars <= entry.up_to
} else := entry
