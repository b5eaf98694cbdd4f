# METADATA
# description: GPU prices fall and hardware is replaced faster than a long discount pays back.
package capacity_gate.rules.long_term

import data.capacity_gate.calendar
import data.capacity_gate.catalog
import data.capacity_gate.commitments
import data.capacity_gate.plan
import data.capacity_gate.prices
import data.capacity_gate.settings
import data.capacity_gate.text

title := "Keep binding terms short"

level := "deny"

facts contains {
	"address": change.address,
	"shape": object.filter(change.after, {"instance_type", "region"}),
	"days": days,
	"allowed_months": months,
	"waive": [{"address": change.address}],
} if {
	some change in commitments.changes
	change.after.binds_from != null
	commitments.unknowns(change.after) == []
	days := _days(change)
	months := _allowed_months(change.after)
	days > _most_days_in(months)
}

_allowed_months(commitment) := max(earned | {settings.max_term_months}) if {
	earned := {catalog.term.earned_months | _earns_longer_term(commitment)}
}

# A right to swap is a term of a contract, which no plan can prove, so only the reviewers' quote counts.
_earns_longer_term(commitment) if {
	some quote in prices.reviewers_quotes(commitment)
	quote.swap_right == true
	quote.discount >= catalog.term.earning_discount
}

# Six calendar months can have 184 days.
_most_days_in(months) := ceil(months * 30.6)

# A new term's own length, or else all that is left of it, with any extension.
_days(change) := change.after.term_days if {
	_is_new(change)
	change.after.term_days != null
	change.after.bound_until < calendar.never
} else := ceil((change.after.bound_until - start) / calendar.day) if {
	start := max([plan.now, change.after.start])
}

_is_new(change) if commitments.bought(change)

_is_new(change) if change.before == null

wording := {fact: _words(fact) | some fact in facts}

_words(fact) := {
	"message": sprintf(
		"It cannot be cancelled for %s, and the settings allow %s.",
		[_length(fact.days), text.counted(fact.allowed_months, "month")],
	),
	"remedy": sprintf(
		"Commit for at most %s, and renew if the floor still holds.%s",
		[text.counted(_most_days_in(fact.allowed_months), "day"), _how_to_earn(fact.shape, fact.days)],
	),
}

# Over a century means that it runs to calendar.never.
_length(days) := "a time that is not known until apply" if {
	days > 36500
} else := text.counted(days, "day")

_how_to_earn(shape, days) := "" if {
	days > _most_days_in(catalog.term.earned_months)
} else := sprintf(
	" %s says that it earns %d months: if the contract agrees, a reviewer adds to capacity.quotes: %s.",
	[earning[0].address, catalog.term.earned_months, setting],
) if {
	earning := [quote |
		some quote in prices.authors_quotes(shape)
		quote.values.max_term_months == catalog.term.earned_months
		not quote.secret
	]
	setting := sprintf(
		"{instance_type: %s, region: %s, discount: %v, swap_right: true}",
		[shape.instance_type, shape.region, earning[0].values.discount],
	)
} else := sprintf(
	" Twelve months need a discount of at least %s%% and a right to swap, recorded in capacity.quotes.",
	[text.figure(catalog.term.earning_discount * 100)],
)
