# METADATA
# title: The instances that waivers take out of the pools
# description: |
#   The waivers of one address first set their up_to aside among all that it matches, whatever their other keys say.
#   Each then waives only what was set aside for holdings that fit its keys. So a key can never allow more.
package capacity_gate.shares

import data.capacity_gate.fills
import data.capacity_gate.groups
import data.capacity_gate.holdings
import data.capacity_gate.members
import data.capacity_gate.plan_files
import data.capacity_gate.relief
import data.capacity_gate.timeline
import data.capacity_gate.waiver
import data.capacity_gate.waiver_scope

# Each maps the key of a holding to its shares. A share has its `instances`, and the indexes of its `waivers`.
before := _by_holding([share | some grant in _grants; some share in grant.before])

after := _by_holding([share | some grant in _grants; some share in grant.after])

_by_holding(list) := groups.by_key(list, [share.key | some share in list])

_waivers := [entry | some entry in waiver.active; entry.rule == "above_floor"]

_grants := [_grant(entries) | some entries in groups.by_key(_waivers, [entry.address | some entry in _waivers])]

_grant(entries) := {"before": _shares_before(matched, totals), "after": waived} if {
	up_to := sum([entry.up_to | some entry in entries])
	matched := {"before": _matched(entries[0], holdings.before), "after": _matched(entries[0], holdings.after)}
	spent := _totals(_given_out(up_to, _needs("before", matched.before)))
	set_aside := _given_out(up_to, _wants(matched, spent))
	waived := _waived(entries, set_aside)
	totals := {
		"spent": spent,
		"set_aside": _totals(set_aside),
		"waived": {share.key: share.instances | some share in waived},
	}
}

# They are put in the order of their addresses, so that it does not matter how the plans are split.
_matched(entry, list) := groups.ranked(own, [plan_files.local(held.address) | some held in own]) if {
	own := [held | some held in list; held.address != ""; waiver.matches(entry, held.address)]
}

# A portion is some `instances` of a holding. In order of claim: what was above a floor before the plan keeps its
# share, so that a waiver is spent once. Then comes what is above one now, and then the rest.
_wants(matched, spent) := groups.joined([kept, needed, rest]) if {
	growing := {held.key | some held in members.growers(matched)}
	in_turn := array.concat(
		[held | some held in matched.after; held.key in growing],
		[held | some held in matched.after; not held.key in growing],
	)
	kept := [_portion(held, min([held.count, object.get(spent, held.key, 0)])) | some held in in_turn]
	needed := [_portion(need.held, max([0, need.instances - kept[i].instances])) |
		some i, need in _needs("after", in_turn)
	]
	rest := [_portion(held, (held.count - kept[i].instances) - needed[i].instances) | some i, held in in_turn]
}

_portion(held, instances) := {"held": held, "instances": instances}

# What would have to leave the pools of each holding, in turn, for them to be at their floors.
_needs(side, list) := [_portion(list[i], instances) |
	moves := [{
		"steps": held.count,
		"partial": held.count,
		"parts": 1,
		"sizes": {pool: sizes[held.key] | some pool, sizes in _over[side].sizes},
		"spans": [{"start": held.start, "end": held.end, "instances": 1}],
	} |
		some held in list
	]
	some i, instances in relief.enough(moves, _over[side].levels)
]

_over := {side: {"sizes": sizes, "levels": levels} |
	some side in ["before", "after"]
	over := {pool.key: _highest(relief.levels_over(pool, side)) | some pool in members.under_floors}
	levels := [level | some list in over; some level in list]
	sizes := {pool.key: {held.key: members.size(pool.units, held) | some held in pool[side]} |
		some pool in members.under_floors
		over[pool.key] != []
	}
}

# This only orders the claims, and more levels would make a waiver of a large plan slow.
_highest(levels) := array.slice(groups.ranked(levels, [(0 - level.after) | some level in levels]), 0, 20)

_given_out(total, portions) := [_portion(portion.held, instances) |
	left := timeline.left_before_each(total, [portion.instances | some portion in portions])
	some i, portion in portions
	instances := min([portion.instances, left[i]])
	instances > 0
]

_totals(portions) := {key: sum([portion.instances | some portion in group]) |
	some key, group in groups.by_key(portions, [portion.held.key | some portion in portions])
}

_waived(entries, set_aside) := [{"key": key, "instances": instances, "waivers": indexes} |
	most := _totals(set_aside)
	terms := [object.filter(entry, waiver.term_keys | {"count"}) | some entry in entries]
	claims := [claim | some alike in groups.by_key(entries, terms); some claim in _claims(alike, set_aside)]
	some key, group in _by_holding(claims)
	instances := min([most[key], sum([claim.instances | some claim in group])])
	indexes := {index | some claim in group; some index in claim.waivers}
]

# Waivers with the same address and terms act as one.
_claims(alike, set_aside) := [{"key": portion.held.key, "instances": portion.instances, "waivers": indexes} |
	count(waiver_scope.exceeded(alike[0])) == 0
	indexes := {entry.index | some entry in alike}
	fitting := [portion | some portion in set_aside; waiver.fits(alike[0], portion.held)]
	some portion in _given_out(sum([entry.up_to | some entry in alike]), fitting)
]

# What is waived after the plan was waived before it too. So was what the plan gives up, or else waived capacity
# could be traded for capacity that is not.
_shares_before(matched, totals) := [{"key": held.key, "instances": instances, "waivers": set()} |
	later := {held.key: held | some held in matched.after}
	some held in matched.before
	set_aside := object.get(totals.set_aside, held.key, 0)
	given_up := max([0, object.get(totals.spent, held.key, 0) - set_aside])
	instances := given_up + _kept(held, object.get(later, held.key, null), set_aside, totals.waived)
	instances > 0
]

# Time that the plan gives up goes by what was set aside, so that no key makes more room in it.
_kept(held, later, set_aside, waived) := object.get(waived, held.key, 0) if {
	later.start <= held.start
	later.end >= held.end
	later.region == held.region
	_keeps_its_places(held, later)
} else := set_aside

_keeps_its_places(held, later) if {
	not fills.is_fill(held)
	[later.instance_type, later.zone] == [held.instance_type, held.zone]
}

_keeps_its_places(held, later) if {
	fills.is_fill(held)
	fills.all_of(held, fills.types(later))
	every zone in held.zones {
		zone in fills.zones(later)
	}
}

# The holdings of one side, with what their shares leave as `counted`.
applied(list, by_holding) := list if {
	by_holding == {}
} else := [_with_shares(held, object.get(by_holding, held.key, [])) | some held in list]

_with_shares(held, list) := held if {
	list == []
} else := object.union(held, {
	"counted": max([0, held.count - sum([share.instances | some share in list])]),
	"waivers": sort({index | some share in list; some index in share.waivers}),
})
