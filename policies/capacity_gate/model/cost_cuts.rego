# METADATA
# title: The edits that bring a cost back under its limit
# description: |
#   A cause has its `address`, whether it `is_new`, and the dollars that it has `added`. One that can be lowered has a
#   `dial`: the `attribute`, its `value`, the `least` that it may be, the `dollars` for each one of it, and the
#   `parts` that one divides into. A dial for a count has its holding as `held`.
package capacity_gate.cost_cuts

import data.capacity_gate.adapters
import data.capacity_gate.edits as floor_edits
import data.capacity_gate.fills
import data.capacity_gate.timeline

# METADATA
# description: |
#   Takes an excess out of the causes, the largest first. A cut has the `address`, and either the `attribute` and its
#   new `value`, or `remove` for a new resource, or `undo` for a change. `follows` are the edits that a lower count
#   forces on other resources.
spread(causes, excess) := [_cut(share.cause, share.dollars) | some share in _shares(whole_first, excess)] if {
	ranked := sort([[0 - cause.added, cause.address, i] | some i, cause in causes; cause.added > 0])
	needed := [share.cause | some share in _shares([causes[i] | some [_, _, i] in ranked], excess)]

	# A cause with no dial is taken out whole, so the dials are turned only for what it leaves.
	whole_first := array.concat(
		[cause | some cause in needed; not cause.dial],
		[cause | some cause in needed; cause.dial],
	)
}

# The `dollars` of an excess that each `cause` gives up in turn, until none is left.
_shares(causes, excess) := [{"cause": cause, "dollars": min([cause.added, left[turn]])} |
	left := timeline.left_before_each(excess, [cause.added | some cause in causes])
	some turn, cause in causes
	left[turn] > 0
]

_cut(cause, dollars) := {"address": cause.address, "attribute": dial.attribute, "value": value, "follows": follows} if {
	dial := cause.dial

	# The small allowance keeps a rounding error from costing a whole instance.
	value := floor(((dial.value - (dollars / dial.dollars)) * dial.parts) + 0.000001) / dial.parts
	value >= dial.least
	follows := [edit | some edit in floor_edits.of({"held": dial.held, "count": value}); edit.at_most]
} else := whole(cause)

whole(cause) := {"address": cause.address, "remove": true} if {
	cause.is_new
} else := {"address": cause.address, "undo": true}

# Of several cuts to one address, the deepest.
deepest(cuts) := [deepest_cut |
	sorted := sort([[cut.address, object.get(cut, "value", -1), i] | some i, cut in cuts])
	some n, [address, _, i] in sorted
	not sorted[n - 1][0] == address
	deepest_cut := cuts[i]
]

# A holding's count as a dial, where the count is all that the plan changes in it. `dollars` is what all of it costs.
count_dial(held, previous, dollars) := {"dial": dial} if {
	is_string(held.count_attribute)
	not held.count_is_fixed
	_only_grows(held, previous)
	_is_its_own_count(held)
	dial := {
		"attribute": held.count_attribute,
		"held": held,
		"value": held.count,
		"least": held.least_count,
		"dollars": dollars / held.count,
		"parts": object.get(adapters.own_pools, [held.instance_type, "parts"], 1),
	}
} else := {}

_only_grows(_, null) := true

_only_grows(held, previous) if {
	object.filter(held, _terms) == object.filter(previous, _terms)
	fills.all_of(held, fills.types(previous))
}

_terms := {"region", "tenancy", "platform", "start", "end", "bound_until"}

# A waiver may restate a Savings Plan as instances, and those are not what its attribute holds.
_is_its_own_count(held) if object.get(held, "hourly_spend", held.count) == held.count

# The holdings after a plan, as they would be with cuts to their counts.
applied(cuts, after, before) := array.concat(kept, restored) if {
	by_address := {cut.address: cut | some cut in cuts}
	kept := [_with_cut(held, object.get(by_address, held.address, null)) | some held in after]
	restored := [held | some held in before; by_address[held.address].undo]
}

# It is undefined for a holding that is removed, or whose change is undone.
_with_cut(held, null) := held

_with_cut(held, cut) := object.union_n([held, {"count": value}, {"hourly_spend": value | held.hourly_spend}]) if {
	value := cut.value
}

# The cuts as a finding's edits. An undone change is no single edit, and then there are none.
edits(cuts) := [] if {
	some cut in cuts
	cut.undo
} else := [edit | some cut in cuts; some edit in array.concat([cut], object.get(cut, "follows", []))]
