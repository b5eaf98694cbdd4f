# METADATA
# description: A topology never buys capacity, and AWS cancels a reservation that is emptied.
package capacity_gate.rules.slices_exceed_source

import data.capacity_gate.fills
import data.capacity_gate.links
import data.capacity_gate.plan

title := "Slices must fit in their source"

level := "deny"

facts contains {
	"address": topology.address,
	"secret": source.secret,
	"problem": "exceeds",
	"source": source.address,
	"held": held,
	"taken": taken,
} if {
	some topology in plan.staying("capacity_topology")
	some source in links.targets(topology, "source_id")
	not fills.is_fill(source.after)
	held := source.after.count
	is_number(held)
	taken := sum([slice.instance_count | some slice in topology.values.slices; is_number(slice.instance_count)])
	taken >= held
}

facts contains {"address": topology.address, "advisory": true, "problem": "unknown"} if {
	some topology in plan.staying("capacity_topology")
	plan.changing(topology)
	_not_in_plan(topology)
}

_not_in_plan(topology) if count(links.targets(topology, "source_id")) == 0

_not_in_plan(topology) if topology.unknown.slices == true

_not_in_plan(topology) if {
	some slice in topology.unknown.slices
	slice.instance_count == true
}

wording := {fact: _words(fact.problem, fact) | some fact in facts}

_words("exceeds", fact) := {
	"message": sprintf(
		"Its slices take %d of the %d instances of %s, which must keep one.",
		[fact.taken, fact.held, fact.source],
	),
	"remedy": sprintf("Give the slices at most %d in all, or raise the source's instance_count.", [fact.held - 1]),
}

_words("unknown", _) := {
	"message": concat(" ", [
		"Its source or its sizes cannot be told from the plan,",
		"so they are checked only at apply, before any slot moves.",
	]),
	"remedy": "Use literal counts, and refer to the source's id directly, in the module that declares it.",
}
