# METADATA
# title: What a reviewer needs to know of each pool
package capacity_gate.summary

import data.capacity_gate.calendar
import data.capacity_gate.holdings
import data.capacity_gate.plan
import data.capacity_gate.pools
import data.capacity_gate.rates
import data.capacity_gate.words

rows := [_row(pool) | some pool in pools.listed]

# Identifies a pool to its findings, without any of its values.
key(pool) := substring(crypto.sha256(json.marshal([pool.address, pools.label(pool)])), 0, 12) if {
	pool.address == ""
} else := pool.address

_row(pool) := {"key": key(pool), "label": "A pool with sensitive values", "sensitive": true, "changed": true} if {
	pool.secret
} else := {
	"key": key(pool),
	"label": pools.label(pool),
	"instance_types": pool.instance_types,
	"region": pool.region,
	"zones": pool.zones,
	"unit": pool.unit,
	"floor": pool.floor,
	"origin": pool.origin,
	"before": level.before,
	"after": level.after,
	"at": time.format(level.at * 1000000000),
	"change": change(pool, level),
	"changed": _sizes(pool.before) != _sizes(pool.after),
	"waived_instances": sum([(held.count - held.counted) | some held in pool.after]),
	"released_instances": _released(pool),
	"term": _term(pool),
	"bound_instances": sum([held.count | some held in pool.after; held.bound_until > plan.now]),
	"monthly_cost": rates.monthly_cost(pool, level.at),
	"counts_other_states": _counts_other_states,
	"evidence": _evidence(pool),
	"caveats": array.concat([caveat | some caveat in pool.values.caveats], object.get(pool, "inherited", [])),
} if {
	level := _level(pool)
}

default _counts_other_states := false

_counts_other_states if holdings.counts_other_states

_sizes(list) := sort([[held.instance_type, held.count, max([held.start, plan.now]), held.end] | some held in list])

_level(pool) := pools.violation(pool) if {
	pool.floor != null
} else := pools.highest(pool) if {
	pool.levels != []
} else := {"at": plan.now, "before": 0, "after": 0}

# Such as: 4 -> 6 instances, floor 4 (32 GPUs), 2 over
change(pool, level) := sprintf("%s -> %s%s, %s", [
	words.figure(level.before / scale.size), words.amount(level.after / scale.size, scale.unit),
	_from(level.at), _against(pool, level, scale),
]) if {
	scale := _scale(pool)
}

# Instances are what a reviewer edits, but only types of one size can be counted together.
_scale(pool) := {"size": size, "unit": "instance"} if {
	pool.unit != "hourly_spend"
	[size] = sort({each | some each in pool.units})
} else := {"size": 1, "unit": pool.unit}

_from(at) := sprintf(" from %s", [calendar.date(at)]) if {
	at > plan.now
} else := ""

_against(pool, level, scale) := "no floor" if {
	pool.floor == null
} else := sprintf("floor %s%s%s", [words.figure(limit), _in_unit(pool, scale), _over((level.after / scale.size) - limit)]) if {
	limit := _limit(pool.floor / scale.size, scale.unit)
}

_limit(value, unit) := floor(value) if {
	unit == "instance"
} else := value

_in_unit(pool, scale) := "" if {
	pool.unit == scale.unit
} else := sprintf(" (%s)", [words.amount(pool.floor, pool.unit)])

_over(value) := sprintf(", %s over", [words.figure(value)]) if {
	value > 0
} else := ""

_released(pool) := sum([max([0, held.count - object.get(kept, _identity(held), 0)]) |
	kept := {_identity(held): held.count | some held in pool.after; held.releasable}
	some held in pool.before
	held.releasable
])

_identity(held) := held.id if {
	held.id != null
} else := held.key

_term(pool) := sprintf("Cannot be cancelled until %s", [_when(until)]) if {
	until := max([held.bound_until | some held in pool.after])
	until > plan.now
} else := "Cancellable, no end date" if {
	calendar.never in {held.end | some held in pool.after}
} else := sprintf("Cancellable, ends %s", [calendar.date(max([held.end | some held in pool.after]))]) if {
	pool.after != []
} else := "Nothing is held"

_when(at) := "a date that is not known yet" if {
	at >= calendar.never
} else := calendar.date(at)

_evidence(pool) := sprintf("%s, %s to %s, %s missing; %s", [
	_source(pool), words.counted(pool.values.hours / 24, "day"), calendar.date(pool.through),
	words.counted(pool.values.hours_missing, "hour"), _set_by(pool.values),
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
	words.counted(values.hours_at_floor, "hour"), substring(values.lowest_hours[0], 0, 10),
	words.amount(values.floor_without_lowest, values.unit),
]) if {
	is_number(values.floor_without_lowest)
} else := "the same in every hour"
