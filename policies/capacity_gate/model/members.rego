# METADATA
# title: The holdings in a pool, and its levels
# description: A pool's members are its holdings `before` and `after` the plan.
package capacity_gate.members

import data.capacity_gate.contents
import data.capacity_gate.fills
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
	held := _with_new_zones(entry, {"before": _under_floor("before", entry), "after": _under_floor("after", entry)})
	some pool in array.concat(contents.pools_of(entry, held), _reserved_instances(entry))
	found := {"key": object.get(pool.entry, "key", entry.address), "levels": levels(pool.entry, pool.members, "count")}
]

# Regional Reserved Instances pay for reserved capacity, so each is held to the floor apart and they are not added up.
_reserved_instances(entry) := [{"entry": apart, "members": {"before": list, "after": list}} |
	list := [held | some held in sighted.discounts; floors.covers(entry, held)]
	list != []
	apart := object.union(entry, {"key": names.join(entry.address, " (discounts)"), "only": "Reserved Instances"})
]

_under_floor(side, entry) := fills.once(_in_zones(entry.zones, of_its_types), entry.units) if {
	of_its_types := groups.joined([of_shape(side, entry.region, type) | some type in entry.instance_types])
}

_in_zones(zones, list) := list if {
	zones == []
} else := [_narrowed(zones, held) | some held in list; floors.may_be_in(zones, held)]

_narrowed(zones, held) := fills.in_zones(held, [zone | some zone in held.zones; floors.may_be_in(zones, zone)]) if {
	fills.is_fill(held)
} else := held

# A fill that only may have been in a zonal pool is new to it when it gains a zone that may be the pool's.
_with_new_zones(entry, held) := held if {
	not fills.exist
} else := object.union(held, {"before": [was | some was in held.before; not _may_enter(entry, was, held.after)]})

_may_enter(entry, was, after) if {
	fills.is_fill(was)
	floors.zone_doubt(entry, was)
	some later in after
	later.key == was.key
	some zone in later.zones
	not zone in was.zones
}

# Each [region, type] that is held after the plan.
shapes := object.keys(_by_shape.after)

of_shape(side, region, type) := object.get(_by_shape, [side, [region, type]], [])

_by_shape := {
	"before": _grouped_by_shape(fills.by_type(holdings.before)),
	"after": _grouped_by_shape(fills.by_type(holdings.after)),
}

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
	keeps_its_type(held, previous)
	held.count <= previous.count
	held.end <= previous.end
	max([held.start, plan.now]) >= previous.start
}

# A fill may change its types within a pool, so long as the largest is no larger.
keeps_its_type(held, previous) if {
	held.instance_type == previous.instance_type
} else if {
	held.largest <= previous.largest
}
