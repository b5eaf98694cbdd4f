# METADATA
# title: Slices must fit in their source
# description: A topology never buys capacity, and AWS cancels a reservation that is emptied.
package capacity_gate.rules.slices_exceed_source

import data.capacity_gate.links
import data.capacity_gate.plan

level := "deny"

findings contains {
	"address": topology.address,
	"secret": source.secret,
	"message": sprintf("Its slices take %d of the %d instances of %s, which must keep one.", [taken, held, source.address]),
	"remedy": sprintf("Give the slices at most %d in all, or raise the source's instance_count.", [held - 1]),
} if {
	some topology in plan.staying("capacity_topology")
	some source in links.targets(topology, "source_id")
	held := source.after.count
	is_number(held)
	taken := sum([slice.instance_count | some slice in topology.values.slices; is_number(slice.instance_count)])
	taken >= held
}

findings contains {
	"address": topology.address,
	"advisory": true,
	"message": "Its source or its sizes cannot be told from the plan, so they are checked only at apply, before any slot moves.",
	"remedy": "Use literal counts, and refer to the source's id directly, in the module that declares it.",
} if {
	some topology in plan.staying("capacity_topology")
	plan.changing(topology)
	_untold(topology)
}

_untold(topology) if count(links.targets(topology, "source_id")) == 0

_untold(topology) if topology.unknown.slices == true

_untold(topology) if {
	some slice in topology.unknown.slices
	slice.instance_count == true
}
