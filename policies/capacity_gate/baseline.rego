# METADATA
# title: Waivers for what exists, so that the gate can be turned on today
# description: Nothing that the plan creates or changes is waived.
package capacity_gate.baseline

import data.capacity_gate.calendar
import data.capacity_gate.commitments
import data.capacity_gate.plan
import data.capacity_gate.pools
import data.capacity_gate.timeline
import data.capacity_gate.verdict
import data.capacity_gate.waiver

_days := 90

# METADATA
# entrypoint: true
waivers := sort({waiver.written(rule, address, fields, expires, reason) |
	expires := calendar.date(plan.now + (_days * calendar.day))
	reason := sprintf("In place on %s, when the baseline was taken", [calendar.date(plan.now)])
	some [rule, address, fields] in _needed
})

_needed contains [finding.rule, finding.address, _bounds(finding.address)] if {
	some finding in verdict.findings
	finding.severity == "deny"
	not finding.rule in {"over_committed", "above_floor", "unsized", "unreadable_plan", "expiring_waiver", "unused_waiver"}
	finding.address != ""
	not finding.address in _changing
}

_needed contains ["above_floor", address, {"up_to": max(shares)}] if some address, shares in _excess

_changing := {change.address | some change in plan.all_changes; change.change.actions != ["no-op"]}

_counts := {change.address: change.after.count | some change in commitments.changes; is_number(change.after.count); not change.secret; change.fate == "stay"}

# With its size in it, the waiver lapses if the commitment grows.
_bounds(address) := {"up_to": _counts[address]} if {
	address in object.keys(_counts)
} else := {}

# What brings a pool down to its floor at its fullest, so that any addition is denied.
_excess[held.address] contains share if {
	some pool in pools.measured
	not pool.secret
	[highest, at] := max([[level.before, level.at] | some level in pool.levels])
	own := [held | some held in pool.before; held.managed; pools.holds_at(held, at)]
	sizes := [(held.counted * pool.units[held.instance_type]) | some held in own]
	totals := timeline.running_sums(sizes, [i | some i, _ in sizes])
	some i, held in own
	share := min([held.counted, ceil(((highest - pool.floor) - (totals[i] - sizes[i])) / pool.units[held.instance_type])])
	share > 0
}
