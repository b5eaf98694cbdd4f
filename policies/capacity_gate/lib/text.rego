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

_nouns := {
	"gpu": "GPU", "vcpu": "vCPU", "instance": "instance",
	"ptu": "PTU", "model_unit": "model unit", "slot": "slot",
}

# A commitment's count, in what its type is sold in: 4 instances, 64 vCPUs or 50 PTUs.
quantity(value, "savings_plan") := amount(value, "hourly_spend")

quantity(value, type) := amount(value, catalog.counted_in(type)) if type != "savings_plan"

# Whole dollars, with commas. An amount under a dollar keeps its cents, so that it does not read as nothing.
dollars(value) := sprintf("$%.2f", [value]) if {
	value > 0
	value < 1
} else := sprintf("$%s", [strings.reverse(concat(",", threes))]) if {
	threes := regex.find_n(`\d{1,3}`, strings.reverse(format_int(round(value), 10)), -1)
}

gpus(value) := amount(value, "gpu")

period(exclusion) := sprintf("%s to %s", [exclusion.start, exclusion.end])

listed(items) := concat(", ", sort(items))

# The first few of a list that may be long.
some_of(items) := listed(items) if {
	count(items) <= 5
} else := sprintf("%s and %d more", [listed(array.slice(sort(items), 0, 5)), count(items) - 5])

# Words the result of cost_cuts.spread, and the limit that would pass instead.
cost_fix(cuts, setting, total) := sprintf("To pass, %s%s. Or a reviewer sets %s: %s.", [
	concat(", and ", [_cut(cut) | some cut in array.slice(cuts, 0, _most_cuts)]),
	_more_cuts(count(cuts) - _most_cuts),
	setting,
	format_int(ceil(total), 10),
]) if {
	cuts != []
} else := sprintf("Add less, or a reviewer sets %s: %s.", [setting, format_int(ceil(total), 10)])

_most_cuts := 10

_more_cuts(more) := sprintf(", and so on for %d more", [more]) if {
	more > 0
} else := ""

_cut(cut) := sprintf("remove %s", [cut.address]) if {
	cut.remove
} else := sprintf("undo the change to %s", [cut.address]) if {
	cut.undo
} else := concat(", and ", array.concat(own, [_slices_cut(edit) | some edit in cut.follows])) if {
	own := [sprintf("set %s = %s on %s", [cut.attribute, figure(cut.value), cut.address])]
}

_slices_cut(edit) := sprintf("remove the slices of %s", [edit.address]) if {
	edit.at_most == 0
} else := sprintf("give the slices of %s at most %s in all", [edit.address, figure(edit.at_most)])

# Words the result of pools.figures, such as: 4 -> 6 instances, floor 4 (32 GPUs), 2 over
pool_change(figures) := sprintf("%s -> %s%s, %s", [before, after, _from(figures.from), against_floor]) if {
	shown := in_one_unit(figures)
	before := figure(shown.before)
	after := amount(shown.after, shown.unit)
	against_floor := _against_floor(figures, shown)
}

# A pool's figures in the unit that every format shows it in, and how far `over` its floor it is.
in_one_unit(figures) := object.union(shown, _floor_and_excess(figures, shown.after)) if {
	by := scale(figures)
	shown := {"unit": by.unit, "before": figures.before / by.size, "after": figures.after / by.size}
}

# The `unit` to show a pool in, and the `size` of one in the floor's unit.
# Instances are what a reviewer edits, but only types of one size can be counted together.
scale(pool) := {"size": size, "unit": unit} if {
	pool.unit != "hourly_spend"
	[size] := sort({each | some each in pool.units})
	[unit] := sort({catalog.counted_in(type) | some type, _ in pool.units})
} else := {"size": 1, "unit": "gpu"} if {
	some type, 1 in pool.units
	catalog.counted_in(type) == "gpu"
} else := {"size": 1, "unit": pool.unit}

_floor_and_excess(figures, after) := {"floor": null, "over": 0} if {
	figures.floor == null
} else := {"floor": limit, "over": max([0, after - limit])} if {
	by := scale(figures)
	limit := _rounded_down(figures.floor / by.size, by.unit)
}

_from(null) := ""

_from(at) := sprintf(" from %s", [calendar.date(at)]) if at != null

_against_floor(figures, shown) := "no floor" if {
	shown.floor == null
} else := sprintf("floor %s%s%s", [figure(shown.floor), _floor_as_measured(figures, shown), _over(shown.over)])

_rounded_down(value, unit) := floor(value) if {
	unit == "instance"
} else := value

_floor_as_measured(figures, shown) := "" if {
	figures.unit in {"instance", shown.unit}
} else := sprintf(" (%s)", [amount(figures.floor, figures.unit)])

_over(excess) := sprintf(", %s over", [figure(excess)]) if {
	excess > 0
} else := ""
