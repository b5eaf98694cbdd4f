# METADATA
# description: Demand has fallen since the capacity was bought. This plan is not the cause, so it may still merge.
package capacity_gate.rules.over_committed

import data.capacity_gate.pools
import data.capacity_gate.text

title := "A pool is already above its floor"

level := "warn"

facts contains {
	"address": pool.address,
	"pool": pool.key,
	"secret": pool.secret,
	"figures": pools.figures(pool, highest),
} if {
	some pool in pools.measured
	highest := pools.highest(pool)
	highest.after > pool.floor
	not pools.violation(pool)
}

wording := {fact: _words(fact) | some fact in facts}

_words(fact) := {
	"message": sprintf("%s: %s. %s", [pools.label(fact.figures), text.pool_change(fact.figures), _note]),
	"restates_pool": true,
	"note": _note,
	"remedy": "Shrink or cancel what is idle, lend it, or let it expire.",
}

_note := "This plan adds nothing above the floor."
