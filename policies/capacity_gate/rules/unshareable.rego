# METADATA
# description: A share can fail after it is accepted, and its consumers then launch at On-Demand cost.
package capacity_gate.rules.unshareable

import data.capacity_gate.commitments
import data.capacity_gate.links
import data.capacity_gate.plan

title := "Share only what AWS will share"

level := "deny"

facts contains {"address": share.address, "source": source.address, "problem": _obstacle(source, external)} if {
	some share in plan.staying("capacity_share")

	# A value that is not known may be true.
	external := object.get(share.values, "allow_external_principals", true)
	some source in links.targets(share, "reservation_arns")
}

facts contains {"address": topology.address, "source": source.address, "problem": "dedicated"} if {
	some topology in plan.staying("capacity_topology")
	_shares_a_slice(topology)
	some source in links.targets(topology, "source_id")
	source.after.tenancy == "dedicated"
}

_shares_a_slice(topology) if {
	some slice in topology.values.slices
	count(slice.share_with) > 0
}

_obstacle(source, external) := "dedicated" if {
	source.after.tenancy == "dedicated"
} else := "ultraserver" if {
	source.after.ultraserver
} else := "block_shared_outside" if {
	source.after.kind == "block"
	external
} else := "unapproved" if {
	_unapproved(source)
}

_unapproved(source) if {
	source.after.kind == "future"
	commitments.bought(source)
	not source.after.waits_for_approval
}

_unapproved(source) if source.after.state in {"assessing", "delayed"}

wording := {fact: _words(fact) | some fact in facts}

_words(fact) := {
	"message": sprintf("AWS will not share %s, which %s.", [fact.source, _obstacles[fact.problem].phrase]),
	"remedy": _obstacles[fact.problem].remedy,
}

_obstacles := {
	"dedicated": {"phrase": "has dedicated tenancy", "remedy": "Use default tenancy, or keep it to this account."},
	"ultraserver": {"phrase": "is an UltraServer block", "remedy": "Buy it in the account that will use it."},
	"block_shared_outside": {
		"phrase": "is a block, in a share that is open to outside accounts",
		"remedy": "Put it in a share without allow_external_principals.",
	},
	"unapproved": {
		"phrase": "is a request that AWS has yet to approve",
		"remedy": "Add it to the share once it is scheduled, in about five days.",
	},
}
