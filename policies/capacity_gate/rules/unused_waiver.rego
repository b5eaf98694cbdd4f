# METADATA
# description: It has a mistake in it, or it is left over and may approve something that nobody reviewed.
package capacity_gate.rules.unused_waiver

import data.capacity_gate.calendar
import data.capacity_gate.plan
import data.capacity_gate.waiver

title := "A waiver waives nothing"

level := "warn"

facts contains {
	"address": entry.place,
	"entry": entry,
	"expired": plan.now >= calendar.through(entry.expires),
	"if_waiver": {"index": entry.index, "used": false},
} if {
	some entry in waiver.listed
}

wording := {fact: _words(fact.entry, fact.expired) | some fact in facts}

_words(entry, true) := {
	"message": sprintf(
		"The waiver of %s for %s expired after %s.",
		[entry.rule, entry.address, calendar.last_day(entry.expires)],
	),
	"remedy": "Remove it, or have a reviewer renew it.",
}

_words(entry, false) := {
	"message": sprintf("The waiver of %s for %s matches nothing in this plan.", [entry.rule, entry.address]),
	"remedy": "Check its rule, address, up_to and held_until. Remove it unless it is for another state.",
}
