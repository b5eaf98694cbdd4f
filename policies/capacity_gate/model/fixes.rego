# METADATA
# title: The edits, and the waivers, with which every pool passes
# description: |
#   They are found for all pools and instants together, since one resource may be under several floors.
#   A grower here has its holding `held`, what it was as `previous`, and its `sizes` and `sizes_before` in each pool.
package capacity_gate.fixes

import data.capacity_gate.adapters
import data.capacity_gate.fill_changes
import data.capacity_gate.fill_edits
import data.capacity_gate.groups
import data.capacity_gate.members
import data.capacity_gate.plan
import data.capacity_gate.pools
import data.capacity_gate.relief
import data.capacity_gate.timeline

# A fix that names more resources in a pool than this is of no use to a reader, and is slow to find.
most_resources := 100

# The same goes for the instants at which a pool is above its floor.
most_instants := 200

# Each maps the key of a pool to its fix, and has none for a pool that is past those limits.
# An edit has its `held` and `previous`, the keys of its `pools`, and the `count` to set or `undo_term`.
# That of a fill may `narrow` it, or `undo_places`.
edits := _by_pool(_edits(_growers_with_terms_to_undo))

# A waiver has its `held`, and `up_to`.
waivers := _by_pool(_solved([_waiving(grower) | some grower in _growers], _levels_to_waive))

# The commitment that adds the most to a pool at an instant.
cause(pool, at) := [grower.held |
	some grower in _growers_by_pool[pool.key]
	_added_at(grower, at) > 0
][0]

_added_at(grower, at) := _growth(grower.held, grower.previous) if {
	pools.holds_at(grower.held, at)
	pools.holds_at(grower.previous, at)
} else := grower.held.counted if {
	pools.holds_at(grower.held, at)
}

_breached := [pool | some pool in pools.measured; pools.violation(pool)]

_breaches := {pool.key: [level | some level in relief.levels_over(pool, "after"); timeline.adds(level)] |
	some pool in _breached
}

_growers_by_pool := {pool.key: _largest_growers(pool, _breaches[pool.key]) | some pool in _breached}

_largest_growers(pool, breaches) := [_grower(measures, held, object.get(previous, held.key, null)) |
	# Given the whole pool, conftest would walk through all of its holdings at each call.
	measures := object.filter(pool, {"key", "units"})
	previous := {held.key: held | some held in pool.before}
	first := breaches[0].at
	last := array.reverse(breaches)[0].at
	growth := {held.key: _growth(held, previous[held.key]) | count(previous) > 0; some held in pool.growers}
	ranked := sort([[0 - added, held.key, i] |
		some i, held in pool.growers
		held.end > first
		held.start <= last
		added := object.get(growth, held.key, held.counted) * pool.units[held.instance_type]
	])
	some [_, _, i] in array.slice(ranked, 0, most_resources)
	held := pool.growers[i]
	held.counted > 0
]

# All of it is new unless it only has a higher count.
_growth(held, previous) := held.counted - previous.counted if {
	previous != null
	held.binds_from == null
	members.keeps_its_type(held, previous)
	not _lasts_longer(held, previous)
} else := held.counted

_lasts_longer(held, previous) if held.end > previous.end

_lasts_longer(held, previous) if previous.start > max([held.start, plan.now])

_grower(pool, held, previous) := {
	"held": held,
	"previous": previous,
	"sizes": {pool.key: members.size(pool.units, held)},
	"sizes_before": {pool.key: members.size(pool.units, previous) | previous != null},
}

_fixable := {key | some key, breaches in _breaches; count(breaches) <= most_instants}

# Each grower once, in all of its pools.
_growers := [object.union_n(array.concat(group, with_previous)) |
	in_pools := [grower | some key in _fixable; some grower in _growers_by_pool[key]]
	some group in groups.by_key(in_pools, [grower.held.key | some grower in in_pools])
	with_previous := [grower | some grower in group; grower.previous != null]
]

_levels_to_edit := [level | some key in _fixable; some level in _breaches[key]]

# A waiver lowers the total before the plan too, and so may make the plan add where a waived holding now ends.
_levels_to_waive := array.concat(_levels_to_edit, [level |
	some pool in _breached
	pool.key in _fixable
	shortened := [grower | some grower in _growers_by_pool[pool.key]; grower.previous != null]
	some level in relief.levels_over(pool, "after")
	not timeline.adds(level)
	_is_given_up(shortened, level.at)
])

_is_given_up(growers, at) if {
	some grower in growers
	pools.holds_at(grower.previous, at)
	not pools.holds_at(grower.held, at)
}

_solved(moves, levels) := {"made": made, "failing": answer.failing} if {
	in_turn := groups.ranked(moves, [_turn(move, max([size | some size in move.sizes])) | some move in moves])
	answer := relief.least(in_turn, levels)
	made := [object.union(in_turn[i], {"cut": cut}) | some i, cut in answer.cuts; cut > 0]
}

# Small instances are waived first, since part of a large one would be left over for a later plan to fill.
# A count that can be lowered a little goes before what must be removed whole, and the largest goes first.
_turn(move, size) := [size, 0 - _growth(move.held, move.previous), move.held.key] if {
	move.kind == "waive"
} else := [move.partial == 0, 0 - size, 0 - move.steps, move.held.key]

_by_pool(solved) := {key: [_fix(move) | some move in solved.made; move.sizes[key]] |
	some key in (_fixable - solved.failing)
}

