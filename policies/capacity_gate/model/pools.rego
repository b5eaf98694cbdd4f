# METADATA
# title: Pools, before and after the plan
# description: |
#   A pool has the keys of its floor, a `key` that findings name it by, its holdings `before` and `after` the plan,
#   its `levels` over time, the holdings that are new, larger or longer as `growers`, the same as `adders` if the
#   pool then grows, and whether any of it is `secret`.
package capacity_gate.pools

import data.capacity_gate.adapters
import data.capacity_gate.catalog
import data.capacity_gate.contents
import data.capacity_gate.fills
import data.capacity_gate.members
import data.capacity_gate.model.floors
import data.capacity_gate.names
import data.capacity_gate.plan
import data.capacity_gate.shares
import data.capacity_gate.timeline

listed := array.concat(measured, unmeasured)

# Each floor, with what is held in its pool. Its levels leave out waived instances.
measured := [_pool(_after_waivers(whole), whole.levels) | some whole in members.under_floors]

_after_waivers(whole) := whole if {
	shares.before == {}
	shares.after == {}
} else := object.union_n([whole, held, {"levels": _levels_after_waivers(whole, held)}]) if {
	held := {"before": shares.applied(whole.before, shares.before), "after": shares.applied(whole.after, shares.after)}
}

# Where nothing grows, the plan adds nothing, however the waivers fall on its two sides.
_levels_after_waivers(whole, held) := whole.levels if {
	held == object.filter(whole, {"before", "after"})
} else := [object.union(level, {"before": max([level.before, level.after])}) |
	some level in members.levels(whole, held, "counted")
] if {
	members.growers(held) == []
} else := members.levels(whole, held, "counted")

# What no floor covers, as a pool for each region and instance type. A waiver of the floor has no effect on these.
unmeasured := [_pool(object.union_n([entry, held, {"levels": levels}]), levels) |
	some [region, type] in members.shapes
	candidates := [object.filter(entry, {"instance_types", "region", "zones"}) |
		some entry in floors.listed
		entry.region == region
		type in entry.instance_types
	]

	# A floor with no zones covers all of them.
	not [] in {entry.zones | some entry in candidates}
	held := {side: _uncovered(members.of_shape(side, region, type), candidates) | some side in ["before", "after"]}
	held.after != []
	entry := _no_floor(region, type)
	levels := members.levels(entry, held, "count")
]

_uncovered(list, candidates) := list if {
	candidates == []
	not contents.exist
} else := [_outside(candidates, held) | some held in list]

# It is undefined for what the floors cover. A fill is covered only in the zones that they name.
_outside(candidates, held) := fills.in_zones(held, zones) if {
	fills.is_fill(held)
	named := {zone | some entry in candidates; some zone in entry.zones}
	zones := [place | some place in held.zones; not place.zone in named; not place.zone_id in named]
	zones != []
} else := held if {
	not fills.is_fill(held)
	not _covered(candidates, held)
}

_no_floor(region, type) := {
	"instance_types": [type],
	"region": region,
	"zones": [],
	"unit": catalog.counted_in(type),
	"units": {type: 1},
	"floor": null,
	"origin": null,
	"address": "",
	"secret": false,
}

# Takes a floor with its members and levels, and its levels before any waiver.
_pool(entry, whole_levels) := object.union(entry, {
	"key": _key(entry),
	"growers": growers,
	"adders": _adders(growers, whole_levels),
	"secret": true in ({entry.secret} | {held.secret | some side in ["before", "after"]; some held in entry[side]}),
}) if {
	growers := members.growers(entry)
}

# The commitments that add to a pool, waived or not. There are none if the pool as a whole never grows.
_adders(growers, whole_levels) := growers if {
	true in {timeline.adds(level) | some level in whole_levels}
} else := []

# A pool with no floor has no address. Its key is a hash, since its type or region may be sensitive.
_key(entry) := entry.key if {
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
	object.filter(pool, {"instance_types", "region", "zones", "unit", "units", "floor", "only"}),
	{"before": level.before, "after": level.after, "from": _if_later(level.at)},
)

_if_later(at) := at if {
	at > plan.now
} else := null

# Wording, for a pool, its outline or its figures.
label(pool) := own.label if {
	own := _own_pool(pool)
} else := sprintf("%s (regional %s)", [_place(pool), pool.only]) if {
	pool.only
} else := _place(pool)

_place(pool) := concat(" ", array.concat([concat("+", pool.instance_types), pool.region], pool.zones))
