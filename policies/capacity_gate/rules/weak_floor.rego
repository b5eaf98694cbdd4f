# METADATA
# title: A floor must be fresh, long and whole
# description: A short, old or trimmed window reads higher than the fleet's real floor.
package capacity_gate.rules.weak_floor

import data.capacity_gate.doubts
import data.capacity_gate.limits
import data.capacity_gate.plan
import data.capacity_gate.pools
import data.capacity_gate.summary
import data.capacity_gate.waiver

level := "deny"

findings contains _finding(held, text) if {
	some pool in pools.measured
	reasons := sort(doubts.about[pool.address])
	text := {
		"pool": summary.key(pool),
		"secret": pool.secret,
		"message": sprintf("Its floor, %s, %s.", [pool.address, concat("; and ", [reason[0] | some reason in reasons])]),
		"remedy": concat(" ", [reason[1] | some reason in reasons]),
	}
	some held in pool.adders
}

findings contains _finding(held, {
	"message": sprintf("Its floor, %s, is not read until apply.", [read.address]),
	"remedy": "Take depends_on, and references to changing resources, off the floor and the module that holds it.",
}) if {
	some read in limits.deferred
	some held in _all_adders
	limits.may_cover(read, held)
}

findings contains _finding(held, {
	"message": sprintf("What other states hold is not known, since %s is not read until apply.", [read.address]),
	"remedy": "Take depends_on, and references to changing resources, off that data source.",
}) if {
	some read in plan.deferred_reads("capacity_reservations", "reservations")
	some held in _all_adders
}

findings contains {
	"address": pool.address,
	"pool": summary.key(pool),
	"advisory": true,
	"message": "The plan adds to a pool whose floor has no date, so its age cannot be judged.",
	"remedy": "Set measured_through on the floor.",
} if {
	some pool in pools.measured
	pool.through == null
	pool.adders != []
}

_all_adders := [held | some pool in pools.listed; some held in pool.adders]

_finding(held, text) := object.union(text, {
	"address": held.address,
	"waivers": [waiver.suggest("weak_floor", held.address, {"up_to": held.count})],
})
