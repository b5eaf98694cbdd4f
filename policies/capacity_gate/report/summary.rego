# METADATA
# title: What a reviewer needs to know of each pool
package capacity_gate.summary

import data.capacity_gate.calendar
import data.capacity_gate.holdings
import data.capacity_gate.plan
import data.capacity_gate.pools
import data.capacity_gate.prices
import data.capacity_gate.text

rows := [_row(pool) | some pool in pools.listed]

key(pool) := pool.key

change(pool, level) := text.pool_change(pools.figures(pool, level))

_row(pool) := {"key": key(pool), "label": "A pool with sensitive values", "sensitive": true, "changed": true} if {
	pool.secret
} else := object.union_n([
	object.filter(pool, {"key", "instance_types", "region", "zones", "unit", "floor", "origin"}),
	_at_level(pool, _level_shown(pool)),
	_term(pool.after),
	{
		"label": pools.label(pool),
		"changed": _sizes(pool.before) != _sizes(pool.after),
		"waived_instances": sum([(held.count - held.counted) | some held in pool.after]),
		"released_instances": _released(pool),
		"bound_instances": sum([held.count | some held in pool.after; held.bound_until > plan.now]),
		"counts_other_states": holdings.counts_other_states,
		"evidence": _evidence(pool),
		"caveats": _caveats(pool),
	},
])

# Where the pool is furthest over its floor, or else fullest.
_level_shown(pool) := pools.violation(pool) if {
	pool.floor != null
} else := pools.highest(pool) if {
	pool.levels != []
} else := {"at": plan.now, "before": 0, "after": 0}

_at_level(pool, level) := {
	"before": level.before,
	"after": level.after,
	"at": calendar.timestamp(level.at),
	"from": _date_if_later(level.at),
	"change": change(pool, level),
	"monthly_cost": _monthly_cost(pool, level.at),
}

_date_if_later(at) := calendar.date(at) if {
	at > plan.now
} else := null

_monthly_cost(pool, at) := {"before": cost.before, "after": cost.after, "basis": basis} if {
	cost := prices.monthly_cost(pool, at)
	basis := concat(" and ", sort([phrase | some source, phrase in _price_sources; source in cost.sources]))
} else := null

_price_sources := {
	"own_price": "its own price or price cap",
	"reviewers_quote": "the reviewers' quote",
	"authors_quote": "the author's quote",
	"on_demand": "the public on-demand price",
}

_sizes(list) := sort([[held.instance_type, held.count, max([held.start, plan.now]), held.end] | some held in list])

_released(pool) := sum([max([0, held.count - object.get(kept, _identity(held), 0)]) |
	pool.before != []
	kept := {_identity(held): held.count | some held in pool.after; held.releasable}
	some held in pool.before
	held.releasable
])

_identity(held) := held.id if {
	held.id != null
} else := held.key

_term([]) := {"term": "Nothing is held"}

_term(list) := _binding_term(bound_until) if {
	bound_until := max([held.bound_until | some held in list])
	bound_until > plan.now
} else := _cancellable_term(max([held.end | some held in list]))

_binding_term(until) := {"term": "Cannot be cancelled until a date that is not known yet"} if {
	until >= calendar.never
} else := {"term": sprintf("Cannot be cancelled until %s", [date]), "bound_until": date} if {
	date := calendar.date(until)
}

_cancellable_term(end) := {"term": "Cancellable, no end date"} if {
	end >= calendar.never
} else := {"term": sprintf("Cancellable, ends %s", [calendar.date(end)])}

_caveats(pool) := array.concat(measured, inherited) if {
	measured := [caveat | some caveat in pool.values.caveats]
	inherited := [sprintf("%s inherits this floor from %s through %s.", [successor.to, successor.from, last_day]) |
		some successor in pool.successors
		last_day := calendar.last_day(successor.until)
	]
}

_evidence(pool) := sprintf("%s, %s to %s, %s missing; %s", [
	_source(pool),
	text.counted(pool.values.hours / 24, "day"),
	calendar.date(pool.through),
	text.counted(pool.values.hours_missing, "hour"),
	_set_by(pool.values),
]) if {
	pool.origin == "author"
} else := sprintf("%s, measured through %s", [pool.address, calendar.date(pool.through)]) if {
	pool.through != null
} else := sprintf("%s, undated", [pool.address]) if {
	pool.origin == "reviewers"
} else := pool.address

_source(pool) := pool.values.source if {
	pool.source_secret
} else := pool.values.source_name

_set_by(values) := sprintf("set by %s from %s (otherwise %s)", [
	text.counted(values.hours_at_floor, "hour"),
	substring(values.lowest_hours[0], 0, 10),
	text.amount(values.floor_without_lowest, values.unit),
]) if {
	is_number(values.floor_without_lowest)
} else := "the same in every hour"
