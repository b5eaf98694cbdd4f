# METADATA
# title: Fills, which may land in any of several types and zones
# description: |
#   A fill is one commitment, whose `count` is its whole target. Its `instance_types` and `zones` say where it may land,
#   and its `parts` what it holds. A pool has a view of it, narrowed to the pool's own types.
#   Each function takes any commitment, and treats one that is no fill as having one type and one zone.
package capacity_gate.fills

import data.capacity_gate.groups
import data.capacity_gate.inventory_files
import data.capacity_gate.plan

# Most plans have none, and then no list need be searched for one.
default exist := false

exist if "capacity_fill" in plan.types

is_fill(held) if held.parts

types(held) := held.instance_types if {
	is_fill(held)
} else := [held.instance_type]

# Each has a `zone` and a `zone_id`, which are null where they are not known.
zones(held) := held.zones if {
	is_fill(held)
} else := [object.filter(held, {"zone", "zone_id"})]

# The view of a fill that has only one of its types.
of_type(fill, type) := _narrowed(fill, type, [type], fill.zones)

# The view of a fill that has only some of its zones.
in_zones(fill, kept) := _narrowed(fill, fill.instance_type, fill.instance_types, kept)

_narrowed(fill, type, kept_types, kept_zones) := object.union(fill, {
	"instance_type": type,
	"instance_types": kept_types,
	"zones": kept_zones,
	"parts": [part |
		some part in fill.parts
		part.instance_type in kept_types
		object.filter(part, {"zone", "zone_id"}) in kept_zones
	],
})

# The list, with each fill once for each of its types.
by_type(list) := list if {
	not exist
} else := [view | some held in list; some view in _each_type(held)]

_each_type(held) := [of_type(held, type) | some type in sort({each | some each in held.instance_types})] if {
	is_fill(held)
} else := [held]

# The list, with each fill as an ordinary commitment for each type and zone. Their counts must not be added up.
by_place(list) := list if {
	not exist
} else := [place | some view in by_type(list); some place in _each_zone(view)]

_each_zone(held) := [object.union(object.remove(held, _own_keys), zone) | some zone in held.zones] if {
	is_fill(held)
} else := [held]

_own_keys := {"instance_types", "zones", "parts", "doubt"}

# METADATA
# description: |
#   Takes a part of what by_type gives, and the size of each type. It gives each fill once, as its largest type,
#   with that type's size as `largest`.
once(list, sizes) := list if {
	not exist
} else := array.concat(others, [_as_largest(group, sizes) | some group in by_fill]) if {
	others := [held | some held in list; not is_fill(held)]
	views := [held | some held in list; is_fill(held)]
	by_fill := groups.by_key(views, [view.key | some view in views])
}

_as_largest(views, sizes) := object.union(views[0], {
	"instance_type": type,
	"instance_types": [view.instance_type | some view in views],
	"parts": [part | some view in views; some part in view.parts],
	"largest": largest,
}) if {
	[largest, type] := max([[sizes[view.instance_type], view.instance_type] | some view in views])
}

# The instances in a fill's reservations.
held_count(fill) := sum([part.count | some part in fill.parts])

holds_nothing(held) if held.parts == []

# METADATA
# description: |
#   The instances of some types that a fill is sure to hold after an apply that succeeds.
#   A new one holds its min_count, in whichever type it finds. One that is below its min_count may give back all.
sure_count(fill, wanted) := fill.least_count if {
	fill.id == null
	all_of(fill, wanted)
} else := 0 if {
	held_count(fill) < fill.least_count
} else := min([_count_of(fill.parts, wanted), _left_at_worst(fill.doubt, wanted)]) if {
	is_object(fill.doubt)
} else := _count_of(fill.parts, wanted)

_count_of(parts, wanted) := sum([part.count | some part in parts; part.instance_type in wanted])

_left_at_worst(doubt, wanted) := _count_of(doubt.held, wanted) - min([doubt.lost, _count_of(exposed, wanted)]) if {
	exposed := [part | some part in doubt.held; part.id in doubt.exposed]
}

# The most instances of its parts that a fill may give back because of arguments that are not known until apply.
default in_doubt(_) := 0

in_doubt(fill) := max([0, held_count(fill) - left]) if {
	is_object(fill.doubt)
	left := sum([part.count | some part in fill.doubt.held]) - fill.doubt.lost
}

# Whether it can land in no other types than these.
all_of(held, wanted) if {
	every type in types(held) {
		type in wanted
	}
}

# The reservations of a fill, each as an ordinary holding.
reservations(fill) := [object.union_n([object.remove(fill, _own_keys), part, {"counted": part.count}]) |
	some part in fill.parts
]

# Takes two states of one fill. Each part of the first that loses instances, with those as its `count`.
given_back(before, after) := [object.union(part, {"count": lost}) |
	some part in before.parts
	lost := part.count - sum([later.count | some later in after.parts; later.id == part.id])
	lost > 0
]

# The ID of the fill that a listed reservation is part of, or else null.
listed_under(row) := object.get(row, ["tags", inventory_files.fill_tag], null)
