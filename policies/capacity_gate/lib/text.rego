# METADATA
# title: Phrases that messages share
# description: Only wording may call these. No decision does.
package capacity_gate.text

import data.capacity_gate.calendar
import data.capacity_gate.catalog

figure(value) := json.marshal(round(value * 100) / 100)

counted(1, noun) := sprintf("1 %s", [noun])

counted(value, noun) := sprintf("%s %ss", [figure(value), noun]) if value != 1

amount(value, "hourly_spend") := sprintf("$%s an hour", [figure(value)])

amount(value, unit) := counted(value, _nouns[unit])

_nouns := {"gpu": "GPU", "vcpu": "vCPU", "instance": "instance", "ptu": "PTU", "model_unit": "model unit"}

# A commitment's count, in what its type is sold in: 4 instances, 64 vCPUs or 50 PTUs.
quantity(value, "savings_plan") := amount(value, "hourly_spend")

quantity(value, type) := amount(value, catalog.counted_in(type)) if type != "savings_plan"

gpus(value) := amount(value, "gpu")

listed(items) := concat(", ", sort(items))

# Words the result of pools.figures, such as: 4 -> 6 instances, floor 4 (32 GPUs), 2 over
pool_change(figures) := sprintf("%s -> %s%s, %s", [before, after, _from(figures.from), against_floor]) if {
	scale := _scale(figures)
	before := figure(figures.before / scale.size)
	after := amount(figures.after / scale.size, scale.unit)
	against_floor := _against_floor(figures, scale)
}

# Instances are what a reviewer edits, but only types of one size can be counted together.
_scale(figures) := {"size": size, "unit": unit} if {
	figures.unit != "hourly_spend"
	[size] := sort({each | some each in figures.units})
	[unit] := sort({catalog.counted_in(type) | some type, _ in figures.units})
} else := {"size": 1, "unit": "gpu"} if {
	some type, 1 in figures.units
	catalog.counted_in(type) == "gpu"
} else := {"size": 1, "unit": figures.unit}

_from(null) := ""

_from(at) := sprintf(" from %s", [calendar.date(at)]) if at != null

_against_floor(figures, scale) := "no floor" if {
	figures.floor == null
} else := sprintf("floor %s%s%s", [figure(limit), _floor_in_its_unit(figures, scale), _over(excess)]) if {
	limit := _rounded_down(figures.floor / scale.size, scale.unit)
	excess := (figures.after / scale.size) - limit
}

_rounded_down(value, unit) := floor(value) if {
	unit == "instance"
} else := value

_floor_in_its_unit(figures, scale) := "" if {
	figures.unit in {scale.unit, "instance"}
} else := sprintf(" (%s)", [amount(figures.floor, figures.unit)])

_over(excess) := sprintf(", %s over", [figure(excess)]) if {
	excess > 0
} else := ""
