# METADATA
# title: What a commitment costs, and the quotes that are for it
package capacity_gate.rates

import data.capacity_gate.calendar
import data.capacity_gate.limits
import data.capacity_gate.plan
import data.capacity_gate.settings

_month := 730 * calendar.hour

# METADATA
# description: The reviewers' quotes for a type and region.
agreed(shape) := [quote |
	some quote in _agreed
	quote.instance_type == shape.instance_type
	object.get(quote, "region", shape.region) == shape.region
]

_agreed := settings.entries("quotes")

# METADATA
# description: The author's capacity_break_even results for a type and region.
offered(shape) := [quote | some quote in _offered; shape.instance_type in quote.instance_types; quote.region == shape.region]

_offered := [object.union(pool, {"address": resource.address, "values": object.remove(resource.values, ["history"]), "secret": secret}) |
	some resource in plan.results("capacity_break_even", "discount")
	secret := plan.any_marked(object.get(resource, "sensitive_values", {}), object.keys(resource.values))
	some pool in pools_of(resource.values)
]

# METADATA
# description: The pools that a capacity_break_even is for. Its rates are in the unit of its history, so only that gives `units`.
pools_of(values) := array.concat(
	[object.filter(entry, {"instance_types", "region", "units"}) |
		history := crypto.sha256(json.marshal(values.history))
		some entry in limits.listed
		entry.history == history
	],
	[object.filter(values.pool, {"instance_types", "region"}) | is_object(values.pool)],
)

# METADATA
# scope: document
# description: Dollars for the 730 hours from an instant, waived instances included. It is null unless all of the pool has a price.
default monthly_cost(_, _) := null

monthly_cost(pool, at) := {"before": _total(pool.before, by_type, at), "after": _total(pool.after, by_type, at), "basis": basis} if {
	by_type := {type: _rate({"instance_type": type, "region": pool.region}) | some type in pool.instance_types}
	bases := {_basis(held, by_type) | some list in [pool.before, pool.after]; some held in list}
	not "" in bases
	basis := concat(" and ", sort(bases))
}

_basis(held, by_type) := "its own price or price cap" if {
	held.hourly_rate != null
} else := by_type[held.instance_type].basis if {
	_priced_by_type(held, by_type[held.instance_type])
} else := ""

# A block has its own price, which is not the on-demand one.
_priced_by_type(held, _) if held.kind != "block"

_priced_by_type(_, rate) if rate.agreed

_total(list, by_type, at) := round(sum([((held.count * _hourly(held, by_type)) * _hours(held, at)) | some held in list]))

_hourly(held, by_type) := held.hourly_rate if {
	held.hourly_rate != null
} else := by_type[held.instance_type].hourly

_hours(held, at) := min([seconds, held.term_days * calendar.day]) / calendar.hour if {
	held.kind == "block"
	seconds := _overlap(held, at)
} else := _overlap(held, at) / calendar.hour

_overlap(held, at) := max([0, min([held.end, at + _month]) - max([held.start, at])])

_rate(shape) := {"hourly": hourly, "basis": "the reviewers' quote", "agreed": true} if {
	hourly := max([quote.hourly_rate | some quote in agreed(shape)])
} else := {"hourly": hourly, "basis": "the author's quote"} if {
	hourly := max([(quote.values.committed_rate * quote.units[shape.instance_type]) | some quote in offered(shape); not quote.secret])
} else := {"hourly": hourly, "basis": "the public on-demand price"} if {
	hourly := max([price.values.on_demand_rate |
		some price in plan.results("capacity_price", "on_demand_rate")
		price.values.instance_type == shape.instance_type
		price.values.region == shape.region
	])
}
