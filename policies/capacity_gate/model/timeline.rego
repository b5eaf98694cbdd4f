# METADATA
# title: A pool's level at every instant
package capacity_gate.timeline

import data.capacity_gate.calendar
import data.capacity_gate.plan

# METADATA
# description: |
#   A span has a `start`, an `end` and a `size`. This takes the spans that are held before the plan, those held
#   after it, and those of new terms that bind. It gives a level for each instant from now on where one starts or
#   ends: the time `at`, the totals `before` and `after`, the number of new `terms`, and whether one is `binding`.
levels(spans) := [level |
	# Each step is [time, series, change], so that sorting puts them in order of time.
	steps := sort([step | some series, list in spans; some step in _steps(series, list)])
	times := [at | some [at, _, _] in steps]
	last_steps := [i | some i, at in times; not times[i + 1] == at]
	before := _totals(steps, "before", last_steps)
	after := _totals(steps, "after", last_steps)
	binding := _totals(steps, "binding", last_steps)
	some n, i in last_steps
	level := {"at": times[i], "before": before[n], "after": after[n], "terms": binding[n], "binding": binding[n] > 0}
]

# Most spans have begun and never end, so those that have begun are one step.
_steps(series, list) := array.concat(begun, array.concat(starts, ends)) if {
	# The older OPA in conftest cannot type the steps without this.
	is_string(series)
	now := plan.now
	never := calendar.never
	sizes_now := [span.size | some span in list; span.start <= now]
	begun := [[now, series, sum(sizes_now)] | sizes_now != []]
	starts := [[span.start, series, span.size] | count(sizes_now) < count(list); some span in list; span.start > now]
	ends := [[span.end, series, 0 - span.size] | some span in list; span.end < never]
}

_totals(steps, wanted, indexes) := running_sums(changes, indexes) if {
	changes := [object.get({series: change}, wanted, 0) | some [_, series, change] in steps]
}

adds(level) if level.after > level.before

adds(level) if level.binding

# What is left of a total as each size's turn comes to be taken from it. It goes below 0 once the total is spent.
left_before_each(total, sizes) := [(total - (taken[i] - size)) |
	taken := running_sums(sizes, [i | some i, _ in sizes])
	some i, size in sizes
]

# METADATA
# description: |
#   The sum of values up to and including each index, to six decimals. Rego has no fold, and summing from the start
#   for each index takes quadratic time, so it sums whole blocks once and adds the part of the last one.
running_sums(values, indexes) := [total |
	block_starts := numbers.range_step(0, count(values), _block_size)
	block_sums := [sum(array.slice(values, start, start + _block_size)) | some start in block_starts]
	sums_before := [sum(array.slice(block_sums, 0, block)) | some block, _ in block_sums]
	some i in indexes
	block := floor(i / _block_size)
	within_block := sum(array.slice(values, block_starts[block], i + 1))
	total := round((sums_before[block] + within_block) * 1000000) / 1000000
]

_block_size := 64
