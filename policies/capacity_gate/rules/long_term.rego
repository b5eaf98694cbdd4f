# METADATA
# title: Keep binding terms short
# description: GPU prices fall and hardware is replaced faster than a long discount pays back.
package capacity_gate.rules.long_term

import data.capacity_gate.calendar
import data.capacity_gate.commitments
import data.capacity_gate.plan
import data.capacity_gate.rates
import data.capacity_gate.settings
import data.capacity_gate.waiver
import data.capacity_gate.words

level := "deny"

findings contains {
	"address": change.address,
	"message": sprintf("It cannot be cancelled for %s, and the settings allow %s.", [_length(days), words.counted(months, "month")]),
	"remedy": sprintf("Commit for at most %s, and renew if the floor still holds.%s", [words.counted(_longest(months), "day"), _how_to_earn(change.after, days)]),
	"waivers": [waiver.suggest("long_term", change.address, {})],
} if {
	some change in commitments.changes
	change.after.binds_from != null
	commitments.unknowns(change.after) == []
	days := _days(change)
	months := _months(change.after)
	days > _longest(months)
}

_earned_months := 12

# A right to swap is a term of a contract, which no plan can prove, so only the reviewers' quote counts.
_months(commitment) := max([_earned_months, settings.max_term_months]) if {
	some quote in rates.agreed(commitment)
	_earns(quote)
} else := settings.max_term_months

_earns(quote) if {
	quote.swap_right == true
	quote.discount >= 0.4
}

_how_to_earn(commitment, days) := "" if {
	days > _longest(_earned_months)
} else := sprintf(" %s says that it earns 12 months: if the contract agrees, a reviewer adds to capacity.quotes: %s.", [quote.address, line]) if {
	quote := [quote | some quote in rates.offered(commitment); quote.values.max_term_months == _earned_months; not quote.secret][0]
	line := sprintf("{instance_type: %s, region: %s, discount: %v, swap_right: true}", [commitment.instance_type, commitment.region, quote.values.discount])
} else := " Twelve months need a discount of at least 40% and a right to swap, recorded in capacity.quotes."

# Six calendar months can have 184 days.
_longest(months) := ceil(months * 30.6)

_days(change) := change.after.term_days if {
	_new(change)
	change.after.term_days != null
	change.after.bound_until < calendar.never
} else := ceil((change.after.bound_until - max([plan.now, change.after.start])) / calendar.day)

_new(change) if commitments.bought(change)

_new(change) if change.before == null

_length(days) := "a time that is not known until apply" if {
	days > 36500
} else := words.counted(days, "day")
