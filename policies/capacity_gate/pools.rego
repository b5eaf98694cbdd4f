# METADATA
# title: Pools, before and after the plan
package capacity_gate.pools

import data.capacity_gate.holdings
import data.capacity_gate.limits
import data.capacity_gate.plan
import data.capacity_gate.timeline

# METADATA
# description: Each floor, with what is held in its pool. Its levels leave out waived instances.
measured := [object.union(entry, {"before": before, "after": after, "levels": levels, "secret": secret, "adders": adders}) |
	some entry in limits.listed
	before := _members(_before_by_shape, entry)
	after := _members(_after_by_shape, entry)
	levels := timeline.levels(_spans(before, after, entry.units, "counted"))
	adders := _adders(before, after, entry.units)
	secret := true in {held.secret | some list in [[entry], before, after]; some held in list}
]

# METADATA
# description: What no floor covers, as a pool for each region and instance type.
unmeasured := [pool |
	some [region, type] in object.keys(_after_by_shape)
	floors := [object.remove(entry, ["values"]) | some entry in limits.listed; entry.region == region; type in entry.instance_types]
	not [] in {entry.zones | some entry in floors}
	before := [held | some held in object.get(_before_by_shape, [[region, type]], []); not _covered(floors, held)]
	after := [held | some held in _after_by_shape[[region, type]]; not _covered(floors, held)]
	after != []
	pool := {
		"instance_types": [type], "region": region, "zones": [], "unit": "instance", "units": {type: 1},
		"floor": null, "origin": null, "address": "", "before": before, "after": after,
		"adders": _adders(before, after, {type: 1}),
		"levels": timeline.levels(_spans(before, after, {type: 1}, "count")),
		"secret": true in {held.secret | some list in [before, after]; some held in list},
	}
]

listed := array.concat(measured, unmeasured)

_covered(floors, held) if {
	some entry in floors
	limits.covers(entry, held)
}

_before_by_shape := _by_shape(holdings.before)

_after_by_shape := _by_shape(holdings.after)

_by_shape(list) := {sorted[from][0]: group |
	sorted := sort([[[held.region, held.instance_type], i] | some i, held in list])
	previous := array.concat([null], [pair[0] | some pair in sorted])
	starts := [n | some n, pair in sorted; previous[n] != pair[0]]
	bounds := array.concat(starts, [count(sorted)])
	some g, from in starts
	group := [list[pair[1]] | some pair in array.slice(sorted, from, bounds[g + 1])]
}

_members(by_shape, entry) := [held |
	some type in entry.instance_types
	some held in by_shape[[entry.region, type]]
	limits.may_be_in(entry.zones, held)
]

_spans(before, after, sizes, size) := array.concat(
	array.concat(
		[[held.start, held.end, held[size] * sizes[held.instance_type], 0, 0] | some held in before; held.end > held.start],
		[[held.start, held.end, 0, held[size] * sizes[held.instance_type], 0] | some held in after; held.end > held.start],
	),
	[[held.binds_from, held.bound_until, 0, 0, 1] | some held in after; held.binds_from != null; held[size] > 0],
)

# The commitments that add to a pool, waived or not. It is empty if the pool as a whole never grows.
_adders(before, after, sizes) := [held |
	count([level | some level in timeline.levels(_spans(before, after, sizes, "count")); timeline.adds(level)]) > 0
	previous := {held.key: held | some held in before}
	some held in after
	held.managed
	_grows(held, object.get(previous, held.key, null))
]

_grows(_, null) := true

_grows(held, _) if held.binds_from != null

_grows(held, previous) if held.count > previous.count

_grows(held, previous) if held.end > previous.end

_grows(held, previous) if max([held.start, plan.now]) < previous.start

_grows(held, previous) if held.instance_type != previous.instance_type

# METADATA
# description: The level at which the plan adds and the pool is furthest above what would pass.
violation(pool) := pool.levels[0 - max([[excess(level, pool.floor), 0 - i] |
	some i, level in pool.levels
	level.after > pool.floor
	timeline.adds(level)
])[1]]

# Units to take out for a level to pass. Going back to what was held is enough, unless a new term binds.
excess(level, limit) := level.after - limit if {
	level.binding
} else := level.after - max([limit, level.before])

highest(pool) := pool.levels[0 - max([[level.after, 0 - i] | some i, level in pool.levels])[1]]

holds_at(held, at) if {
	held.start <= at
	at < held.end
}

label(pool) := "Savings Plans" if {
	pool.instance_types == ["savings_plan"]
} else := concat(" ", array.concat([concat("+", pool.instance_types), pool.region], pool.zones))
