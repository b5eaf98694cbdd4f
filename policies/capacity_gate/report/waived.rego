# METADATA
# title: The facts that stand after the waivers
package capacity_gate.waived

import data.capacity_gate.commitments
import data.capacity_gate.facts
import data.capacity_gate.holdings
import data.capacity_gate.waiver

standing := [item |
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
	{index | some held in holdings.after; some index in held.waivers},
	{entry.index |
		some entry in waiver.declarations
		some change in commitments.changes
		waiver.matches(entry, change.address)
	},
})

_matches := {{"item": i, "waiver": entry.index} |
	some entry in waiver.active

	# The model has applied these already: one takes instances out of a pool, and the other declares a shape.
	not entry.rule in {"above_floor", "unsized"}
	_within_bounds(entry)
	some i, item in facts.listed
	item.rule == entry.rule
	not item.fact.if_waiver
	waiver.matches(entry, facts.address(item))
}

# A waiver lapses if what it matches ends after held_until, or is more than up_to.
_within_bounds(entry) if {
	matched := [subject |
		some change in commitments.changes
		waiver.matches(entry, change.address)
		subject := commitments.subject(change)
		subject != null
	]
	every commitment in matched {
		waiver.covers(entry, commitment)
	}
	_within_count(entry, [commitment.count | some commitment in matched])
}

_within_count(entry, _) if not entry.up_to

_within_count(entry, counts) if sum(counts) <= entry.up_to
