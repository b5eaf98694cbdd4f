package capacity_gate.rules.big_pool

import data.capacity_gate.limits
import data.capacity_gate.pools
import data.capacity_gate.summary
import data.capacity_gate.waiver
import data.capacity_gate.words

level := "deny"

findings contains {
	"address": held.address,
	"pool": summary.key(pool),
	"message": sprintf("%s has %s: %s.", [pools.label(pool), words.counted(total, "instance"), summary.change(pool, level_shown)]),
	"remedy": "Ask finance.",
	"waivers": [waiver.suggest("big_pool", held.address, {"up_to": held.count})],
} if {
	some pool in pools.measured
	total := sum([held.count | some held in pool.after])
	total > 4
	level_shown := pools.highest(pool)
	some held in pool.adders
	some entry in limits.listed
	limits.covers(entry, held)
}
