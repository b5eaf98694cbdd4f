# METADATA
# title: A pool's level at every instant
package capacity_gate.timeline

import data.capacity_gate.calendar
import data.capacity_gate.plan

# METADATA
# description: |
#   Takes spans of [start, end, before, after, binding]. Gives the sums of the last three
#   now and at each later instant where a span starts or ends.
levels(spans) := [level |
	events := sort(array.concat(
		[[max([span[0], plan.now]), span[2], span[3], span[4]] | some span in spans],
		[[span[1], 0 - span[2], 0 - span[3], 0 - span[4]] | some span in spans; span[1] < calendar.never],
	))
	instants := array.concat([event[0] | some event in events], [calendar.never + 1])
	lasts := [i | some i, event in events; instants[i + 1] != event[0]]
	before := running_sums([event[1] | some event in events], lasts)
	after := running_sums([event[2] | some event in events], lasts)
	binding := running_sums([event[3] | some event in events], lasts)
	some n, i in lasts
	level := {"at": events[i][0], "before": before[n], "after": after[n], "binding": binding[n] > 0}
]

adds(level) if level.after > level.before

adds(level) if level.binding

# METADATA
# description: The sum of values up to and including each index. Rego has no fold, so it sums by blocks.
running_sums(values, indexes) := [total |
	size := 64
	blocks := [sum(array.slice(values, from, from + size)) | some from in numbers.range_step(0, count(values), size)]
	bases := [sum(array.slice(blocks, 0, b)) | some b, _ in blocks]
	some i in indexes
	b := floor(i / size)
	total := round((bases[b] + sum(array.slice(values, b * size, i + 1))) * 1000000) / 1000000
]
