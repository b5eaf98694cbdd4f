# METADATA
# description: Released GPU capacity may not be available again.
package capacity_gate.rules.releases_capacity

import data.capacity_gate.altered
import data.capacity_gate.calendar
import data.capacity_gate.catalog
import data.capacity_gate.in_use
import data.capacity_gate.text

title := "Capacity is given back"

level := "warn"

facts contains object.union(release, {"address": change.address, "in_use": _in_use(change.before, release)}) if {
	some change in altered.changes
	change.before.releasable
	release := _release(change)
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
	"remedy": "If another team could use it, hand it over with capacity_topology or capacity_share.",
}

_what_happens(fact) := sprintf("It %s, and that capacity may not be available again.", [_phrase(fact.how, fact)])

_in_use_now(instances) := sprintf("That gives back %s in use.", [text.counted(instances, "instance")])

_phrase("cancelled", fact) := sprintf("is cancelled (%s of %s)", [text.quantity(fact.count, fact.type), fact.type]) if {
	_has_own_unit(fact.type)
	is_number(fact.count)
} else := sprintf("is cancelled (%v x %v)", [fact.count, fact.type])

_phrase("ended", _) := "is given an end date that has passed"

_phrase("shrunk", fact) := sprintf("shrinks from %s to %s", [text.figure(fact.from), _amount(fact.to, fact.type)])

_phrase("shortened", fact) := sprintf("now ends sooner, on %s", [calendar.date(fact.end)])

_amount(value, type) := text.quantity(value, type) if {
	_has_own_unit(type)
} else := text.figure(value)

_has_own_unit(type) if catalog.counted_in(type) != "instance"
