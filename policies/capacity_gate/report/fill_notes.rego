# METADATA
# title: How a pool counts its fills, in words
package capacity_gate.fill_notes

import data.capacity_gate.fills
import data.capacity_gate.plan_names
import data.capacity_gate.pools
import data.capacity_gate.text

_most_named := 3

# A sentence or two for each of the first few.
of_pool(pool) := array.concat(notes, rest) if {
	listed := [held | fills.exist; some held in pool.after; fills.is_fill(held)]
	notes := [_note(pool, fill) | some fill in array.slice(listed, 0, _most_named)]
	rest := [sprintf("It counts the whole target of %s too.", [text.counted(more, "more fill")]) |
		more := count(listed) - _most_named
		more > 0
	]
}

_note(pool, fill) := sprintf("%s counts with its whole target of %s%s%s.%s", [
	plan_names.shown([fill.address])[0],
	text.counted(fill.count, "instance"),
	_as_largest(pool, fill),
	_held_here(fill),
	_elsewhere(fill),
])

_as_largest(pool, fill) := sprintf(", as %s, its largest type here", [fill.instance_type]) if {
	count({size | some size in object.filter(pool.units, fill.instance_types)}) > 1
} else := ""

_held_here(fill) := sprintf(", and holds %d here", [fills.held_count(fill)]) if {
	fill.id != null
} else := ""

_elsewhere(fill) := sprintf(" It is one purchase, which also counts in %s.", [text.counted(others, "other pool")]) if {
	others := count([key | some key in _pooled_keys; key == fill.key]) - 1
	others > 0
} else := ""

_pooled_keys := [held.key | some pool in pools.listed; some held in pool.after; fills.is_fill(held)]
