# METADATA
# title: The terms that a commitment is sold for
package capacity_gate.terms

import data.capacity_gate.catalog

# The longest term of at most so many days that can be bought. It is undefined if none is that short.
longest_within(commitment, days) := max({term.days | some term in commitment.sold_terms; term.days <= days}) if {
	commitment.sold_terms
} else := longest if {
	longest := _longest_length(commitment, days)
	longest >= shortest(commitment)
	not commitment.sold_terms
}

_longest_length(commitment, days) := _longest_block(days) if {
	commitment.kind == "block"
} else := min([days, catalog.calendar_mode.max_duration_days]) if {
	commitment.calendar_mode
} else := days

# Past two weeks, blocks are sold by the week.
_longest_block(days) := min([days - (days % 7), catalog.block.max_duration_days]) if {
	days > catalog.block.max_daily_step_days
} else := days

shortest(commitment) := min({term.days | some term in commitment.sold_terms}) if {
	commitment.sold_terms
} else := least if {
	commitment.booking_limits == "future"
	least := catalog.future.min_commitment_days[catalog.series(commitment.instance_type)]
} else := 1

# The most days that so many months have. Six calendar months can have 184.
most_days_in(months) := ceil(months * 30.6)

# The fewest whole months that have so many days.
months_for(days) := floor((days - 1) / 30.6) + 1
