# METADATA
# title: Keep binding terms short
# description: GPU prices fall and hardware is replaced faster than a long discount pays back.
package capacity_gate.rules.long_term

import data.capacity_gate.calendar
import data.capacity_gate.commitments
import data.capacity_gate.plan
import data.capacity_gate.settings
import data.capacity_gate.waiver
import data.capacity_gate.words

level := "deny"

findings contains {
	"address": change.address,
	"message": sprintf("It cannot be cancelled for %s, and the settings allow %s.", [_length(days), words.counted(months, "month")]),
	"remedy": sprintf("Commit for at most %s, and renew if the floor still holds.", [words.counted(_longest(months), "day")]),
	"waivers": [waiver.suggest("long_term", change.address, {})],
} if {
	some change in commitments.changes
	change.after.binds_from != null
	commitments.unknowns(change.after) == []
	days := _days(change)
	months := settings.max_term_months
	days > _longest(months)
}

# Six calendar months can have 184 days.
_longest(months) := ceil(months * 30.6)

_days(change) := change.after.term_days if {
	commitments.bought(change)
	change.after.term_days != null
	change.after.bound_until < calendar.never
} else := ceil((change.after.bound_until - max([plan.now, change.after.start])) / calendar.day)

_length(days) := "a time that is not known until apply" if {
	days > 36500
} else := words.counted(days, "day")
