# METADATA
# title: A pool is already above its floor
# description: Demand has fallen since the capacity was bought. This plan is not the cause, so it may still merge.
package capacity_gate.rules.over_committed

import data.capacity_gate.pools
import data.capacity_gate.summary

level := "warn"

findings contains {
	"address": pool.address,
	"pool": summary.key(pool),
	"secret": pool.secret,
	"message": sprintf("%s: %s. This plan adds nothing above the floor.", [pools.label(pool), summary.change(pool, highest)]),
	"remedy": "Shrink or cancel what is idle, lend it, or let it expire.",
} if {
	some pool in pools.measured
	highest := pools.highest(pool)
	highest.after > pool.floor
	not pools.violation(pool)
}
