# METADATA
# title: What a fill is billed as
# description: It may land wholly in its dearest type, so it costs that, once.
package capacity_gate.fill_prices

import data.capacity_gate.fills
import data.capacity_gate.prices

# The list, with each fill as its dearest type. A type with no price is kept too, so that the bill names it.
billed_as(list) := list if {
	not fills.exist
} else := [view | some held in list; some view in _views(held)]

_views(held) := array.concat([view | view := dearest(held)], unpriced) if {
	fills.is_fill(held)
	unpriced := [view | some view in fills.by_type([held]); not _hourly(view)]
} else := [held]

# It is undefined for a fill with no price at all. One that has a choice of types is marked `at_dearest`.
dearest(held) := held if {
	not fills.is_fill(held)
} else := object.union(fills.of_type(held, type), {"at_dearest": count(views) > 1}) if {
	views := fills.by_type([held])
	[_, type] := max([[_hourly(view), view.instance_type] | some view in views])
}

_hourly(view) := prices.rate(object.filter(view, prices.shape_keys)).hourly
