# METADATA
# title: Measure before committing
# description: With no floor for a pool, nothing shows that the new capacity will be used.
package capacity_gate.rules.no_floor

import data.capacity_gate.limits
import data.capacity_gate.pools
import data.capacity_gate.summary
import data.capacity_gate.waiver

level := "deny"

findings contains {
	"address": held.address,
	"pool": key,
	"message": sprintf("It adds to %s, which no floor covers.", [label]),
	"remedy": "Add a capacity_floor for that type and region (and plan it too, under -target), or a floor in the settings.",
	"waivers": [waiver.suggest("no_floor", held.address, {"up_to": held.count})],
} if {
	some pool in pools.unmeasured
	key := summary.key(pool)
	label := pools.label(pool)
	some held in pool.adders
	not _awaited(held)
}

# A deferred floor is reported by weak_floor.
_awaited(held) if {
	some read in limits.deferred
	limits.may_cover(read, held)
}
