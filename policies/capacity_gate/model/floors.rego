# METADATA
# title: Floors, from the author's plan and the reviewers' settings
# description: |
#   The package is under `model` because stray_settings would take data.capacity_gate.floors for misplaced settings.
package capacity_gate.model.floors

import data.capacity_gate.adapters
import data.capacity_gate.calendar
import data.capacity_gate.catalog
import data.capacity_gate.names
import data.capacity_gate.plan
import data.capacity_gate.settings

# METADATA
# description: |
#   Each has its pool's `instance_types`, `region` and `zones`, its `unit`, the `units` in an instance of each type,
#   the `floor`, its `origin` and `address`, the time that it is measured `through`, and the `values` as given.
listed := [_with_successors(entry) | some entry in array.concat(_reviewers, _authors)]

deferred := plan.deferred_reads("capacity_floor", "floor")

reviewers_units := {entry.unit | some entry in _reviewers}

_reviewers := [entry |
	some i, given in settings.entries("floors")
	values := object.union(given, _pool_of_unit(given.unit))
	entry := object.union(_floor(values), {
		"origin": "reviewers",
		"address": names.indexed("capacity.floors", i),
		"through": calendar.seconds_or(object.get(values, "measured_through", null), null),
		"secret": false,
	})
]

# A floor in a unit that has a pool of its own need not name it.
_pool_of_unit(unit) := {"instance_types": [type], "region": pool.region} if {
	some type, pool in adapters.own_pools
	pool.unit == unit
} else := {}

_authors := [entry |
	some resource in plan.results("capacity_floor", "floor")
	is_number(resource.values.floor)
	marks := plan.sensitive_marks(resource)
	entry := object.union(_floor(resource.values), {
		"origin": "author",
		"address": resource.address,
		"history": history_hash(object.get(resource.values, "history", resource.address)),
		"through": calendar.seconds_or(resource.values.window_end, 0),
		"secret": plan.any_marked(marks, {"instance_types", "region", "zones", "unit"}),
		"source_secret": plan.any_marked(marks, _sources_named_by_user),
	})
]

# A source's name is a path or an address from its arguments, but for Capacity Manager's.
_sources_named_by_user := {source | some source in catalog.sources} - {"capacity_manager"}

# A history is long, and is needed only to tell which floor a break-even was given.
history_hash(history) := crypto.sha256(json.marshal(history))

# A type with no size in the floor's unit is left out, so that the floor does not cover it.
_floor(values) := {
	"instance_types": sort(object.keys(sizes)),
	"region": values.region,
	"zones": sort({zone | some zone in values.zones}),
	"unit": values.unit,
	"units": sizes,
	"floor": values.floor,
	"values": object.remove(values, ["history"]),
} if {
	sizes := {type: catalog.size_under(values, type) | some type in values.instance_types}
}

# A successor joins its predecessor's pool, so that the floor is still spent only once.
_with_successors(entry) := object.union(entry, widened) if {
	successors := [successor |
		some successor in settings.entries("successors")
		plan.now < calendar.through(successor.until)
		successor.from in entry.instance_types
		not successor.to in entry.instance_types
	]
	new_types := {successor.to | some successor in successors}
	sizes := object.union(entry.units, {type: _inherited_size(type, successors, entry.units) | some type in new_types})
	widened := {"instance_types": sort(object.keys(sizes)), "units": sizes, "successors": successors}
}

_inherited_size(type, successors, sizes) := max([(sizes[successor.from] * _instances_replaced(successor)) |
	some successor in successors
	successor.to == type
])

# How many old instances a new one stands for: as the settings say, or else by GPUs, or else by vCPUs.
_instances_replaced(successor) := successor.replaces if {
	is_number(successor.replaces)
} else := ratio if {
	ratio := catalog.size(successor.to, "gpu") / catalog.size(successor.from, "gpu")
	ratio > 0
} else := ratio if {
	ratio := catalog.size(successor.to, "vcpu") / catalog.size(successor.from, "vcpu")
} else := 1

covers(entry, commitment) if {
	entry.region == commitment.region
	commitment.instance_type in entry.instance_types
	_in_zones(entry.zones, commitment)
}

_in_zones([], _) := true

_in_zones(zones, commitment) if commitment.zone in zones

_in_zones(zones, commitment) if commitment.zone_id in zones

# A commitment whose zone is not known may be in a zonal pool, so it counts there, though that floor does not cover it.
may_be_in(zones, commitment) if {
	_in_zones(zones, commitment)
} else if {
	some zone in zones
	commitment[_zone_key(zone)] == null
}

_zone_key(zone) := "zone_id" if {
	regex.match(`-az\d+$`, zone)
} else := "zone"

# Any part of a deferred floor's pool may be unknown too.
may_cover(read, commitment) if {
	object.get(read.change.after, "region", null) in {null, commitment.region}
	some type in object.get(read.change.after, "instance_types", [null])
	type in {null, commitment.instance_type}
}
