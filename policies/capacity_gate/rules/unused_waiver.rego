# METADATA
# title: A waiver waives nothing
# description: It has a mistake in it, or it is left over and may approve something that nobody reviewed.
package capacity_gate.rules.unused_waiver

import data.capacity_gate.calendar
import data.capacity_gate.plan
import data.capacity_gate.waiver

level := "warn"

# Takes the indexes of the waivers that the plan relies on.
given(used) := {finding |
	some entry in waiver.listed
	not entry.index in used
	text := _text(entry)
	finding := {
		"address": entry.place,
		"message": sprintf("The waiver of %s for %s %s.", [entry.rule, entry.address, text[0]]),
		"remedy": text[1],
	}
}

_text(entry) := [sprintf("expired after %s", [calendar.last_day(entry.expires)]), "Remove it, or have a reviewer renew it."] if {
	plan.now >= calendar.through(entry.expires)
} else := ["matches nothing in this plan", "Check its rule, address, up_to and held_until. Remove it unless it is for another state."]
