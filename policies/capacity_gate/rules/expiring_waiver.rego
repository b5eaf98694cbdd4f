# METADATA
# description: Once a waiver has expired, a plan that needs it is denied, whatever that plan changes.
package capacity_gate.rules.expiring_waiver

import data.capacity_gate.calendar
import data.capacity_gate.plan
import data.capacity_gate.waiver

title := "A waiver is about to expire"

level := "warn"

_notice_days := 14

facts contains {"address": entry.place, "entry": entry, "if_waiver": {"index": entry.index, "used": true}} if {
	some entry in waiver.active
	calendar.through(entry.expires) - plan.now <= _notice_days * calendar.day
}

wording := {fact: _words(fact) | some fact in facts}

_words(fact) := {
	"message": sprintf(
		"The waiver of %s for %s lasts only through %s.",
		[fact.entry.rule, fact.entry.address, calendar.last_day(fact.entry.expires)],
	),
	"remedy": "Fix what it waives, or have a reviewer renew it.",
}
