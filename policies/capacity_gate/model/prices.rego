# METADATA
# title: What a commitment costs, and the quotes that are for it
# description: A shape is anything with an instance_type and a region.
package capacity_gate.prices

import data.capacity_gate.calendar
import data.capacity_gate.model.floors
import data.capacity_gate.plan
import data.capacity_gate.settings

_month := 730 * calendar.hour

reviewers_quotes(shape) := [quote |
	some quote in settings.entries("quotes")
	quote.instance_type == shape.instance_type
	object.get(quote, "region", shape.region) == shape.region
]

# The author's quotes are capacity_break_even results.
authors_quotes(shape) := [quote |
	some quote in _break_evens
	shape.instance_type in quote.instance_types
	quote.region == shape.region
]

_break_evens := [object.union(pool, quote) |
	some resource in plan.results("capacity_break_even", "discount")
	quote := {
		"address": resource.address,
		"values": object.remove(resource.values, ["history"]),
		"secret": plan.any_marked(plan.sensitive_marks(resource), object.keys(resource.values)),
	}
	some pool in _pools_of(resource.values)
]

# A break-even's rates are in the unit of its history, so only the floor with that history gives `units`.
_pools_of(values) := array.concat(by_history, by_name) if {
	by_history := [object.filter(entry, {"instance_types", "region", "units"}) |
		history := floors.history_hash(values.history)
		some entry in floors.given
		entry.history == history
	]
	by_name := [object.filter(values.pool, {"instance_types", "region"}) | is_object(values.pool)]
}

# METADATA
# description: |
#   Dollars for the 730 hours from an instant, waived instances included, and the `sources` of the prices.
#   It is undefined unless all of the pool has a price.
monthly_cost(pool, at) := cost if {
	rates := {type: _rate({"instance_type": type, "region": pool.region}) | some type in pool.instance_types}
	sources := {_source(held, rates) | some held in array.concat(pool.before, pool.after)}
	not null in sources
	cost := {"before": _total(pool.before, rates, at), "after": _total(pool.after, rates, at), "sources": sources}
}

_source(held, rates) := "own_price" if {
	held.hourly_rate != null
} else := rate.source if {
	rate := rates[held.instance_type]
	_applies(rate, held)
} else := null

# A block has its own price, which is not the on-demand one.
_applies(_, held) if held.kind != "block"

_applies(rate, _) if rate.source == "reviewers_quote"

_total(list, rates, at) := round(sum([((held.count * _hourly(held, rates)) * _hours(held, at)) | some held in list]))

_hourly(held, rates) := held.hourly_rate if {
	held.hourly_rate != null
} else := rates[held.instance_type].hourly

# A block that is not bought yet spans its search window, and is billed only for its duration.
_hours(held, at) := min([_seconds_in_month(held, at), held.term_days * calendar.day]) / calendar.hour if {
	held.kind == "block"
} else := _seconds_in_month(held, at) / calendar.hour

_seconds_in_month(held, at) := max([0, min([held.end, at + _month]) - max([held.start, at])])

_rate(shape) := {"hourly": hourly, "source": "reviewers_quote"} if {
	hourly := max([quote.hourly_rate | some quote in reviewers_quotes(shape)])
} else := {"hourly": hourly, "source": "authors_quote"} if {
	hourly := max([(quote.values.committed_rate * quote.units[shape.instance_type]) |
		some quote in authors_quotes(shape)
		not quote.secret
	])
} else := {"hourly": hourly, "source": "on_demand"} if {
	hourly := max([price.values.on_demand_rate |
		some price in plan.results("capacity_price", "on_demand_rate")
		price.values.instance_type == shape.instance_type
		price.values.region == shape.region
	])
}
