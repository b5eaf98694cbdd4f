# METADATA
# title: The holdings in a pool, and its levels
# description: A pool's members are its holdings `before` and `after` the plan.
package capacity_gate.members

import data.capacity_gate.contents
import data.capacity_gate.groups
import data.capacity_gate.holdings
import data.capacity_gate.model.floors
import data.capacity_gate.names
import data.capacity_gate.plan
import data.capacity_gate.sighted
import data.capacity_gate.timeline

# Each floor's pool, with its `key`, its members and its `levels` before any waiver.
under_floors := [object.union_n([pool.entry, pool.members, found]) |
	some entry in floors.listed
	held := {"before": _under_floor("before", entry), "after": _under_floor("after", entry)}
	some pool in array.concat(contents.pools_of(entry, held), _reserved_instances(entry))
	found := {"key": object.get(pool.entry, "key", entry.address), "levels": levels(pool.entry, pool.members, "count")}
]

# Regional Reserved Instances pay for reserved capacity, so each is held to the floor apart and they are not added up.
_reserved_instances(entry) := [{"entry": apart, "members": {"before": list, "after": list}} |
	list := [held | some held in sighted.discounts; floors.covers(entry, held)]
	list != []
	apart := object.union(entry, {"key": names.join(entry.address, " (discounts)"), "only": "Reserved Instances"})
]

_under_floor(side, entry) := _in_zones(entry.zones, groups.joined([of_shape(side, entry.region, type) |
	some type in entry.instance_types
]))

_in_zones(zones, list) := list if {
	zones == []
} else := [held | some held in list; floors.may_be_in(zones, held)]

# Each [region, type] that is held after the plan.
shapes := object.keys(_by_shape.after)

of_shape(side, region, type) := object.get(_by_shape, [side, [region, type]], [])

_by_shape := {"before": _grouped_by_shape(holdings.before), "after": _grouped_by_shape(holdings.after)}

_grouped_by_shape(list) := groups.by_key(list, [[held.region, held.instance_type] | some held in list])

# One instance of a holding, by a pool's `units`.
size(sizes, held) := sizes[held.instance_type]

# `quantity` is the key of a holding to add up.
levels(entry, held, quantity) := timeline.levels({
	"before": _spans(held.before, entry.units, quantity),
	"after": _spans(held.after, entry.units, quantity),
	"binding": [{"start": each.binds_from, "end": each.bound_until, "size": 1} |
		some each in held.after
		each.binds_from != null
		each[quantity] > 0
	],
})

_spans(list, sizes, quantity) := [span |
	some held in list
	held.end > held.start
	span := {"start": held.start, "end": held.end, "size": held[quantity] * sizes[held.instance_type]}
]

# The commitments that are new to a pool, or larger or longer than they were.
growers(held) := [each |
	unchanged := _no_larger(held)
	some each in held.after
	each.managed
	not each.key in unchanged
]

_no_larger(held) := {each.key |
	held.before != []
	previous := {each.key: each | some each in held.before}
	some each in held.after
	_is_within(each, previous[each.key])
}

_is_within(held, previous) if {
	held.binds_from == null
	held.instance_type == previous.instance_type
	held.count <= previous.count
	held.end <= previous.end
	max([held.start, plan.now]) >= previous.start
}
