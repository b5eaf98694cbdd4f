# METADATA
# description: GPU prices fall and hardware is replaced faster than a long discount pays back.
package capacity_gate.rules.long_term

import data.capacity_gate.calendar
import data.capacity_gate.catalog
import data.capacity_gate.commitments
import data.capacity_gate.plan
import data.capacity_gate.prices
import data.capacity_gate.settings
import data.capacity_gate.terms
import data.capacity_gate.text

title := "Keep binding terms short"

level := "deny"

facts contains {
	"address": change.address,
	"product": object.filter(change.after, _product_keys),
	"days_bound": _days_bound(change),
	"days": days,
	"allowed_months": months,
	"waive": [{"address": change.address}],
} if {
	some change in commitments.changes
	change.after.binds_from != null
	commitments.unknowns(change.after) == []
	days := _days(change)
	months := _allowed_months(change.after)
	days > terms.most_days_in(months)
}

_product_keys := {
	"instance_type", "region", "unit", "kind", "booking_limits", "calendar_mode",
	"sold_terms", "term_attribute", "term_is_assumed", "discount_days", "duration_days",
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

# The days for which it was bound before the plan. It is null for a new one.
_days_bound(change) := null if {
	_is_new(change)
} else := ceil((change.before.bound_until - max([plan.now, change.before.start])) / calendar.day)

wording := {fact: _words(fact) | some fact in facts}

_words(fact) := {
	"message": sprintf("%s, and the settings allow %s.", [_term(fact), text.counted(fact.allowed_months, "month")]),
	"remedy": concat("", [_fix(fact, most), _how_to_buy_a_year(fact, most), _how_to_earn(fact)]),
} if {
	most := terms.most_days_in(fact.allowed_months)
}

default _how_to_buy_a_year(_, _) := ""

# A Savings Plan has no argument for its term: that comes with its offering.
_how_to_buy_a_year(fact, most) := concat(" ", array.concat(["", _year_lookup(fact)], for_this_alone)) if {
	fact.product.kind == "savings_plan"
	fact.days_bound == null
	fact.days > 365
	for_this_alone := ["To allow a year for this one alone, its waiver has term_days: 365." | most < 365]
}

_year_lookup(fact) := concat(" ", [
	`For a year, add data "aws_savingsplans_offerings" "one_year" with durations = [31536000],`,
	`plan_types = ["Compute"], payment_options = ["No Upfront"] (or your own type and payment), and set`,
	"savings_plan_offering_id = data.aws_savingsplans_offerings.one_year.offerings[0].offering_id.",
]) if {
	fact.product.term_is_assumed
} else := "For a year, set durations = [31536000] on the aws_savingsplans_offerings that it takes its offering from."

_term(fact) := sprintf("The plan does not show its term, which may be %s", [_length(fact.days)]) if {
	fact.product.term_is_assumed
} else := sprintf("It cannot be cancelled for %s", [_length(fact.days)])

# It names only a term that is sold.
_fix(fact, most) := _fix_existing(fact.product, most - fact.days_bound) if {
	fact.days_bound != null
} else := sprintf("%s, and renew if the floor still holds.", [_shorter(fact, days, most)]) if {
	days := terms.longest_within(fact.product, most)
} else := sprintf("No term that short is sold. The shortest is %s%s. It passes if a reviewer sets %s.", [
	text.counted(terms.shortest(fact.product), "day"),
	concat("", [sprintf(", with %s", [choice]) | choice := _choice(fact.product, terms.shortest(fact.product))]),
	sprintf("max_term_months: %d", [terms.months_for(terms.shortest(fact.product))]),
])

_fix_existing(bought, room) := sprintf("Add at most %d to extension_days, and extend it again later.", [days]) if {
	bought.kind == "block"
	days := terms.longest_within(bought, room)
} else := "Leave its count and dates as they are, since the change binds it for longer."

_shorter(fact, days, most) := sprintf("Buy it with %s", [_choice(fact.product, days)]) if {
	fact.product.sold_terms
} else := sprintf("Remove commitment_info, keep time_window to at most %s", [text.counted(days, "day")]) if {
	fact.product.discount_days > most
} else := sprintf("Choose an offering of at most %s", [text.counted(days, "day")]) if {
	fact.product.kind == "block"
	not fact.product.term_attribute
} else := sprintf("Keep %s to at most %s", [_what_sets_it(fact), text.counted(days, "day")])

_what_sets_it(fact) := "duration_days and extension_days together" if {
	fact.product.duration_days != fact.days
} else := object.get(fact.product, "term_attribute", "its term")

_choice(bought, days) := [term.choice | some term in bought.sold_terms; term.days == days][0]

# Over a century means that it runs to calendar.never.
_length(days) := "a time that is not known until apply" if {
	days > 36500
} else := text.counted(days, "day")

# Quotes are for an instance type, and spend has none.
_how_to_earn(fact) := "" if {
	fact.days > terms.most_days_in(catalog.term.earned_months)
} else := "" if {
	commitments.counts_spend(fact.product)
} else := sprintf(
	" %s says that it earns %d months: if the contract agrees, a reviewer adds to capacity.quotes: %s.",
	[earning[0].address, catalog.term.earned_months, setting],
) if {
	earning := [quote |
		some quote in prices.authors_quotes(fact.product)
		quote.values.max_term_months == catalog.term.earned_months
		not quote.secret
	]
	setting := sprintf(
		"{instance_type: %s, region: %s, discount: %v, swap_right: true}",
		[fact.product.instance_type, fact.product.region, earning[0].values.discount],
	)
} else := sprintf(
	" Twelve months need a discount of at least %s%% and a right to swap, recorded in capacity.quotes.",
	[text.figure(catalog.term.earning_discount * 100)],
)
