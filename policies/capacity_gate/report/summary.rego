# METADATA
# title: What a reviewer needs to know of each pool
package capacity_gate.summary

import data.capacity_gate.altered
import data.capacity_gate.bound_costs
import data.capacity_gate.calendar
import data.capacity_gate.coverage
import data.capacity_gate.fill_notes
import data.capacity_gate.fill_releases
import data.capacity_gate.fills
import data.capacity_gate.holders
import data.capacity_gate.in_use
import data.capacity_gate.money
import data.capacity_gate.plan
import data.capacity_gate.pools
import data.capacity_gate.shares
import data.capacity_gate.spend_floors
import data.capacity_gate.text

rows := [_row(pool) | some pool in pools.listed]

key(pool) := pool.key

change(pool, level) := text.pool_change(pools.figures(pool, level))

_row(pool) := {"key": key(pool), "label": "A pool with sensitive values", "sensitive": true, "changed": true} if {
	pool.secret
} else := object.union_n([
	object.filter(pool, {"key", "instance_types", "region", "zones", "unit", "floor", "origin"}),
	_at_level(pool, level),
	_term(pool.after, parts.bound),
	money.of_pool(pool),
	coverage.of_pool(pool),
	{
		"label": pools.label(pool),
		"changed": _is_changed(pool),
		"waived_instances": _instances(parts.waived),
		"released_instances": _instances(parts.released),
		"bound_instances": _instances(parts.bound),
		"shown": _shown(pool, level, parts),
		"moments": _moments(pool, level),
		"holders": holders.largest(pool, level.at),
		"evidence": _with_conversion(pool, _evidence(pool)),
		"caveats": _caveats(pool),
	},
]) if {
	level := _level_shown(pool)
	parts := _parts(pool)
}

# Each is a list of things with an instance_type and a count.
_parts(pool) := {
	"waived": [_some_of(held, held.count - held.counted) |
		shares.after != {}
		some held in pool.after
		held.counted != held.count
	],
	"bound": bound_costs.among(pool.after),
	"released": [_some_of(release.held, release.held.count - release.kept) | some release in releases],
	"ended_sooner": _ended_sooner(pool),
	"released_in_use": [_some_of(release.held, in_use.given_back(release.held, release.kept)) | some release in releases],
} if {
	releases := _releases(pool)
}

_some_of(held, instances) := {"instance_type": held.instance_type, "count": instances}

_instances(list) := sum([item.count | some item in list])

_shown(pool, level, parts) := object.union(text.in_one_unit(pools.figures(pool, level)), amounts) if {
	size := text.scale(pool).size
	amounts := {name: amount | some name, list in parts; amount := _in_units(pool, list) / size}
}

_in_units(pool, list) := sum([(item.count * pool.units[item.instance_type]) | some item in list])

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
}

# The other instants that the level shown would hide, in order of time.
_moments(pool, shown) := [moment |
	changes := array.concat(_change_moments(pool, shown), _addition_moments(pool, shown))
	found := array.concat(_over_moments(pool, shown), changes)
	{level.at | some [_, level] in found} - {shown.at} != set()
	some [at, _, kind, level] in sort([[level.at, i, kind, level] | some i, [kind, level] in found])
	figures := object.filter(text.in_one_unit(pools.figures(pool, level)), {"before", "after", "over"})
	moment := object.union(figures, {"kind": kind, "from": _date_if_later(at)})
]

_over_moments(pool, shown) := array.concat([["first_over", over[0]]], peak) if {
	pool.floor != null
	over := [level | some level in pool.levels; level.after > pool.floor]
	over != []
	highest := pools.highest(pool)

	# A pool that is equally far over at all three instants has no peak to tell of.
	peak := [["peak", highest] | highest.after > min([over[0].after, shown.after])]
} else := []

# A pool may be fullest at a time that the plan does not touch.
_change_moments(pool, shown) := [["first_change", changed[0]]] if {
	shown.before == shown.after
	changed := [level | some level in pool.levels; level.before != level.after]
	changed != []
} else := []

# An edit that gives back at first may add later on, as a lower count with a later end does.
_addition_moments(pool, shown) := [["first_addition", adding[0]]] if {
	shown.after <= shown.before
	adding := [level | some level in pool.levels; level.after > level.before]
	adding != []
	not ["first_change", adding[0]] in _change_moments(pool, shown)
} else := []

_date_if_later(at) := calendar.date(at) if {
	at > plan.now
} else := null

# The first two tests settle nearly every pool without sorting it.
_is_changed(pool) := false if {
	pool.before == pool.after
} else if {
	count(pool.before) != count(pool.after)
} else := _outlines(pool.before) != _outlines(pool.after)

# The ID tells a reservation that is kept from one that is cancelled and bought again.
_outlines(list) := sort([[held.id, held.instance_type, held.count, max([held.start, plan.now]), held.end] |
	some held in list
])

