# METADATA
# description: A floor limits instances in one pool. This limits the bill for all of them.
package capacity_gate.rules.above_monthly_cost

import data.capacity_gate.billed
import data.capacity_gate.calendar
import data.capacity_gate.cost_cuts
import data.capacity_gate.cost_limits
import data.capacity_gate.monthly_costs
import data.capacity_gate.overlaps
import data.capacity_gate.plan
import data.capacity_gate.text

title := "Keep the monthly cost under max_monthly_cost"

level := "deny"

# The address is the limit's. A waiver for one resource would let every smaller addition through with it.
facts contains {
	"address": "capacity.max_monthly_cost",
	"secret": true in {line.secret | some side in monthly_costs.total; some line in side; line.hourly != null},
	"limit": cost_limits.monthly,
	"month": dearest_month,
	"dollars": dearest,
	"waive": [{"address": "capacity.max_monthly_cost", "up_to": ceil(dearest)}],
	"cuts": _cuts,
	"edits": cost_cuts.edits(_cuts),
} if {
	is_number(cost_limits.monthly)
	dearest := max([month.after | some month in _breaches])
	first := min({i | some i, month in _breaches; month.after == dearest})
	dearest_month := _breaches[first]
}

_breaches := _over_the_limit(monthly_costs.total.after)

_over_the_limit(lines) := [month |
	some month in monthly_costs.months({"before": monthly_costs.total.before, "after": lines})
	month.after > cost_limits.monthly
	monthly_costs.raised(month)
]

# Cutting what a discount covers saves nothing. Where the first cuts fall short for that, they are made as if nothing
# were netted, which is sure to pass.
_cuts := cuts if {
	cuts := _cuts_for(_breaches)
	_are_enough(cuts)
} else := _cuts_for(_over_the_limit(monthly_costs.gross_lines(billed.after)))

_are_enough(_) if not overlaps.may_be_in(billed.after)

_are_enough(cuts) if _over_the_limit(monthly_costs.lines(cost_cuts.applied(cuts, billed.after, billed.before))) == []

# Each month that is over needs its own cuts. Where there are too many to work out, undoing every addition passes.
_cuts_for(months) := cost_cuts.deepest([cut | some month in months; some cut in _cuts_in(month)]) if {
	count(months) * count(_priced) <= 50000
} else := [cost_cuts.whole(_cause(change, 0)) | some change in _priced]

# Going back to the cost before the plan is enough, even where that is over the limit.
_cuts_in(month) := cost_cuts.spread(causes, month.after - max([cost_limits.monthly, month.before])) if {
	causes := [_cause(change, month.at) | some change in _priced]
}

_priced := [object.union(change, {"hourly": hourly, "hourly_before": _hourly_or_0(change.previous)}) |
	some change in billed.changed
	hourly := monthly_costs.hourly(change.held)
]

default _hourly_or_0(_) := 0

_hourly_or_0(held) := monthly_costs.hourly(held)

_cause(change, at) := object.union(cause, cost_cuts.count_dial(change.held, change.previous, cost)) if {
	cost := change.hourly * monthly_costs.hours(change.held, at)
	cost_before := sum([(change.hourly_before * monthly_costs.hours(change.previous, at)) | change.previous != null])
	cause := {"address": change.held.address, "is_new": change.previous == null, "added": cost - cost_before}
}

wording := {fact: _words(fact) | some fact in facts}

_words(fact) := {
	"message": sprintf("The monthly cost goes from %s to %s%s, which is %s over the limit of %s.%s", [
		text.dollars(fact.month.before),
		text.dollars(fact.month.after),
		_from(fact.month.at),
		text.dollars(fact.month.after - fact.limit),
		text.dollars(fact.limit),
		_how_fills_count,
	]),
	"remedy": text.cost_fix(fact.cuts, "max_monthly_cost", fact.month.after),
}

_from(at) := sprintf(" from %s", [calendar.date(at)]) if {
	at > plan.now
} else := ""

default _how_fills_count := ""

_how_fills_count := " A fill counts once, with its whole target at its dearest type." if {
	true in {line.at_dearest | some line in monthly_costs.total.after}
}
