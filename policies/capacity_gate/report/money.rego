# METADATA
# title: Costs as the report shows them
# description: |
#   A figure has the dollars `before` and `after` the plan, their `change`, the `sources` of its prices and those in
#   words as `basis`, and whether `after` is a `cap`. It is `partial` if it leaves out what is `unpriced`, what is
#   `withheld` as sensitive, or what is `uncounted` for a flaw of the inventories.
#   It is null where nothing is billed in that way.
package capacity_gate.money

import data.capacity_gate.billed
import data.capacity_gate.bound_costs
import data.capacity_gate.calendar
import data.capacity_gate.cost_limits
import data.capacity_gate.fills
import data.capacity_gate.inventory_flaws
import data.capacity_gate.monthly_costs
import data.capacity_gate.names
import data.capacity_gate.overlaps
import data.capacity_gate.plan
import data.capacity_gate.prices

default total := null

total := {
	"monthly": _with_netting(_with_flaws(monthly), billed.after, monthly_costs.total.after),
	"non_cancellable": _with_netting(_with_flaws(bound), bound_costs.among(billed.after), bound_costs.total.after),
} if {
	monthly := _in_all(_monthly(monthly_costs.total), _unsized_monthly, [limit | limit := cost_limits.monthly])
	bound := _in_all(_bound(bound_costs.total), _unsized_bound, [limit | limit := cost_limits.non_cancellable])
}

_with_flaws(figure) := object.union(figure, {"partial": true, "uncounted": inventory_flaws.phrases(flaws)}) if {
	figure != null
	flaws := [flaw | some flaw in inventory_flaws.of_totals; _spoils(flaw, figure)]
	flaws != []
} else := figure

# With no limit, a total is of whatever the inventories were asked for.
_spoils(flaw, _) if flaw.problem == "gaps"

_spoils(_, figure) if is_number(figure.limit)

# Where a total has both discounts and reservations, `netted` says whether any were set against each other.
_with_netting(figure, held, items) := object.union(figure, {"netted": netted}) if {
	overlaps.may_be_in(held)
	netted := true in {item.is_credit | some item in items}
} else := figure

_unsized_monthly := {held.address | some held in billed.unsized; held.kind != "block"}

_unsized_bound := {held.address | some held in billed.unsized; held.bound_until > plan.now}

# What has no size has no price either.
_in_all(figure, unsized, limits) := null if {
	figure == null
	count(unsized) == 0
} else := object.union_n([known, _gaps(unpriced, known.withheld), {"limit": limit | some limit in limits}]) if {
	known := _or_empty(figure)
	unpriced := unsized | {name | some name in known.unpriced}
}

_or_empty(null) := _figure({"before": 0, "after": 0}, [], set(), false)

_or_empty(figure) := figure if figure != null

of_pool(pool) := {
	"monthly_cost": _whole_monthly_cost(monthly, pool),
	"cost": {"monthly": monthly, "non_cancellable": _bound(bound_costs.charges(pool.before, pool.after))},
} if {
	monthly := _monthly(_lines_of(pool))
}

# A pool that has every holding needs no pass of its own over them.
_lines_of(pool) := monthly_costs.total if {
	not fills.exist
	count(pool.before) == count(billed.before)
	count(pool.after) == count(billed.after)
} else := {"before": monthly_costs.lines(pool.before), "after": monthly_costs.lines(pool.after)}

# This key is older than `partial`, so it has a value only where that value is the whole.
_whole_monthly_cost(monthly, pool) := object.filter(monthly, {"before", "after", "basis"}) if {
	monthly.partial == false
} else := {"before": 0, "after": 0, "basis": ""} if {
	[pool.before, pool.after] == [[], []]
} else := null

# What is sensitive is left out before the month is chosen, so that not even the date depends on it.
_monthly(sides) := null if {
	sides == {"before": [], "after": []}
} else := object.union_n([figure, _from(month.at), _dearest(open.sides, month)]) if {
	open := _open(sides)
	month := monthly_costs.telling(open.sides)
	unpriced := {_name(line) | some line in open.lines; line.hourly == null}
	figure := _figure(_in_whole_dollars(month), open.lines, unpriced, open.withheld)
}

# A saving that does not last, as from a later start, must not read as the new bill.
_dearest(sides, shown) := {"dearest_later": dollars} if {
	shown.after < shown.before
	dollars := round(max([month.after | some month in monthly_costs.months(sides); month.at > shown.at]))
	dollars > round(shown.after)
} else := {}

_bound(sides) := null if {
	sides == {"before": [], "after": []}
} else := object.union(_figure(_in_whole_dollars(sums), open.lines, unpriced, open.withheld), {"cap": is_cap}) if {
	open := _open(sides)
	sums := {side: bound_costs.dollars(list) | some side, list in open.sides}
	unpriced := {_charge_name(charge.held) | some charge in open.lines; charge.dollars == null}
	is_cap := true in {charge.is_cap | some charge in open.sides.after}
}

_open(sides) := {"sides": shown, "lines": array.concat(shown.before, shown.after), "withheld": shown != sides} if {
	shown := {side: [item | some item in list; not item.secret] | some side, list in sides}
}

_in_whole_dollars(sums) := {"before": round(sums.before), "after": round(sums.after)}

_figure(sums, items, unpriced, withheld) := object.union_n([sums, _gaps(unpriced, withheld), rest]) if {
	sources := {item.source | some item in items} - {null}
	rest := {
		"change": sums.after - sums.before,
		"cap": false,
		"sources": sort(sources),
		"basis": _with_fills(_basis(sort({_phrases[source] | some source in sources})), items),
	}
}

_basis(phrases) := sprintf("a mix of %s and %s", [concat(", ", array.slice(phrases, 0, last)), phrases[last]]) if {
	count(phrases) > 2
	last := count(phrases) - 1
} else := concat(" and ", phrases)

_with_fills(basis, items) := sprintf("%s, with a fill's whole target at its dearest type", [basis]) if {
	true in {item.at_dearest | some item in items}
} else := basis

_gaps(unpriced, withheld) := {
	"unpriced": sort(unpriced),
	"withheld": withheld,
	"partial": true in {withheld, count(unpriced) > 0},
}

_from(at) := {"from": calendar.date(at)} if {
	at > plan.now
} else := {}

# A price is for one platform and tenancy, so the name says which is lacking.
_name(shape) := concat(" ", array.concat([type, shape.region], unusual)) if {
	type := names.without_indexes(shape.instance_type)
	unusual := [word | some word in [prices.operating_system(shape), prices.tenancy(shape)]; not word in _usual]
}

_usual := {"Linux", "default"}

_charge_name(held) := _name(held) if {
	held.kind != "block"
} else := sprintf("a block of %s %s", [held.instance_type, held.region]) if {
	held.address == ""
} else := sprintf("an extension of %s", [held.address]) if {
	is_number(held.fees[0].dollars)
} else := held.address

_phrases := {
	"own_price": "the resource's stated price",
	"fee": "the fee paid",
	"price_cap": "its price cap",
	"reviewers_quote": "the reviewers' quote",
	"authors_on_demand": "the author's on-demand rate",
	"on_demand": "the public on-demand price",
	"inventory": "the inventory's price",
}
