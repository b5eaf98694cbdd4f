# METADATA
# title: Split only what can be split
# description: AWS refuses to split a block or a committed reservation, and hashicorp/aws buys back what is split off its own.
package capacity_gate.rules.unsplittable

import data.capacity_gate.calendar
import data.capacity_gate.links
import data.capacity_gate.plan

level := "deny"

findings contains {
	"address": resource.address,
	"secret": source.secret,
	"message": sprintf("Its source, %s, %s.", [source.address, text[0]]),
	"remedy": text[1],
} if {
	some type in ["capacity_topology", "capacity_loan"]
	some resource in plan.staying(type)
	some source in links.targets(resource, "source_id")
	text := _obstacle(type, source)
}

_obstacle(_, source) := ["is a Capacity Block", "Share it whole with capacity_share, or buy one block for each team."] if {
	source.after.kind == "block"
}

_obstacle("capacity_topology", source) := [
	sprintf("is committed until %s", [calendar.date(source.after.bound_until)]),
	"Share it whole with capacity_share until then.",
] if {
	source.after.kind == "future"
	source.after.bound_until > plan.now
}

_obstacle(_, source) := [
	"is managed by another provider, which would buy the difference again",
	"Move it to a capacity_reservation with a `moved` block first.",
] if {
	source.after.kind == "reservation"
	not startswith(source.type, "capacity_")
}
