# METADATA
# title: Waivers for what exists, so that the gate can be turned on today
# description: Nothing that the plan creates or changes is waived.
package capacity_gate.baseline

import data.capacity_gate.calendar
import data.capacity_gate.commitments
import data.capacity_gate.facts
import data.capacity_gate.groups
import data.capacity_gate.plan
import data.capacity_gate.pools
import data.capacity_gate.suggested
import data.capacity_gate.timeline
import data.capacity_gate.verdict
import data.capacity_gate.waiver
import data.capacity_gate.waiver_terms

_days := 90

# METADATA
# entrypoint: true
with_report := {"report": verdict.report, "waivers": waivers}

waivers := sort({waiver.written(needed.rule, suggested.address(needed.address), bounds, expires, reason) |
	expires := calendar.date(plan.now + (_days * calendar.day))
	reason := sprintf("In place on %s, when the baseline was taken", [calendar.date(plan.now)])
	some needed in _needed
	bounds := object.union(_terms(needed.address), needed.size)
})

_needed contains {"rule": item.rule, "address": address, "size": _size(address)} if {
	some item in verdict.denials
	not item.rule in _not_waived_by_address
	address := facts.address(item)
	address != ""
	not address in _changing
}

_needed contains {"rule": "above_floor", "address": address, "size": {"up_to": max(shares)}} if {
	some address, shares in _shares_of_excess
}

_not_waived_by_address := {
	"over_committed", "above_floor", "unsized",
	"unreadable_plan", "expiring_waiver", "unused_waiver",
	"above_monthly_cost", "above_non_cancellable",
}

_changing := {change.address | some change in plan.changes; change.change.actions != ["no-op"]}

_counts := {change.address: change.after.count |
	some change in commitments.changes
	change.fate == "stay"
	is_number(change.after.count)
	not change.secret
}

# With its size in it, the waiver lapses if the commitment grows.
_size(address) := {"up_to": size} if {
	size := _counts[address]
} else := {}

# It lapses too if the commitment is extended, even by this plan.
_terms(address) := waiver_terms.of(object.get(_existing, address, []))

_existing := groups.by_key(held, [commitment.address | some commitment in held]) if {
	held := [change.before | some change in commitments.changes; change.before != null; not change.secret]
}

# What brings a pool down to its floor at its fullest, so that any addition is denied.
_shares_of_excess[held.address] contains share if {
	some pool in pools.measured
	not pool.secret
	[fullest, at] := max([[level.before, level.at] | some level in pool.levels])
	own := [held | some held in pool.before; held.managed; pools.holds_at(held, at)]
	sizes := [(held.counted * pool.units[held.instance_type]) | some held in own]
	left := timeline.left_before_each(fullest - pool.floor, sizes)
	some i, held in own
	left[i] > 0
	share := min([held.counted, ceil(left[i] / pool.units[held.instance_type])])
	share > 0
}
