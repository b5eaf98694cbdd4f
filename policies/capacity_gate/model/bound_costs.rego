# METADATA
# title: The dollars that cannot be cancelled
# description: A block counts with its whole fee until it ends. Any other term counts with the hours that are left.
package capacity_gate.bound_costs

import data.capacity_gate.billed
import data.capacity_gate.calendar
import data.capacity_gate.monthly_costs
import data.capacity_gate.overlaps
import data.capacity_gate.plan
import data.capacity_gate.prices

total := charges(billed.before, billed.after)

# METADATA
# description: |
#   The charges `before` and `after` the plan. Each has what it is for as `held`, its `dollars`, which are null where
#   it has no price, their `source`, whether they are the most that it may be as `is_cap`, and whether it is `secret`.
#   A fee that is not paid yet names the attribute that caps it, as `cap`. One that `is_credit` is for no holding:
#   it takes off what a discount and a reservation both count.
charges(before, after) := {"before": _netted(bound_before), "after": _netted(bound_after)} if {
	bound_before := among(before)
	previous := {held.key: held | some held in bound_before}
	bound_after := [_as_committed(held, previous) | some held in among(after)]
}

dollars(list) := monthly_costs.cents(sum([charge.dollars | some charge in list; charge.dollars != null]))

# The holdings of a list that cannot be cancelled.
among(list) := [held | billed.has_terms; now := plan.now; some held in list; held.bound_until > now]

# The commitment of an AWS future-dated request does not grow with its count.
_as_committed(held, previous) := object.union(held, {"count": min([held.count, was.count])}) if {
	held.kind == "future"
	held.cloud == "aws"
	was := previous[held.key]
	was.id == held.id
} else := held

_netted(list) := array.concat(_charges(list), credits) if {
	credits := [{"dollars": credit.size * hours, "is_credit": true, "secret": false, "is_cap": false, "source": null} |
		overlaps.may_be_in(list)
		some credit in overlaps.credits([_span(held) | some held in list])
		hours := (credit.end - credit.start) / calendar.hour
	]
}

# It is undefined for a term with no price, and for one whose dates only bracket it.
_span(held) := {"held": held, "start": held.start, "end": held.bound_until, "size": monthly_costs.hourly(held)} if {
	held.bound_until < calendar.never
	_length(held, plan.now) == held.bound_until - max([held.start, plan.now])
}

_charges(list) := [object.union({"held": held, "secret": held.secret, "is_cap": false, "source": null}, charge) |
	some held in list
	some charge in _of(held)
]

_of(held) := [_fee(held, fee) | some fee in _fees(held)] if {
	held.kind == "block"
} else := [_term(held)]

# A block that shows no fees has one that is not known, for all of its days.
_fees(held) := held.fees if {
	is_array(held.fees)
} else := [{"days": _length(held, held.start) / calendar.day, "dollars": _own_fee(held), "secret": false}]

_own_fee(held) := (held.hourly_rate * held.count) * (_length(held, held.start) / calendar.hour) if {
	is_number(held.hourly_rate)
} else := null

# A block has its own price, which is not the on-demand one, so only the reviewers can stand in for it.
_fee(held, fee) := object.union(_own(fee), {"dollars": fee.dollars, "secret": true in {held.secret, fee.secret}}) if {
	is_number(fee.dollars)
} else := {"dollars": ((prices.quoted(held) * held.count) * fee.days) * 24, "source": "reviewers_quote"} if {
	not fee.cap
	held.bound_until < calendar.never
} else := object.union(object.filter(fee, {"cap"}), {"dollars": null})

_own(fee) := {"source": "price_cap", "is_cap": true, "cap": fee.cap} if {
	fee.cap
} else := {"source": "fee"}

_term(held) := {"dollars": left, "source": _source(held), "is_cap": is_cap} if {
	held.bound_until < calendar.never
	left := monthly_costs.hourly(held) * (_length(held, plan.now) / calendar.hour)
	is_cap := true in object.filter(held, {"term_is_assumed", "term_is_cap"})
} else := {"dollars": null}

_source(held) := "own_price" if {
	is_number(held.hourly_spend)
} else := prices.rate(held).source

# The seconds of a term from an instant on. Where its start is not known, its dates only bracket it.
_length(held, from) := min([held.bound_until - from, held.term_days * calendar.day]) if {
	held.start == 0
	is_number(held.term_days)
} else := held.bound_until - plan.now if {
	held.start == 0
} else := max([0, held.bound_until - max([held.start, from])])
