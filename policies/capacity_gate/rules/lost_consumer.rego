# METADATA
# description: >-
#   When the last consumer of a reservation stops targeting it, new instances run beside it, and both are billed.
package capacity_gate.rules.lost_consumer

import data.capacity_gate.aims
import data.capacity_gate.consumers
import data.capacity_gate.groups
import data.capacity_gate.launchers
import data.capacity_gate.misfit_text
import data.capacity_gate.plan
import data.capacity_gate.target_groups
import data.capacity_gate.targets
import data.capacity_gate.uses

title := "A reservation that stays should keep a consumer"

level := "warn"

reads := uses.reads

facts contains {
	"address": target.address,
	"holder": holder,
	"consumer": former.aimed_by,
	"misfits": _misfits(holder, former),
	"waive": [{"address": target.address}],
} if {
	_edits_or_removes_one
	consumers.exist("before")
	some target in targets.managed
	not target.is_new
	holder := target.holder
	not uses.is_consumed(holder)
	former := [consumer | some each in uses.held_by(holder); some consumer in _former_consumers(each)][0]
	not uses.is_handed_on(holder)
	not _is_told_as_a_mismatch(holder, former)
}

_edits_or_removes_one if {
	some type in (consumers.reads | aims.group_types)
	some change in plan.changes_of(type)
	count({"update", "delete"} & {action | some action in change.change.actions}) > 0
}

# Any matching instance still runs in an open reservation, but Karpenter's only if it is selected.
_former_consumers(target) := [consumer |
	some consumer in consumers.fitting("before", "names", target)
	true in {target.match != "open", object.get(consumer, "is_class", false)}
]

_is_told_as_a_mismatch(holder, former) if {
	former.aimed_by in _mismatched
	_misfits(holder, former) != []
}

_mismatched := {found.consumer.aimed_by | some found in consumers.mismatched; found.consumer.changing}

# Why it no longer fits, if it still has the target.
_misfits(holder, former) := [consumers.nearest(consumer, [target]).misfits |
	some consumer in _staying[former.aimed_by]
	some target in uses.held_by(holder)
	count(consumer.names & target_groups.names_of("after", target)) > 0
][0] if {
	_staying[former.aimed_by]
} else := []

_staying := groups.by_key(consumers.on("after"), [consumer.aimed_by | some consumer in consumers.on("after")])

wording := {fact: _words(fact) | some fact in facts}

_words(fact) := {
	"message": sprintf("%s, and nothing else in this plan can use it. It will be billed while idle.", [_loss(fact)]),
	"remedy": concat(" ", [_repair(fact), "If it is no longer needed, remove it too."]),
}

_loss(fact) := sprintf("After this plan, nothing launches from %s, which targets it", [fact.consumer]) if {
	fact.consumer in launchers.abandoned
} else := sprintf("After this plan, %s no longer targets %s", [fact.consumer, _called(fact)]) if {
	fact.misfits == []
} else := sprintf("After this plan, %s can no longer run in %s, since %s", [
	fact.consumer,
	_called(fact),
	misfit_text.reasons(fact.misfits, fact.consumer),
])

_called(fact) := "it" if {
	fact.holder == fact.address
} else := fact.holder

_repair(fact) := "Target it again, directly or through a group, from what launches its instances." if {
	fact.misfits == []
} else := misfit_text.remedy(fact.misfits)