_fix(move) := {"held": move.held, "up_to": move.cut} if {
	move.kind == "waive"
} else := object.union(_edited(move), {"count": move.held.count - move.cut}) if {
	move.kind == "lower"
} else := object.union(_edited(move), {"narrow": true}) if {
	move.kind == "narrow"
} else := object.union(_edited(move), {"undo_places": true}) if {
	move.kind == "go_back"
} else := object.union(_edited(move), {"undo_term": true, "undo_count": move.kind == "undo"})

_edited(move) := {"held": move.held, "previous": move.previous, "pools": object.keys(move.sizes)}

_waiving(grower) := _move(grower, {
	"kind": "waive",
	"steps": grower.held.counted,
	"partial": grower.held.counted,
	"spans": [_span(grower.held, 1)],
	"before": _waived_before(grower),
})

_waived_before(grower) := object.union(span, {"sizes": grower.sizes_before}) if {
	grower.previous != null
	span := _span(grower.previous, grower.previous.counted)
} else := {}

_move(grower, keys) := object.union_n([grower, _binds(grower.held), {"parts": _parts(grower.held)}, keys])

_binds(held) := {"binds": {"start": held.binds_from, "end": held.bound_until}} if {
	held.binds_from != null
} else := {}

_parts(held) := adapters.own_pools[held.instance_type].parts if {
	adapters.own_pools[held.instance_type].parts
} else := 1

_span(held, instances) := {"start": held.start, "end": held.end, "instances": instances}

# A lower count helps in a longer term too, but only once it is known that the term stays. So that is settled first.
_growers_with_terms_to_undo := {move.held.key |
	longer := {grower.held.key | some grower in _growers; _lasts_longer(grower.held, grower.previous)}
	count(longer) > 0
	some move in _edits(longer).made
	move.kind == "shorten"
}

_edits(may_shorten) := _solved(moves, _levels_to_edit) if {
	moves := [move |
		some grower in _growers
		some move in _moves(grower, grower.held.key in may_shorten)
		move.steps > 0
	]
}

# A fill that exists may grow by its types and zones. Narrowing undoes that, and the other edits work on what is left.
_moves(grower, may_shorten) := _editing(grower, may_shorten) if {
	not grower.held.key in fill_changes.existing
} else := _editing(_narrowed(grower), may_shorten) if {
	_gained(grower) == {}
} else := array.concat([narrowing], others) if {
	fill_edits.narrowing(grower.held.key, object.keys(_gained(grower)))
	narrowing := _whole(_with_sizes(grower, _gained(grower)), "narrow", [_span(grower.held, grower.held.counted)])
	others := [move | some move in _editing(_narrowed(grower), may_shorten)]
} else := [_going_back(grower) | fill_edits.can_go_back(grower.held.key)]

# How much larger one of a fill's instances may be than before, in each pool.
_gained(grower) := {pool: gain |
	some pool, size in grower.sizes
	gain := size - object.get(grower.sizes_before, pool, 0)
	gain > 0
}

# Where none of its old types or zones is left, all that the plan adds with it is undone.
_going_back(grower) := _whole(_with_sizes(grower, added), "go_back", [_span(grower.held, 1)]) if {
	added := {pool: max([0, (grower.held.counted * size) - was]) |
		some pool, size in grower.sizes
		was := sum([(min([grower.held.counted, grower.previous.counted]) * old) | old := grower.sizes_before[pool]])
	}
}

# It is undefined for a fill that is new to all of its pools.
_narrowed(grower) := object.union(_with_sizes(grower, sizes), {"held": retyped}) if {
	retyped := {"instance_type": grower.previous.instance_type}
	sizes := {pool: min([size, grower.sizes[pool]]) | some pool, size in grower.sizes_before}
}

_with_sizes(grower, sizes) := object.union(object.remove(grower, {"sizes"}), {"sizes": sizes})

_editing(grower, may_shorten) := [_lowering(grower, grower.held.counted, grower.held)] if {
	_is_purchase(grower.held, grower.previous)
} else := [_whole(grower, "undo", array.concat(_added_time(grower), [added_instances]))] if {
	grower.held.binds_from != null
	grower.held.bound_until > grower.previous.bound_until
	added_instances := _span(_overlap(grower), _added_count(grower))
} else := [lower_count, _whole(grower, "shorten", _added_time(grower))] if {
	may_shorten
	lower_count := _lowering(grower, _added_count(grower), _overlap(grower))
} else := [_lowering(grower, _added_count(grower), grower.held)]

# It has no earlier count or term to go back to.
_is_purchase(_, null) := true

_is_purchase(held, previous) if held.instance_type != previous.instance_type

_is_purchase(held, previous) if {
	held.binds_from != null
	held.id != previous.id
}

_added_count(grower) := max([0, min([grower.held.counted, grower.held.count - grower.previous.count])])

_overlap(grower) := {
	"start": max([grower.held.start, grower.previous.start]),
	"end": min([grower.held.end, grower.previous.end]),
}

_added_time(grower) := [
	_span({"start": grower.held.start, "end": min([grower.held.end, grower.previous.start])}, grower.held.counted),
	_span({"start": max([grower.held.start, grower.previous.end]), "end": grower.held.end}, grower.held.counted),
]

_lowering(grower, steps, during) := _move(grower, {
	"kind": "lower",
	"steps": steps,
	"partial": _may_lose(grower.held, steps),
	"spans": [_span(during, 1)],
})

# An UltraServer is sold whole.
_may_lose(held, steps) := 0 if {
	true in {held.count_is_fixed, object.get(held, "ultraserver", false)}
} else := max([0, min([steps, held.count - held.least_count])])

_whole(grower, kind, spans) := _move(grower, {"kind": kind, "steps": 1, "partial": 0, "parts": 1, "spans": spans})
