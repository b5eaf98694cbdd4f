# METADATA
# description: With no floor for a pool, nothing shows that the new capacity will be used.
package capacity_gate.rules.no_floor

import data.capacity_gate.model.floors
import data.capacity_gate.pools

title := "Measure before committing"

level := "deny"

facts contains {
	"address": held.address,
	"advisory": object.get(held, "warns_without_floor", false),
	"pool": pool.key,
	"outline": outline,
	"waive": [{"address": held.address, "up_to": held.count}],
} if {
	some pool in pools.unmeasured
	outline := pools.outline(pool)
	some held in pool.adders
	not _awaits_floor(held)
}

# A deferred floor is reported by weak_floor.
_awaits_floor(held) if {
	some read in floors.deferred
	floors.may_cover(read, held)
}

wording := {fact: _words(fact) | some fact in facts}

_words(fact) := {
	"message": sprintf("It adds to %s, which no floor covers.", [pools.label(fact.outline)]),
	"remedy": concat(" ", [
		"Add a capacity_floor for that type and region (and plan it too, under -target),",
		"or a floor in the settings.",
	]),
}
