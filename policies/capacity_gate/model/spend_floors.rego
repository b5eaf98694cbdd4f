# METADATA
# title: Floors of hourly spend
# description: |
#   A bill is measured in On-Demand dollars, and a Savings Plan commits discounted ones. So a commitment of $100 at a
#   discount of 30% is used up only by $143 of usage, and a measured floor of $100 allows $70.
package capacity_gate.spend_floors

import data.capacity_gate.settings
import data.capacity_gate.text

# METADATA
# description: |
#   Takes a floor's values as given. For one in On-Demand dollars, it gives the `floor` in committed dollars, and
#   as `on_demand` the `floor` that was measured, with the `region` and `instance_types` that it was narrowed to.
converted(values, basis) := {"floor": committed(values.floor), "on_demand": measured} if {
	values.unit == "hourly_spend"
	basis == "on_demand"
	measured := {
		"floor": values.floor,
		"region": object.get(values, "region", null),
		"instance_types": [type | some type in values.instance_types],
	}
} else := {}

# Rounded down to a cent. The small allowance keeps a rounding error from costing one.
committed(on_demand) := floor(((on_demand * (1 - settings.savings_plan_discount)) * 100) + 0.000001) / 100

# Whether a floor shows usage that a Savings Plan can apply to. The reviewers' own limit on commitments always does.
is_evidence_for(entry, _) if not entry.on_demand

is_evidence_for(_, held) if not object.get(held, "plan_type", null) in {"EC2Instance", "SageMaker", "Database"}

is_evidence_for(entry, held) if {
	entry.on_demand.region == held.covers.region
	{split(type, ".")[0] | some type in entry.on_demand.instance_types} == {held.covers.family}
}

# Wording.
conversion(entry) := sprintf("%s at On-Demand prices, less %s%% (%s)", [
	text.amount(entry.on_demand.floor, "hourly_spend"),
	text.figure(settings.savings_plan_discount * 100),
	_whose_discount,
])

default _whose_discount := "the deepest discount, until a reviewer sets savings_plan_discount"

_whose_discount := "savings_plan_discount" if settings.get(["savings_plan_discount"], null) != null
