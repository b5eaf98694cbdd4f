# METADATA
# description: Released GPU capacity may not be available again.
package capacity_gate.rules.releases_capacity

import data.capacity_gate.altered
import data.capacity_gate.calendar
import data.capacity_gate.catalog
import data.capacity_gate.fill_changes
import data.capacity_gate.fills
import data.capacity_gate.in_use
import data.capacity_gate.text

title := "Capacity is given back"

level := "warn"

facts contains object.union(release, {"address": change.address, "in_use": _in_use(change.before, release)}) if {
	some change in altered.changes
	change.before.releasable
	not fills.is_fill(change.before)
	release := _release(change)
}

# A fill can give back only what it holds, whatever its target.
facts contains object.union(_release_of_fill(change), {"address": change.address, "in_use": 0}) if {
	some change in fill_changes.listed
	change.fate in {"delete", "stay"}
	fills.held_count(change.before) > 0
}

facts contains {"address": change.address, "in_use": 0, "how": "at_risk", "held": held, "least": least} if {
	some change in fill_changes.listed
	fill_changes.may_give_back_all(change)
	held := fills.held_count(change.after)
	least := change.after.least_count
}

facts contains {"address": change.address, "in_use": 0, "how": "in_doubt", "count": lost, "unknown": unknown} if {
	some change in fill_changes.listed
	not fill_changes.may_give_back_all(change)
	lost := fills.in_doubt(change.after)
	lost > 0
	unknown := change.after.doubt.unknown
}

_release_of_fill(change) := {"how": "ended"} if {
	change.fate == "stay"
	change.after == null
} else := {"how": "given_back", "parts": parts} if {
	parts := fill_changes.given_back(change)
	parts != []
} else := {"how": "shortened", "end": change.after.end} if {
	change.after.end < change.before.end
}

default _in_use(_, _) := 0

_in_use(held, release) := in_use.given_back(held, object.get(release, "to", 0))

_release(change) := {"how": "cancelled", "count": change.before.count, "type": change.before.instance_type} if {
	change.fate == "delete"
} else := _release_in_place(change.before, change.after) if {
	change.fate == "stay"
}

_release_in_place(before, after) := {"how": "ended"} if {
	after == null
} else := {"how": "shrunk", "from": before.count, "to": after.count, "type": before.instance_type} if {
	is_number(after.count)
	after.count < before.count
} else := {"how": "shortened", "end": after.end} if {
	after.end < before.end
}

wording := {fact: _words(fact) | some fact in facts}

_words(fact) := {
	"message": sprintf("%s %s", [_what_happens(fact), _in_use_now(fact.in_use)]),
	"remedy": "Keep what is in use, or move that work first. It runs on, but has no guarantee once it stops.",
} if {
	fact.in_use > 0
} else := {
	"message": _what_happens(fact),
	"remedy": sprintf("Set min_count to %d or less to keep them.", [fact.held]),
} if {
	fact.how == "at_risk"
} else := {
	"message": _what_happens(fact),
	"remedy": "Write the values out, or first apply what they depend on with -target.",
} if {
	fact.how == "in_doubt"
} else := {
	"message": _what_happens(fact),
	"remedy": "If another team could use it, share it with capacity_share.",
} if {
	fact.how == "given_back"
} else := {
	"message": _what_happens(fact),
	"remedy": "If another team could use it, hand it over with capacity_topology or capacity_share.",
}

_what_happens(fact) := sprintf("It %s, and that capacity may not be available again.", [_phrase(fact.how, fact)])

_in_use_now(instances) := sprintf("That gives back %s in use.", [text.counted(instances, "instance")])

_phrase("cancelled", fact) := sprintf("is cancelled (%s of %s)", [text.quantity(fact.count, fact.type), fact.type]) if {
	_has_own_unit(fact.type)
	is_number(fact.count)
} else := sprintf("is cancelled (%v x %v)", [fact.count, fact.type])

_phrase("given_back", fact) := sprintf("gives back %s", [text.some_of(places)]) if {
	places := [sprintf("%d x %s in %s", [part.count, part.instance_type, part.zone]) | some part in fact.parts]
}

_phrase("at_risk", fact) := sprintf(
	"may give back its %s if it cannot reach its min_count of %d",
	[text.counted(fact.held, "instance"), fact.least],
)

_phrase("in_doubt", fact) := sprintf(
	"may give back up to %s, since the plan does not show its %s",
	[text.counted(fact.count, "instance"), text.some_of(fact.unknown)],
)

_phrase("ended", _) := "is given an end date that has passed"

_phrase("shrunk", fact) := sprintf("shrinks from %s to %s", [text.figure(fact.from), _amount(fact.to, fact.type)])

_phrase("shortened", fact) := sprintf("now ends sooner, on %s", [calendar.date(fact.end)])

_amount(value, type) := text.quantity(value, type) if {
	_has_own_unit(type)
} else := text.figure(value)

_has_own_unit(type) if catalog.counted_in(type) != "instance"
