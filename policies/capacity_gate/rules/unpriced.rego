# METADATA
# description: A limit on cost holds only if all that is added has a price.
package capacity_gate.rules.unpriced

import data.capacity_gate.billed
import data.capacity_gate.bound_costs
import data.capacity_gate.calendar
import data.capacity_gate.commitments
import data.capacity_gate.cost_limits
import data.capacity_gate.fills
import data.capacity_gate.monthly_costs
import data.capacity_gate.plan
import data.capacity_gate.prices
import data.capacity_gate.text

title := "Under a cost limit, an addition needs a price"

level := "deny"

facts contains {
	"address": addition.held.address,
	"shape": object.filter(addition.held, prices.shape_keys),
	"limit": addition.limit,
	"needs": addition.needs,
	"waive": [{"address": addition.held.address, "up_to": addition.held.count}],
} if {
	some addition in _additions
}

# What is held already is no reason to deny, but the limit was then checked against a part of the total.
facts contains {
	"address": address,
	"advisory": true,
	"secret": true in {item.secret | some item in held},
	"needs": "prices_for_the_rest",
	"shapes": {object.filter(item, {"instance_type", "region"}) | some item in held},
	"has_block": "block" in {item.kind | some item in held},
} if {
	_additions == []
	some address, held in _left_out
	held != []
}

# A rate that the author typed could be any number, so the reviewers hear when a limit rests on one.
facts contains {
	"address": change.held.address,
	"advisory": true,
	"needs": "a_firm_price",
	"instead": _rate_needed(change.held),
	"shape": object.filter(change.held, prices.shape_keys),
} if {
	_has_limit
	some change in _changed
	_bills_more(change.held, change.previous)
	change.held.kind != "block"
	prices.rate(object.filter(change.held, prices.shape_keys)).source == "authors_on_demand"
}

_left_out["capacity.max_monthly_cost"] := [line | some line in monthly_costs.total.after; line.hourly == null] if {
	is_number(cost_limits.monthly)
	some month in monthly_costs.months(monthly_costs.total)
	monthly_costs.raised(month)
}

_left_out["capacity.max_non_cancellable"] := [charge.held | some charge in after; charge.dollars == null] if {
	is_number(cost_limits.non_cancellable)
	after := bound_costs.total.after
	bound_costs.dollars(after) > bound_costs.dollars(bound_costs.total.before)
}

_additions := [object.union(_gap(change), {"held": change.held}) |
	_has_limit
	some change in _changed
]

# A fill needs a price for each of its types.
_changed := billed.changed if {
	not fills.exist
} else := [{"held": held, "previous": _as_type(change.previous, held.instance_type)} |
	some change in billed.changed
	some held in fills.by_type([change.held])
]

_as_type(previous, type) := previous if {
	not fills.is_fill(previous)
} else := fills.of_type(previous, type) if {
	type in previous.instance_types
} else := null

_has_limit if is_number(cost_limits.monthly)

_has_limit if is_number(cost_limits.non_cancellable)

# Each limit asks only for the prices that its own total needs.
_gap(change) := {"limit": "max_monthly_cost", "needs": _rate_needed(change.held)} if {
	is_number(cost_limits.monthly)
	change.held.kind != "block"
	_bills_more(change.held, change.previous)
	not monthly_costs.hourly(change.held)
} else := {"limit": "max_non_cancellable", "needs": needs} if {
	is_number(cost_limits.non_cancellable)
	change.held.binds_from != null
	needs := min({_needed(charge) |
		some charge in bound_costs.charges([], [change.held]).after
		charge.dollars == null
		_is_new(charge)
	})
}

_bills_more(held, null) if held.count > 0

_bills_more(held, previous) if held.count > previous.count

_bills_more(held, previous) if held.end > previous.end

_bills_more(held, previous) if previous.start > max([held.start, plan.now])

_bills_more(held, previous) if {
	previous != null
	[held.instance_type, held.region] != [previous.instance_type, previous.region]
}

_bills_more(held, previous) if {
	previous != null
	[prices.tenancy(held), prices.operating_system(held)] != [prices.tenancy(previous), prices.operating_system(previous)]
}

# Of a block that shows its fees, only those with a cap are yet to be paid.
_is_new(charge) if charge.cap

_is_new(charge) if not charge.held.fees

_needed(charge) := cap if {
	cap := charge.cap
} else := "dates" if {
	charge.held.bound_until >= calendar.never
} else := _rate_needed(charge.held)

# capacity_price knows only EC2's on-demand rates.
_rate_needed(held) := "price" if {
	commitments.is_ec2_reservation(held)
	held.kind != "block"
	prices.tenancy(held) in {"default", "dedicated"}
} else := "quote"

wording := {fact: _words(fact) | some fact in facts}

_words(fact) := {
	"message": "It was held to the cost limit at a rate that the author typed into capacity_break_even.",
	"remedy": _remedy(fact.instead, fact.shape),
} if {
	fact.needs == "a_firm_price"
} else := {
	"message": sprintf("The limit was checked without %s, which is held already and has no price.", [shapes]),
	"remedy": _remedy_for_the_rest(fact.has_block),
} if {
	fact.advisory
	shapes := text.some_of({concat(" ", [shape.instance_type, shape.region]) | some shape in fact.shapes})
} else := {
	"message": sprintf("What it adds has no price, so it cannot be held to %s.", [fact.limit]),
	"remedy": _remedy(fact.needs, fact.shape),
}

# A block is not sold at the on-demand price.
_remedy_for_the_rest(true) := "A reviewer adds the hourly_rate of each to capacity.quotes."

_remedy_for_the_rest(false) := "Add a capacity_price for each, or a reviewer adds its hourly_rate to capacity.quotes."

_remedy(needs, shape) := sprintf(`Add data "capacity_price" "%s" with %s. Or a reviewer adds %s.`, [
	regex.replace(concat("_", [lower(value) | some [_, value] in _price_arguments(shape)]), `\W`, "_"),
	concat(", ", [sprintf("%s = %s", [name, json.marshal(value)]) | some [name, value] in _price_arguments(shape)]),
	_quote(shape),
]) if {
	needs == "price"
} else := sprintf("A reviewer adds %s.", [_quote(shape)]) if {
	needs == "quote"
} else := "Give it dates that are known when planning." if {
	needs == "dates"
} else := sprintf("Set %s to a number that is known when planning.", [needs])

_price_arguments(shape) := [[name, value] |
	some [name, value, by_default] in [
		["instance_type", shape.instance_type, null],
		["region", shape.region, null],
		["tenancy", prices.tenancy(shape), "default"],
		["operating_system", prices.operating_system(shape), "Linux"],
	]
	value != by_default
]

_quote(shape) := sprintf(
	"the dollars an hour for one to capacity.quotes: {instance_type: %s, region: %s, hourly_rate: RATE}",
	[json.marshal(shape.instance_type), shape.region],
)
