# capacity_fill: one target, which may land in any of several types and zones.
package capacity_gate.adapters

import data.capacity_gate.calendar

declared["capacity_fill"] := {
	"sensitive": _ec2_sensitive | _fill_sensitive,
	"traits": {"end_attribute": "end_date"},
}

_fill_sensitive := {"instance_types", "availability_zones", "availability_zone_ids", "min_count", "reservations"}

commitment(resource) := {
	"id": _value(resource, "id"),
	"name": _value(resource, "name"),
	"instance_type": _fill_first_type(fill_types),
	"instance_types": fill_types,
	"zones": _fill_zones(resource, parts),
	"parts": parts,
	"doubt": _fill_doubt(resource),
	"count": _fill_count(resource, parts),
	"least_count": _first([_value(resource, "min_count"), 1]),
	"end": _time(resource, "end_date", calendar.never),
	"region": _value(resource, "region"),
	"tenancy": _value(resource, "tenancy"),
	"platform": _value(resource, "instance_platform"),
	"match": _match(resource),
	"ended": _state(resource) == "ended",
} if {
	resource.type == "capacity_fill"
	parts := _fill_parts(resource)
	fill_types := _fill_types(resource, parts)
}

# A list that is not known is one item that is not known.
_fill_list(resource, attribute) := list if {
	list := resource.values[attribute]
	is_array(list)
	list != []
} else := [null]

# What it holds counts too, even in a type that an imported fill does not list.
_fill_types(resource, parts) := array.concat(listed, sort(unlisted)) if {
	listed := _fill_list(resource, "instance_types")
	unlisted := {part.instance_type | some part in parts; not part.instance_type in listed}
}

_fill_first_type(fill_types) := null if {
	null in fill_types
} else := fill_types[0]

_fill_zones(resource, parts) := array.concat(listed, sort(unlisted)) if {
	listed := _fill_listed_zones(resource)
	unlisted := {_fill_zone_of(part) | some part in parts; not _fill_zone_of(part) in listed}
}

_fill_listed_zones(resource) := [_fill_zone(resource, "zone_id", id) | some id in ids] if {
	ids := resource.values.availability_zone_ids
	count(ids) > 0
} else := [_fill_zone(resource, "zone", name) | some name in _fill_list(resource, "availability_zones")]

# A reservation in a zone shows both its name and its ID.
_fill_zone(resource, key, value) := _fill_zone_of(there[0]) if {
	there := [part | some part in _fill_held(resource); part[key] == value]
	there != []
} else := object.union({"zone": null, "zone_id": null}, {key: value})

_fill_zone_of(part) := object.filter(part, {"zone", "zone_id"})

_fill_held(resource) := _fill_reservations(resource.prior)

_fill_reservations(values) := [part |
	some reservation in values.reservations
	part := {
		"id": reservation.id,
		"instance_type": reservation.instance_type,
		"zone": reservation.availability_zone,
		"zone_id": reservation.availability_zone_id,
		"count": reservation.instance_count,
	}
]

# An update that asks for more does not show its reservations, so they are worked out from the state.
# It gives back what is in a place that it drops, and then what is above the target.
_fill_parts(resource) := _fill_reservations(resource.values) if {
	is_array(resource.values.reservations)
	every reservation in resource.values.reservations {
		is_number(reservation.instance_count)
	}
} else := _fill_within_target(_fill_within_single_zone(resource, kept), _value(resource, "instance_count")) if {
	kept := [part | some part in _fill_held(resource); _fill_may_keep(resource, part)]
}

# An item that is not known may be the reservation's own.
_fill_may_keep(resource, part) if {
	some type in _fill_list(resource, "instance_types")
	type in {null, part.instance_type}
	some zone in _fill_listed_zones(resource)
	zone in {_fill_zone_of(part), {"zone": null, "zone_id": null}}
}

_fill_within_single_zone(resource, parts) := [part | some part in parts; part.zone_id == fullest] if {
	resource.values.single_zone == true
	fullest := _fill_fullest_zone(parts)
} else := parts

# With single_zone it stays in the zone that holds most, or the most preferred of several.
_fill_fullest_zone(parts) := fullest if {
	[_, _, fullest] := min([[0 - held, i, part.zone_id] |
		some i, part in parts
		held := sum([other.count | some other in parts; other.zone_id == part.zone_id])
	])
}

# The least preferred go first. The plan does not show which slots are free, so the apply may choose others.
_fill_within_target(parts, target) := [object.union(part, {"count": kept}) |
	some i, part in parts
	preferred := sum([other.count | some other in array.slice(parts, 0, i)])
	kept := min([part.count, target - preferred])
	kept > 0
] if {
	is_number(target)
} else := parts

# A surplus is billed, so it counts.
_fill_count(resource, parts) := max([target, held]) if {
	target := resource.values.instance_count
	is_number(target)
	held := sum([part.count | some part in parts])
} else := null
