# METADATA
# description: Capacity above the least that a pool has used will be idle at times, and is paid for all the same.
package capacity_gate.rules.above_floor

import data.capacity_gate.adapters
import data.capacity_gate.pools
import data.capacity_gate.text
import data.capacity_gate.timeline

title := "Commit to no more than the floor"

level := "deny"

# A fix names at most this many resources.
_most_shown := 20

facts contains {
	"address": _address(causes, pool.address),
	"pool": pool.key,
	"secret": pool.secret,
	"figures": pools.figures(pool, worst),
	"cuts": [_cut(share) | some share in to_cut],
	"waive": [{"address": share.held.address, "up_to": share.count} | some share in to_waive],
} if {
	some pool in pools.measured
	worst := pools.violation(pool)
	causes := _causes(pool, worst.at)
	to_cut := _shares(causes, "added", pools.excess(worst, pool.floor))

	# A waiver takes instances out of both sides, so it must reach the floor and not only what was held.
	to_waive := _shares(causes, "counted", worst.after - pool.floor)
}

_address(causes, floor_address) := causes[0].address if {
	causes != []
} else := floor_address

# What adds at an instant, the largest first. Each has the instances `added`, and the `size` of one in the pool's unit.
_causes(pool, at) := causes if {
	previous := {held.key: held | some held in pool.before; pools.holds_at(held, at)}
	ranked := sort([[0 - (added * size), held.key, added, i] |
		some i, held in pool.adders
		pools.holds_at(held, at)
		added := _added(held, object.get(previous, held.key, null))
		added > 0
		size := pool.units[held.instance_type]
	])
	causes := [object.union(held, {"added": added, "size": pool.units[held.instance_type]}) |
		some [_, _, added, i] in array.slice(ranked, 0, _most_shown)
		held := pool.adders[i]
	]
}

# All of it is new unless it only grew.
_added(held, previous) := held.counted - previous.counted if {
	held.binds_from == null
	held.instance_type == previous.instance_type
} else := held.counted

# Spreads an excess over the causes in turn. `limit` is the key that says the most that each can give.
_shares(causes, limit, excess) := [{"held": held, "count": share} |
	left := timeline.left_before_each(excess, [(held[limit] * held.size) | some held in causes])
	some i, held in causes
	share := min([held[limit], _rounded_up(left[i] / held.size, held.instance_type)])
	share > 0
]

_rounded_up(value, type) := ceil(value * parts) / parts if {
	parts := adapters.own_pools[type].parts
} else := ceil(value)

_cut(share) := {
	"address": share.held.address,
	"attribute": share.held.count_attribute,
	"to": share.held.count - share.count,
}

wording := {fact: _words(fact) | some fact in facts}

_words(fact) := {
	"message": sprintf("%s: %s.", [pools.label(fact.figures), text.pool_change(fact.figures)]),
	"restates_pool": true,
	"remedy": _remedy(fact.cuts),
}

_remedy([]) := "Commit to less in this pool."

_remedy(cuts) := sprintf("To pass, %s%s.", [concat(", and ", edits), _and_so_on(cuts)]) if {
	cuts != []
	edits := [_edit(cut) | some cut in cuts]
}

_and_so_on(cuts) := ", and so on for the rest" if {
	count(cuts) == _most_shown
} else := ""

_edit(cut) := sprintf("add nothing with %s (the largest count that passes is 0)", [cut.address]) if {
	cut.to <= 0
} else := sprintf("cut %s to %s", [cut.address, text.counted(cut.to, "instance")]) if {
	cut.attribute == null
} else := sprintf("set %s = %s on %s", [cut.attribute, text.figure(cut.to), cut.address])
