# METADATA
# title: The least to take out of some pools for their levels to pass
# description: |
#   A level is one of a pool's, with that `pool`'s key and its `floor`.
#
#   A move is a way to take instances out, such as a lower count or a waiver. It is made in steps:
#     steps    how many make the whole move
#     partial  the most steps that can be made without making all of them
#     parts    how many parts a step divides into
#     sizes    maps each pool that it is in to the size of an instance there
#     spans    when it applies: each has a `start`, an `end`, and the `instances` that one step takes out
#     binds    the `start` and `end` of the new term that the whole move takes away (optional)
#     before   what it takes out of the total before the plan too, as a waiver does: `sizes`, `start`, `end`,
#              and the most `instances` (optional)
package capacity_gate.relief

import data.capacity_gate.timeline

# METADATA
# description: |
#   Gives `cuts`, the steps to make of each move, and `failing`, the pools that do not pass even so.
#   It first cuts enough for each level on its own. One cut may serve several levels, so it then gives back,
#   from the last move to the first, whatever the other cuts have made needless.
least(moves, levels) := {"cuts": cuts, "failing": {level.pool | some level in done.levels; not _passes(level)}} if {
	first := enough(moves, levels)
	made := [i | some i, cut in first; cut > 0]
	done := _give_back_64({
		"waiting": [{"index": i, "move": moves[i], "cut": first[i]} | some i in array.reverse(made)],
		"kept": {},
		"levels": [_with_changes(level, [_change(level, moves[i], 0, first[i]) | some i in made]) | some level in levels],
	})
	cuts := [object.get(done.kept, i, cut) | some i, cut in first]
}

# The steps of each move that bring every level down to its floor, taking the moves in turn.
enough(moves, levels) := [max(array.concat([0], wanted)) |
	for_each_level := [_enough_for(moves, level) | some level in levels]
	some i, _ in moves
	wanted := [cuts[i] | some cuts in for_each_level]
]

_enough_for(moves, level) := [_steps_to_take(move, step_sizes[i], left[i], level) |
	step_sizes := [_units_a_step(move, level) | some move in moves]
	whole_sizes := [(move.steps * step_sizes[i]) | some i, move in moves]
	left := timeline.left_before_each(level.after - level.floor, whole_sizes)
	some i, move in moves
]

_steps_to_take(move, step_size, left, level) := 0 if {
	left <= 0
} else := _allowed(move, left / step_size) if {
	step_size > 0
} else := move.steps if {
	_binds_at(move, level)
} else := 0

# Rego has neither loops nor recursion, so the turns are written out. Cuts past these stay as they are, and still pass.
_give_back_64(state) := _give_back_16(_give_back_16(_give_back_16(_give_back_16(state))))

_give_back_16(state) := _give_back_4(_give_back_4(_give_back_4(_give_back_4(state))))

_give_back_4(state) := _give_back(_give_back(_give_back(_give_back(state))))

_give_back(state) := {
	"waiting": array.slice(state.waiting, 1, count(state.waiting)),
	"kept": object.union(state.kept, {turn.index: kept}),
	"levels": [_with_changes(level, [_change(level, turn.move, 0, kept)]) | some level in uncut],
} if {
	turn := state.waiting[0]
	uncut := [_with_changes(level, [_change(level, turn.move, turn.cut, 0)]) | some level in state.levels]
	needed := max([_steps_needed(turn.move, level) | some level in uncut])
	kept := min([turn.cut, _allowed(turn.move, needed)])
} else := state

# The fewest steps of one move with which a level passes: at its floor, or with nothing added.
_steps_needed(move, level) := 0 if {
	_passes(level)
} else := min(array.concat([move.steps], array.concat(to_floor, to_as_before))) if {
	step_size := _units_a_step(move, level)
	step_size > 0
	to_floor := [(level.after - level.floor) / step_size]
	to_as_before := [(((level.after - level.before) / step_size) + _instances_before(move, level)) | level.terms == 0]
} else := move.steps if {
	_binds_at(move, level)
} else := 0

# Sums of fractions are not exact.
_tolerance := 0.000001

_passes(level) if level.after <= level.floor + _tolerance

_passes(level) if {
	level.terms == 0
	level.after <= level.before + _tolerance
}

_allowed(move, steps) := rounded if {
	# OPA rounds a number between -1 and 0 up to 1.
	rounded := ceil(max([0, (steps * move.parts) - _tolerance])) / move.parts
	rounded <= move.partial
} else := move.steps

# What a level loses when a move goes from one number of steps to another.
_change(level, move, from, to) := {
	"after": (to - from) * _units_a_step(move, level),
	"before": (min([to, most]) - min([from, most])) * object.get(move, ["before", "sizes", level.pool], 0),
	"terms": _terms_ended(move, level, to) - _terms_ended(move, level, from),
} if {
	most := _instances_before(move, level)
}

_with_changes(level, changes) := object.union(level, {
	"after": level.after - sum([change.after | some change in changes]),
	"before": level.before - sum([change.before | some change in changes]),
	"terms": level.terms - sum([change.terms | some change in changes]),
})

_units_a_step(move, level) := sum([(span.instances * move.sizes[level.pool]) |
	some span in move.spans
	_holds_at(span, level)
])

_instances_before(move, level) := move.before.instances if {
	move.before.sizes[level.pool]
	_holds_at(move.before, level)
} else := 0

_terms_ended(move, level, steps) := 1 if {
	steps >= move.steps
	_binds_at(move, level)
} else := 0

_binds_at(move, level) if {
	move.sizes[level.pool]
	_holds_at(move.binds, level)
}

_holds_at(span, level) if {
	span.start <= level.at
	level.at < span.end
}

# A pool's levels that are above its floor on one side of the plan, in the form that this takes.
levels_over(pool, side) := [object.union(level, {"pool": pool.key, "floor": pool.floor, "after": level[side]}) |
	some level in pool.levels
	level[side] > pool.floor
]
