# METADATA
# description: >-
#   AWS refuses to split a block or a committed reservation, and hashicorp/aws buys back what is split off its own.
package capacity_gate.rules.unsplittable

import data.capacity_gate.calendar
import data.capacity_gate.fills
import data.capacity_gate.links
import data.capacity_gate.plan

title := "Split only what can be split"

level := "deny"

facts contains {
	"address": resource.address,
	"secret": source.secret,
	"problem": _obstacle(type, source.after),
	"source": source.address,
	"bound_until": source.after.bound_until,
} if {
	some type in ["capacity_topology", "capacity_loan"]
	some resource in plan.staying(type)
	some source in links.targets(resource, "source_id")
}

_obstacle(_, source) := "block" if source.kind == "block"

_obstacle("capacity_topology", source) := "committed" if {
	source.kind == "future"
	source.bound_until > plan.now
}

_obstacle(_, source) := "fill" if fills.is_fill(source)

_obstacle(_, source) := "other_provider" if {
	source.kind == "reservation"
	not fills.is_fill(source)
	not source.tolerates_slices
}

wording := {fact: _words(fact.problem, fact) | some fact in facts}

_words("block", fact) := {
	"message": sprintf("Its source, %s, is a Capacity Block.", [fact.source]),
	"remedy": "Share it whole with capacity_share, or buy one block for each team.",
}

_words("committed", fact) := {
	"message": sprintf("Its source, %s, is committed until %s.", [fact.source, calendar.date(fact.bound_until)]),
	"remedy": "Share it whole with capacity_share until then.",
}

_words("fill", fact) := {
	"message": sprintf("Its source is part of %s, which grows and shrinks its own reservations.", [fact.source]),
	"remedy": "Share the fill whole with capacity_share, or use one fill for each team.",
}

_words("other_provider", fact) := {
	"message": sprintf(
		"Its source, %s, is managed by another provider, which would buy the difference again.",
		[fact.source],
	),
	"remedy": "Move it to a capacity_reservation with a `moved` block first.",
}
