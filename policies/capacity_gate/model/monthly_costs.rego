# METADATA
# title: What is billed by the hour, for a month of 730 hours
# description: A block is paid up front, so it has no part in this.
package capacity_gate.monthly_costs

import data.capacity_gate.billed
import data.capacity_gate.calendar
import data.capacity_gate.fill_prices
import data.capacity_gate.groups
import data.capacity_gate.overlaps
import data.capacity_gate.plan
import data.capacity_gate.prices
import data.capacity_gate.timeline

# Rounding can part two equal totals by a cent.
_noise := 0.015

total := {"before": lines(billed.before), "after": lines(billed.after)}

# METADATA
# description: |
#   Holdings as the lines of a bill. Each has its shape, whether it is `secret`, and the `hourly` dollars for all of
#   its instances, which are null where it has no price. A priced one has its `source`, `start` and `end`.
#   One that `is_credit` takes off what a discount and a reservation both count.
lines(list) := array.concat(gross_lines(list), credits) if {
	credits := [{"hourly": credit.size, "start": credit.start, "end": credit.end, "is_credit": true, "secret": false} |
		overlaps.may_be_in(list)
		spans := [{"held": held, "start": held.start, "end": held.end, "size": hourly(held)} | some held in list]
		some credit in overlaps.credits(spans)
	]
}

gross_lines(list) := array.concat(unpriced, priced) if {
	typed := fill_prices.billed_as(list)
	shapes := {object.filter(held, _shape_keys) | some held in typed}
	rates := {shape: _rate(shape) | some shape in shapes; shape.kind != "block"}
	unpriced := [object.union(shape, {"hourly": null}) | some shape, rate in rates; rate == null]
	priced := [_line(group, rate) |
		# With no price there is nothing to add up, which saves sorting a large plan.
		count(unpriced) < count(rates)
		some group in _groups(typed)
		rate := rates[object.filter(group.alike, _shape_keys)]
		rate != null
	]
}

_shape_keys := prices.shape_keys | {"secret", "hourly_spend", "at_dearest"}

_group_keys := _shape_keys | {"start", "end"}

_rate(shape) := {"source": "own_price"} if {
	is_number(shape.hourly_spend)
} else := rate if {
	rate := prices.rate(shape)
} else := null

# Holdings that differ only in their count.
_groups(list) := [{"alike": alike, "counts": counts} |
	keys := [object.filter(held, _group_keys) | some held in list]
	some alike, counts in groups.by_key([held.count | some held in list], keys)
]

_line(group, rate) := object.union(group.alike, {"hourly": _hourly(group, rate), "source": rate.source})

_hourly(group, rate) := group.alike.hourly_spend * count(group.counts) if {
	is_number(group.alike.hourly_spend)
} else := rate.hourly * sum(group.counts)

# The dollars an hour for all of one holding. It is undefined for a block, and for one with no price.
hourly(held) := _hourly({"alike": shape, "counts": [held.count]}, _rate(shape)) if {
	held.kind != "block"
	shape := object.filter(fill_prices.dearest(held), _shape_keys)
}

# The hours that a holding is billed for in the month from an instant.
hours(held, at) := max([0, min([held.end, month_end]) - max([held.start, at])]) / calendar.hour if {
	month_end := at + (calendar.month_hours * calendar.hour)
}

# METADATA
# description: |
#   Takes the lines `before` and `after` the plan. It gives the dollars `before` and `after` for the month from `at`:
#   for now, and for each later instant at which a month's cost turns. So the dearest month is among them.
months(sides) := [month |
	turns := {side: _turns(list) | some side, list in sides}
	times := sort({0} | {max([0, turn.hour]) | some list in turns; some turn in list})
	before := _costs(turns.before, times)
	after := _costs(turns.after, times)
	some i, elapsed in times
	month := {"at": plan.now + round(elapsed * calendar.hour), "before": before[i], "after": after[i]}
]

# As a month slides later, its cost changes at a steady rate until either end of it meets either end of a line.
_turns(list) := [turn |
	some line in list
	line.hourly != null
	some [at, sign] in [[max([line.start, plan.now]), 1], [line.end, -1]]
	at < calendar.never
	some turn in _turns_at(at, sign * line.hourly)
]

_turns_at(at, slope) := [{"hour": hour - calendar.month_hours, "slope": slope}, {"hour": hour, "slope": 0 - slope}] if {
	hour := (at - plan.now) / calendar.hour
}

# A month's cost is the sum of slope * (time - hour) over the turns so far, which two running sums give for all times.
_costs(turns, times) := [cents((elapsed * slopes[n]) - offsets[n]) |
	# The second item sorts each time after the turns that it ties with.
	steps := sort(array.concat([[turn.hour, 0, turn.slope] | some turn in turns], [[at, 1, 0] | some at in times]))
	asked := [i | some i, step in steps; step[1] == 1]
	slopes := timeline.running_sums([slope | some [_, _, slope] in steps], asked)
	offsets := timeline.running_sums([(hour * slope) | some [hour, _, slope] in steps], asked)
	some n, elapsed in times
]

cents(dollars) := round(dollars * 100) / 100

raised(month) if month.after - month.before > _noise

# METADATA
# description: |
#   The month that shows the plan's change: the dearest that it raises, or else the one that it lowers most, or else
#   the dearest of all.
telling(sides) := _first_with_most(up, [month.after | some month in up], sides) if {
	up := [month | some month in months(sides); raised(month)]
	up != []
} else := _first_with_most(down, [(month.before - month.after) | some month in down], sides) if {
	down := [month | some month in months(sides); month.before - month.after > _noise]
	down != []
} else := _first_with_most(each, [month.after | some month in each], sides) if {
	each := months(sides)
}

# Of months that tie, one that begins as something starts is the easiest to recognise.
_first_with_most(candidates, scores, sides) := candidates[first] if {
	starts := {max([line.start, plan.now]) | some list in sides; some line in list}
	most := max(scores)
	[_, first] := min({[_rank(candidates[i].at, starts), i] | some i, score in scores; most - score < _noise})
}

_rank(at, starts) := 0 if {
	at in starts
} else := 1