# Each holding that has fewer instances after the plan, and how many are `kept`.
_releases(pool) := array.concat(_releases_of_one_type(pool), fill_releases.among(pool.before))

_releases_of_one_type(pool) := [{"held": held, "kept": kept} |
	count(altered.addresses) > 0
	candidates := [held |
		some held in pool.before
		altered.addresses[held.address]
		held.releasable
		not fills.is_fill(held)
	]
	candidates != []
	ids := {held.id | some held in candidates}
	staying := [held | some held in pool.after; held.id in ids; held.releasable]
	by_id := {held.id: held.count | some held in staying; held.id != null}
	by_key := {held.key: held.count | some held in staying; held.id == null}
	some held in candidates
	kept := _kept(held, by_id, by_key)
	kept < held.count
]

# The instances that are kept for now, and end sooner than they did.
_ended_sooner(pool) := [_some_of(held, min([_held_count(held), _held_count(was)])) |
	count(altered.addresses) > 0
	previous := {held.key: held | some held in pool.before; altered.addresses[held.address]}
	count(previous) > 0
	some held in pool.after
	was := previous[held.key]
	held.end < was.end
]

_held_count(held) := fills.held_count(held) if {
	fills.is_fill(held)
} else := held.count

_kept(held, by_id, by_key) := object.get(by_id, held.id, 0) if {
	held.id != null
} else := object.get(by_key, held.key, 0)

_term([], _) := {"term": "Nothing is held"}

_term(list, bound) := _binding_term(max([held.bound_until | some held in bound])) if {
	bound != []
} else := _cancellable_term(max([held.end | some held in list]))

_binding_term(until) := {"term": "Cannot be cancelled until a date that is not known yet"} if {
	until >= calendar.never
} else := {"term": sprintf("Cannot be cancelled until %s", [date]), "bound_until": date} if {
	date := calendar.date(until)
}

_cancellable_term(end) := {"term": "Cancellable, no end date"} if {
	end >= calendar.never
} else := {"term": sprintf("Cancellable, ends %s", [calendar.date(end)])}

_caveats(pool) := array.concat(array.concat(measured, inherited), counted) if {
	counted := array.concat(coverage.zone_caveats(pool), fill_notes.of_pool(pool))
	measured := [caveat | some caveat in pool.values.caveats]
	inherited := [caveat | some successor in pool.successors; some caveat in _successor_caveats(successor)]
}

_successor_caveats(successor) := array.concat([inherits], counts_as) if {
	last_day := calendar.last_day(successor.until)
	inherits := sprintf("%s inherits this floor from %s through %s.", [successor.to, successor.from, last_day])
	counts_as := [sprintf("Each %s counts as %s x %s.", [successor.to, text.figure(successor.replaces), successor.from]) |
		successor.replaces != 1
	]
}

_with_conversion(pool, evidence) := sprintf("%s; %s", [evidence, spend_floors.conversion(pool)]) if {
	pool.on_demand
} else := evidence

_evidence(pool) := sprintf("%s, %s to %s, %s missing; %s%s%s%s", [
	_source(pool),
	text.counted(pool.values.hours / 24, "day"),
	calendar.date(pool.through),
	text.counted(pool.values.hours_missing, "hour"),
	_set_by(pool.values),
	_read_as(pool),
	_selected(pool),
	_excluded(pool),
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

# A plan from an earlier release does not say how its source was read.
_read_as(pool) := sprintf("; read as %s", [_in_brief(pool.values.read_as)]) if {
	not pool.reading_secret
	is_string(pool.values.read_as)
	pool.values.read_as != ""
} else := ""

# The rows or series that the author chose may not be this pool's, and only a reviewer can tell.
_selected(pool) := sprintf("; where %s", [concat(" and ", conditions)]) if {
	not pool.reading_secret
	conditions := [sprintf("%s=%s", [name, text.some_of(values)]) |
		some name, values in pool.values[pool.values.source].where
	]
	conditions != []
} else := ""

_excluded(pool) := "; its exclusions are marked sensitive" if {
	pool.exclude_secret
} else := sprintf("; excludes %s", [text.some_of(periods)]) if {
	periods := [sprintf("%s (%s)", [text.period(each), _shortened(each.reason)]) | some each in pool.values.exclude]
	periods != []
} else := ""

_shortened(reason) := reason if {
	count(reason) <= _longest_reason
} else := sprintf("%s...", [substring(reason, 0, _longest_reason)])

_longest_reason := 80

# A preset's query would fill a screen, and the preset's name stands for it.
_in_brief(read_as) := split(read_as, "; query ")[0] if {
	startswith(read_as, "preset ")
} else := read_as

_set_by(values) := sprintf("set by %s from %s (otherwise %s)", [
	text.counted(values.hours_at_floor, "hour"),
	substring(values.lowest_hours[0], 0, 10),
	text.amount(values.floor_without_lowest, values.unit),
]) if {
	is_number(values.floor_without_lowest)
} else := "the same in every hour"
