package capacity_gate.rules.big_pool

import data.capacity_gate.pools

level := "deny"

findings contains {"address": held.address, "message": "Pools above 4 instances need finance."} if {
	some pool in pools.listed
	sum([held.count | some held in pool.after]) > 4
	some held in pool.adders
}
