# METADATA
# title: What an instance-hour is billed at, and the quotes that are for it
# description: A shape is anything with an instance_type and a region. It may have a tenancy and a platform.
package capacity_gate.prices

import data.capacity_gate.inventoried
import data.capacity_gate.model.floors
import data.capacity_gate.names
import data.capacity_gate.plan
import data.capacity_gate.settings

# The keys of a holding that its rate depends on.
shape_keys := {"kind", "instance_type", "region", "tenancy", "platform", "hourly_rate"}

reviewers_quotes(shape) := [quote |
	some quote in settings.entries("quotes")

	# A pool gives the larger machines of a type a name with their size in it.
	quote.instance_type == names.without_indexes(shape.instance_type)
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
		"on_demand_secret": plan.any_marked(plan.sensitive_marks(resource), {"on_demand_rate"}),
	}
	some pool in _pools_of(resource.values)
]

# A break-even's rates are in the unit of its history, so only the floor with that history gives `units`.
_pools_of(values) := array.concat(by_history, by_name) if {
	by_history := [_priced_pool(entry) |
		history := floors.history_hash(values.history)
		some entry in floors.given
		entry.history == history
	]
	by_name := [object.filter(values.pool, {"instance_types", "region"}) | is_object(values.pool)]
}

# A successor shares its predecessor's floor, and not its price.
_priced_pool(entry) := {"instance_types": entry.instance_types, "region": entry.region, "units": sizes} if {
	sizes := object.remove(entry.units, {successor.to | some successor in entry.successors})
}

# METADATA
# description: |
#   The `hourly` dollars for one instance, and their `source`. It is undefined for a shape with no price.
#   A reservation buys no discount, so a break-even's committed_rate is never used.
rate(shape) := {"hourly": shape.hourly_rate, "source": "own_price"} if {
	is_number(shape.hourly_rate)
} else := {"hourly": hourly, "source": "reviewers_quote"} if {
	hourly := quoted(shape)
} else := on_demand(shape) if {
	# A Dedicated Host has a price of its own, which is not that of the instances on it.
	not shape.kind == "host"
}

# A quote for the region wins over one for every region.
quoted(shape) := hourly if {
	hourly := max([quote.hourly_rate | some quote in reviewers_quotes(shape); quote.region])
} else := max([quote.hourly_rate | some quote in reviewers_quotes(shape)])

# Where several prices fit, the highest is taken.
on_demand(shape) := {"hourly": hourly, "source": "on_demand"} if {
	hourly := max([price.on_demand_rate |
		some price in _public_prices
		price.instance_type == shape.instance_type
		price.region == shape.region
		_given(price, "tenancy", "default") == tenancy(shape)
		_given(price, "operating_system", "Linux") == operating_system(shape)
	])
} else := {"hourly": hourly, "source": "inventory"} if {
	hourly := max([listed.hourly |
		some listed in inventoried.rates
		[listed.instance_type, listed.region] == [shape.instance_type, shape.region]
		[tenancy(listed), operating_system(listed)] == [tenancy(shape), operating_system(shape)]
	])
} else := {"hourly": hourly, "source": "authors_on_demand"} if {
	hourly := max([(quote.values.on_demand_rate * quote.units[shape.instance_type]) |
		some quote in authors_quotes(shape)
		not quote.on_demand_secret
	])
	hourly > 0
}

_public_prices := [price.values |
	some price in plan.results("capacity_price", "on_demand_rate")
	is_number(price.values.on_demand_rate)
]

tenancy(shape) := _given(shape, "tenancy", "default")

# The Price List's name for a shape's platform.
operating_system(shape) := object.get(_renamed_platforms, platform, platform) if {
	platform := _given(shape, "platform", "Linux/UNIX")
}

_renamed_platforms := {"Linux/UNIX": "Linux", "Red Hat Enterprise Linux": "RHEL", "SUSE Linux": "SUSE"}

_given(values, key, fallback) := values[key] if {
	is_string(values[key])
} else := fallback
