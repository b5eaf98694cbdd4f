# METADATA
# title: Share only what AWS will share
# description: A share can fail after it is accepted, and its consumers then launch at On-Demand cost.
package capacity_gate.rules.unshareable

import data.capacity_gate.commitments
import data.capacity_gate.links
import data.capacity_gate.plan

level := "deny"

findings contains _finding(share, source, text) if {
	some share in plan.staying("capacity_share")
	some source in links.targets(share, "reservation_arns")
	text := _obstacle(source, object.get(share.values, "allow_external_principals", true))
}

findings contains _finding(topology, source, _dedicated) if {
	some topology in plan.staying("capacity_topology")
	count([slice | some slice in topology.values.slices; count(slice.share_with) > 0]) > 0
	some source in links.targets(topology, "source_id")
	source.after.details.tenancy == "dedicated"
}

_finding(resource, source, text) := {
	"address": resource.address,
	"message": sprintf("AWS will not share %s, which %s.", [source.address, text[0]]),
	"remedy": text[1],
}

_dedicated := ["has dedicated tenancy", "Use default tenancy, or keep it to this account."]

_obstacle(source, external) := _dedicated if {
	source.after.details.tenancy == "dedicated"
} else := ["is an UltraServer block", "Buy it in the account that will use it."] if {
	source.after.details.ultraserver
} else := ["is a block, in a share that is open to outside accounts", "Put it in a share without allow_external_principals."] if {
	source.after.kind == "block"
	external
} else := ["is a request that AWS has yet to approve", "Add it to the share once it is scheduled, in about five days."] if {
	_unapproved(source)
}

_unapproved(source) if {
	source.after.kind == "future"
	commitments.bought(source)
	not source.after.details.waits_for_approval
}

_unapproved(source) if source.after.details.state in {"assessing", "delayed"}
