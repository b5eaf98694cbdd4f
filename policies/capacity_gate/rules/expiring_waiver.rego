# METADATA
# title: A waiver is about to expire
# description: Once it has, the next plan is denied, whatever that plan changes.
package capacity_gate.rules.expiring_waiver

import data.capacity_gate.calendar
import data.capacity_gate.plan
import data.capacity_gate.waiver

level := "warn"

_notice_days := 14

# Takes the indexes of the waivers that the plan relies on.
given(used) := {finding |
	some entry in waiver.active
	entry.index in used
	calendar.through(entry.expires) - plan.now <= _notice_days * calendar.day
	finding := {
		"address": entry.place,
		"message": sprintf("The waiver of %s for %s lasts only through %s.", [entry.rule, entry.address, calendar.last_day(entry.expires)]),
		"remedy": "Fix what it waives, or have a reviewer renew it.",
	}
}
