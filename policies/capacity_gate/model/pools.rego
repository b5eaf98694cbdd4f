# METADATA
# title: Pools, before and after the plan
# description: |
#   A pool has the keys of its floor, a `key` that findings name it by, its holdings `before` and `after` the plan,
#   its `levels` over time, the holdings that add to it as `adders`, and whether any of it is `secret`.
package capacity_gate.pools

import data.capacity_gate.adapters
import data.capacity_gate.contents
import data.capacity_gate.holdings
import data.capacity_gate.model.floors
import data.capacity_gate.names
import data.capacity_gate.plan
import data.capacity_gate.timeline

listed := array.concat(measured, unmeasured)

# Each floor, with what is held in its pool. Its levels leave out waived instances.
measured := [_pool(pool.entry, pool.members) |
	some entry in floors.listed
	members := {"before": _under_floor("before", entry), "after": _under_floor("after", entry)}
	some pool in contents.pools_of(entry, members)
]

# What no floor covers, as a pool for each region and instance type.
unmeasured := [_pool(_no_floor(region, type), members) |
	some [region, type] in object.keys(_by_shape.after)
	candidates := [object.filter(entry, {"instance_types", "region", "zones"}) |
		some entry in floors.listed
		entry.region == region
		type in entry.instance_types
	]

	# A floor with no zones covers all of them.
	not [] in {entry.zones | some entry in candidates}
	members := {
		"before": [held | some held in _held("before", region, type); not _covered(candidates, held)],
		"after": [held | some held in _held("after", region, type); not _covered(candidates, held)],
	}
	members.after != []
]

_no_floor(region, type) := {
	"instance_types": [type],
	"region": region,
	"zones": [],
	"unit": "instance",
	"units": {type: 1},
	"floor": null,
	"origin": null,
	"address": "",
	"secret": false,
}

_pool(entry, members) := object.union(entry, {
	"key": _key(entry),
	"before": members.before,
	"after": members.after,
	"levels": _levels_after_waivers(entry, members, whole_levels),
	"adders": _adders(members, whole_levels),
	"secret": true in ({entry.secret} | {held.secret | some side in members; some held in side}),
}) if {
	whole_levels := _levels(members, entry.units, "count")
}

# A waiver takes instances out from under a floor, so it has no effect where there is none.
_levels_after_waivers(entry, members, whole_levels) := _levels(members, entry.units, "counted") if {
	entry.floor != null
	_has_waived_instances(members)
} else := whole_levels

_has_waived_instances(members) if {
	some side in members
	some held in side
	held.counted != held.count
}

# A pool with no floor has no address. Its key is a hash, since its type or region may be sensitive.
_key(entry) := object.get(entry, "key", entry.address) if {
	entry.address != ""
} else := substring(crypto.sha256(json.marshal(["", _name(entry)])), 0, 12)

_name(entry) := own.label if {
	own := _own_pool(entry)
} else := names.join_with(" ", entry.instance_types[0], entry.region)

_own_pool(entry) := adapters.own_pools[type] if [type] := entry.instance_types

_covered(candidates, held) if {
	some entry in candidates
	floors.covers(entry, held)
}

_covered(_, held) if {
	held.holds
	some entry in floors.listed
	floors.covers(entry, held)
}

_under_floor(side, entry) := [held |
	some type in entry.instance_types
	some held in _held(side, entry.region, type)
	floors.may_be_in(entry.zones, held)
]

_held(side, region, type) := object.get(_by_shape, [side, [region, type]], [])

_by_shape := {"before": _grouped_by_shape(holdings.before), "after": _grouped_by_shape(holdings.after)}

# Maps [region, type] to its holdings. It sorts them and cuts the list where the shape changes,
# since a partial rule takes quadratic time to fill a large group.
_grouped_by_shape(list) := {shapes[start]: group |
	sorted := sort([[[held.region, held.instance_type], i] | some i, held in list])
	shapes := [shape | some [shape, _] in sorted]
	starts := [n | some n, shape in shapes; not shapes[n - 1] == shape]
	cuts := array.concat(starts, [count(sorted)])
	some n, start in starts
	group := [list[i] | some [_, i] in array.slice(sorted, start, cuts[n + 1])]
}

# `quantity` is the key of a holding to add up.
_levels(members, sizes, quantity) := timeline.levels({
	"before": _spans(members.before, sizes, quantity),
	"after": _spans(members.after, sizes, quantity),
	"binding": [{"start": held.binds_from, "end": held.bound_until, "size": 1} |
		some held in members.after
		held.binds_from != null
		held[quantity] > 0
	],
})

_spans(list, sizes, quantity) := [span |
	some held in list
	held.end > held.start
	span := {"start": held.start, "end": held.end, "size": held[quantity] * sizes[held.instance_type]}
]

# The commitments that add to a pool, waived or not. It is empty if the pool as a whole never grows.
_adders(members, whole_levels) := [held |
	_ever_adds(whole_levels)
	previous := {held.key: held | some held in members.before}
	some held in members.after
	held.managed
	_grows(held, object.get(previous, held.key, null))
]

_ever_adds(levels) if {
	some level in levels
	timeline.adds(level)
}

_grows(_, null) := true

_grows(held, _) if held.binds_from != null

_grows(held, previous) if held.count > previous.count

_grows(held, previous) if held.end > previous.end

_grows(held, previous) if previous.start > max([held.start, plan.now])

_grows(held, previous) if held.instance_type != previous.instance_type

# The first level at which the plan adds and the pool is furthest above what would pass.
violation(pool) := _first_with_most(breaches, [excess(level, pool.floor) | some level in breaches]) if {
	breaches := [level |
		some level in pool.levels
		level.after > pool.floor
		timeline.adds(level)
	]
}

# The first level at which the pool is fullest after the plan.
highest(pool) := _first_with_most(pool.levels, [level.after | some level in pool.levels])

_first_with_most(levels, scores) := levels[first] if {
	most := max(scores)
	first := min({i | some i, score in scores; score == most})
}

# Units to take out for a level to pass. Going back to what was held is enough, unless a new term binds.
excess(level, limit) := level.after - limit if {
	level.binding
} else := level.after - max([limit, level.before])

holds_at(held, at) if {
	held.start <= at
	at < held.end
}

# Which pool it is, in a form that is small enough for a fact.
outline(pool) := object.filter(pool, {"instance_types", "region", "zones"})

# A pool at one level, for text.pool_change. `from` is null for a level that holds now.
figures(pool, level) := object.union(
	object.filter(pool, {"instance_types", "region", "zones", "unit", "units", "floor"}),
	{"before": level.before, "after": level.after, "from": _if_later(level.at)},
)

_if_later(at) := at if {
	at > plan.now
} else := null

# Wording, for a pool, its outline or its figures.
label(pool) := own.label if {
	own := _own_pool(pool)
} else := concat(" ", array.concat([concat("+", pool.instance_types), pool.region], pool.zones))
