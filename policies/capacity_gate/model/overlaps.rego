# METADATA
# title: The dollars that both a discount and a reservation would count
# description: |
#   A Savings Plan or a regional Reserved Instance pays for the reservations that it covers, so an hour costs the
#   larger of the two and not their sum. This errs on the dear side in two ways. A committed dollar is taken to cover
#   only one On-Demand dollar. And nothing is netted unless the discount's scope is known, it is in the reservation's
#   own account, and the reservation is for Linux on shared hosts, whose price has no licence or fee in it.
package capacity_gate.overlaps

import data.capacity_gate.accounts
import data.capacity_gate.calendar
import data.capacity_gate.fills
import data.capacity_gate.groups
import data.capacity_gate.prices
import data.capacity_gate.timeline

is_discount(held) if {
	held.cloud == "aws"
	held.kind in {"savings_plan", "discount"}
}

# AWS applies no discount to a block.
takes_discounts(held) if {
	held.cloud == "aws"
	held.kind in {"reservation", "immediate", "future", "slice"}
}

# Whether a list of holdings has both, so that there may be something to net.
may_be_in(list) if {
	kinds := {object.filter(held, {"cloud", "kind"}) | some held in list}
	count({kind | some kind in kinds; is_discount(kind)}) > 0
	count({kind | some kind in kinds; takes_discounts(kind)}) > 0
}

# METADATA
# description: |
#   Takes spans, each with what is `held`, its `start`, its `end` and its dollars an hour as `size`. It gives the spans
#   to add to them, whose sizes are negative. As at AWS, the narrowest discounts apply first.
credits(spans) := array.concat(by_type, array.concat(by_family, anywhere)) if {
	plain := [span | some span in spans; _is_plain(span.held)]
	discounts := [_scoped(span, span.held.covers) | some span in plain; is_object(span.held.covers)]
	usage := [_scoped(span, _shape(span.held)) | some span in plain; takes_discounts(span.held)]

	by_type := _credits(discounts, usage, {"payer", "region", "family", "instance_type"})
	left := array.concat(usage, by_type)
	by_family := _credits(discounts, left, {"payer", "region", "family"})
	anywhere := _credits(discounts, array.concat(left, by_family), {"payer"})
}

# What is sensitive is in no printed figure, so it must not lower one.
_is_plain(held) if {
	not held.secret
	prices.tenancy(held) == "default"
	prices.operating_system(held) == "Linux"
}

# A discount is known to cover a fill only if it covers each of its types.
_shape(held) := {
	"region": held.region,
	"family": _shared({split(type, ".")[0] | some type in fills.types(held)}),
	"instance_type": _shared({type | some type in fills.types(held)}),
}

_shared(names) := max(names) if {
	count(names) == 1
} else := ""

_scoped(span, scope) := object.union(object.remove(span, {"held"}), {"scope": with_payer}) if {
	with_payer := object.union(scope, {"payer": _payer(span.held)})
}

# Accounts share discounts only if their organization lets them, which no plan shows.
_payer(held) := {held.owner} if {
	held.address == ""
	held.owner != null
} else := held.key if {
	held.address == ""
} else := accounts.of(held) if {
	count(accounts.of(held)) == 1
} else := accounts.provider(held)

# Sets the discounts whose scope has just these keys against the usage in that scope.
_credits(discounts, usage, keys) := [credit |
	alike := [span | some span in discounts; object.keys(span.scope) == keys]
	alike != []
	usage_by_scope := groups.by_key(usage, [object.filter(span.scope, keys) | some span in usage])
	some scope, paying in groups.by_key(alike, [span.scope | some span in alike])

	# The timeline's two series are here what is committed and what is used.
	levels := timeline.levels({"before": paying, "after": usage_by_scope[scope]})
	ends := array.concat([level.at | some level in levels], [calendar.never])
	some i, level in levels
	overlap := min([level.before, level.after])
	overlap > 0
	credit := {"scope": scope, "start": level.at, "end": ends[i + 1], "size": 0 - overlap}
]
