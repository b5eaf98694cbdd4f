# METADATA
# title: The waivers that a finding suggests
# description: Each is held to what the plan shows, so that pasting it approves this plan and nothing larger.
package capacity_gate.suggested

import data.capacity_gate.groups
import data.capacity_gate.plan
import data.capacity_gate.plan_files
import data.capacity_gate.waived
import data.capacity_gate.waiver
import data.capacity_gate.waiver_scope
import data.capacity_gate.waiver_terms

# Takes an item of waived.standing. A waiver that several findings ask for is given by the first alone.
lines(item) := [_line(item.rule, keys) |
	some keys in item.fact.waive
	object.get(_first_to_ask, [[item.rule, keys.address]], item.fact) == item.fact
]

_first_to_ask := {} if {
	count({ask.key | some ask in _asks}) == count(_asks)
} else := {key: group[0].fact | some key, group in groups.by_key(_asks, [ask.key | some ask in _asks])}

# Those that deny come first, since a reviewer may skip a warning.
_asks := [{"key": [item.rule, keys.address], "fact": item.fact} |
	some advisory in [false, true]
	some item in _waivable
	object.get(item.fact, "advisory", false) == advisory
	some keys in item.fact.waive
]

_waivable := [item | some item in waived.standing; item.fact.waive]

_line(rule, keys) := waiver.written(rule, written, bounds, waiver.suggested_expiry, reason) if {
	written := address(keys.address)
	bounds := _bounds(rule, object.remove(keys, {"address"}), waiver_scope.at(keys.address))
	reason := _reason(rule, written, bounds)
}

# An address as a waiver must write it. It names its plan only if another plan has the same address.
address(inner) := local if {
	local := plan_files.local(inner)
	not is_in_several_plans(inner)
} else := concat(":", [plan_files.path(plan_files.of(inner).name), plan_files.local(inner)])

is_in_several_plans(inner) if plan_files.local(inner) in _in_several_plans

_in_several_plans := {local |
	plan_files.several
	addresses := sort({resource.address | some list in [plan.changes, plan.stored]; some resource in list})
	some local, group in groups.by_key(addresses, [plan_files.local(inner) | some inner in addresses])
	count(group) > 1
}

# An unsized waiver's keys declare a shape, and a waiver of the floor has its own up_to.
_bounds("unsized", given, _) := given

_bounds("above_floor", given, subjects) := object.union(waiver_terms.of(subjects), given)

_bounds(rule, given, subjects) := object.union_n([given, waiver_terms.of(subjects), _size(subjects)]) if {
	not rule in {"unsized", "above_floor"}
}

_size(subjects) := {"up_to": sum([subject.count | some subject in subjects])} if {
	subjects[0].address != ""
} else := {}

# A line that is the same as one in the settings would count once, and so would waive nothing more.
_reason(rule, written, bounds) := sprintf("Say why more is needed on top of %s", [array.reverse(alike)[0].place]) if {
	rule == "above_floor"
	alike := [entry |
		some entry in waiver.listed
		[entry.rule, entry.address, entry.up_to] == [rule, written, bounds.up_to]
	]
	alike != []
} else := "Say why"
