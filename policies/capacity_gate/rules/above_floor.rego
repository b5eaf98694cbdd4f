# METADATA
# title: Commit to no more than the floor
# description: Capacity above the least that a pool has used will be idle at times, and is paid for all the same.
package capacity_gate.rules.above_floor

import data.capacity_gate.pools
import data.capacity_gate.summary
import data.capacity_gate.timeline
import data.capacity_gate.waiver
import data.capacity_gate.words

level := "deny"

_shown := 20

findings contains {
	"address": array.concat([held.address | some held in causes], [pool.address])[0],
	"pool": summary.key(pool),
	"secret": pool.secret,
	"message": sprintf("%s: %s.", [pools.label(pool), summary.change(pool, worst)]),
	"remedy": _remedy(cuts),
	"waivers": [waiver.suggest("above_floor", share.held.address, {"up_to": share.count}) | some share in waived],
} if {
	some pool in pools.measured
	worst := pools.violation(pool)
	causes := _causes(pool, worst.at)
	cuts := _shares(causes, "added", pools.excess(worst, pool.floor))

	# A waiver takes instances out of both sides, so it must reach the floor and not only what was held.
	waived := _shares(causes, "counted", worst.after - pool.floor)
}

# What adds at an instant, the largest first.
_causes(pool, at) := [item[2] | some item in sort([[0 - (added * size), held.key, cause] |
	previous := {held.key: held | some held in pool.before; pools.holds_at(held, at)}
	some held in pool.adders
	pools.holds_at(held, at)
	added := _added(held, object.get(previous, held.key, null))
	added > 0
	size := pool.units[held.instance_type]
	cause := object.union(held, {"added": added, "size": size})
])]

_added(held, previous) := held.counted - previous.counted if {
	held.binds_from == null
	held.instance_type == previous.instance_type
} else := held.counted

# Spreads excess over the causes in turn, as whole instances, taking no more from each than its limit.
_shares(causes, limit, excess) := [{"held": held, "count": share} |
	shown := array.slice(causes, 0, _shown)
	sizes := [(held[limit] * held.size) | some held in shown]
	totals := timeline.running_sums(sizes, [i | some i, _ in sizes])
	some i, held in shown
	share := min([held[limit], _whole(held, (excess - (totals[i] - sizes[i])) / held.size)])
	share > 0
]

_whole(held, value) := ceil(value * 100) / 100 if {
	held.instance_type == "savings_plan"
} else := ceil(value)

_remedy([]) := "Commit to less in this pool."

_remedy(cuts) := sprintf("To pass, %s%s.", [concat(", and ", [_edit(cut) | some cut in cuts]), _more(cuts)]) if cuts != []

_more(cuts) := ", and so on for the rest" if {
	count(cuts) == _shown
} else := ""

_edit(cut) := sprintf("add nothing with %s (the largest count that passes is 0)", [cut.held.address]) if {
	cut.count >= cut.held.count
} else := sprintf("cut %s to %s", [cut.held.address, words.counted(cut.held.count - cut.count, "instance")]) if {
	cut.held.count_attribute == null
} else := sprintf("set %s = %s on %s", [cut.held.count_attribute, words.figure(cut.held.count - cut.count), cut.held.address])
