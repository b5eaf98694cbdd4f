# METADATA
# title: Floors, from the author's plan and the reviewers' settings
# description: |
#   The package is under `model` because stray_settings would take data.capacity_gate.floors for misplaced settings.
package capacity_gate.model.floors

import data.capacity_gate.adapters
import data.capacity_gate.calendar
import data.capacity_gate.catalog
import data.capacity_gate.fills
import data.capacity_gate.names
import data.capacity_gate.plan
import data.capacity_gate.plan_files
import data.capacity_gate.settings
import data.capacity_gate.spend_floors

# METADATA
# description: |
#   Each has its pool's `instance_types`, `region` and `zones`, its `unit`, the `units` in an instance of each type,
#   the `floor`, its `origin` and `address`, the time that it is measured `through`, and the `values` as given.
given := [_with_successors(entry) | some entry in array.concat(_reviewers, _authors)]

# Roots that share a module each measure the same floor, and that is one pool.
listed := [entry | some entry in given; stands_for[entry.address]]

# Maps the address of a listed floor to those of all the floors that are the same as it, with its own first.
stands_for := {addresses[0]: addresses |
	keyed := [{"address": entry.address, "identity": _identity(entry)} | some entry in given]
	some identity in {item.identity | some item in keyed}
	addresses := [item.address | some item in keyed; item.identity == identity]
}

_identity(entry) := object.filter(entry, {"units", "region", "zones", "unit", "floor", "secret"}) if {
	plan_files.several
	entry.origin == "author"
} else := entry.address

deferred := plan.deferred_reads("capacity_floor", "floor")

measured_units := {entry.unit | some entry in given}

_reviewers := [entry |
	some i, written in settings.entries("floors")
	entry := object.union(_floor_of(written, object.get(written, "basis", "commitment")), {
		"origin": "reviewers",
		"address": names.indexed("capacity.floors", i),
		"through": _measured_through(object.get(written, "measured_through", null)),
		"secret": false,
	})
]

# A date lasts to its last second. Today's has lasted only until now, or it would be in the future.
_measured_through(written) := min([last_second, max([start, plan.now])]) if {
	not contains(written, ":")
	start := calendar.seconds(written)
	last_second := (start + calendar.day) - 1
} else := calendar.seconds_or(written, null)

_floor_of(values, basis) := object.union(_floor(in_pool), spend_floors.converted(values, basis)) if {
	in_pool := object.union(values, _pool_of_unit(values.unit))
}

# A floor in a unit that has a pool of its own need not name it.
_pool_of_unit(unit) := {"instance_types": [type], "region": pool.region, "zones": []} if {
	some type, pool in adapters.own_pools
	pool.unit == unit
} else := {}

_authors := [entry |
	some resource in plan.results("capacity_floor", "floor")
	is_number(resource.values.floor)
	marks := plan.sensitive_marks(resource)
	entry := object.union(_floor_of(resource.values, "on_demand"), {
		"origin": "author",
		"address": resource.address,
		"history": history_hash(object.get(resource.values, "history", resource.address)),
		"through": calendar.seconds_or(resource.values.window_end, 0),
		"secret": plan.any_marked(marks, {"instance_types", "region", "zones", "unit"}),
		"exclude_secret": plan.any_marked(marks, {"exclude"}),
		"source_secret": plan.any_marked(marks, _sources_named_by_user),
		"reading_secret": plan.any_marked(_without_credentials(marks), _sources_named_by_user),
	})
]

# Credentials are always marked, and how a source was read never repeats them.
_without_credentials(marks) := json.remove(marks, ["prometheus/bearer_token", "prometheus/password"]) if {
	is_object(marks)
} else := marks

# A source's name is a path or an address from its arguments, but for Capacity Manager's.
_sources_named_by_user := {source | some source in catalog.sources} - {"capacity_manager"}

# A history is long, and is needed only to tell which floor a break-even was given.
history_hash(history) := crypto.sha256(json.marshal(history))

# A type with no size in the floor's unit is left out, so that the floor does not cover it.
_floor(values) := {
	"instance_types": sort(object.keys(sizes)),
	"region": values.region,
	"zones": sort({zone | some zone in values.zones}),
	"unit": catalog.unit_of(values.instance_types, values.unit),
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
	names_type_of(entry, commitment)
	_in_zones(entry.zones, commitment)
}

names_type_of(entry, commitment) if commitment.instance_type in entry.instance_types

names_type_of(entry, commitment) if {
	some type in commitment.instance_types
	type in entry.instance_types
}

names_type_of(entry, commitment) if {
	some type, _ in commitment.holds
	type in entry.instance_types
}

_in_zones([], _) := true

_in_zones(zones, commitment) if commitment.zone in zones

_in_zones(zones, commitment) if commitment.zone_id in zones

_in_zones(zones, commitment) if {
	some place in commitment.zones
	true in {place.zone in zones, place.zone_id in zones}
}

# A commitment whose zone is not known may be in a zonal pool, so it counts there, though that floor does not cover it.
may_be_in(zones, commitment) if {
	_in_zones(zones, commitment)
} else if {
	some zone in zones
	some place in fills.zones(commitment)
	place[catalog.zone_key(zone)] == null
}

# It counts in a zonal pool only because it may be there: its zone is not known, or one side has a name and the
# other an ID. Names stand for different zones in each account, so the gate cannot translate them.
zone_doubt(entry, held) if {
	not _in_zones(entry.zones, held)
	may_be_in(entry.zones, held)
}

# Any part of a deferred floor's pool may be unknown too.
may_cover(read, commitment) if {
	commitment.unit == "hourly_spend"
	object.get(read.change.after, "unit", null) in {null, "hourly_spend"}
}

may_cover(read, commitment) if {
	commitment.unit != "hourly_spend"
	object.get(read.change.after, "unit", null) != "hourly_spend"
	object.get(read.change.after, "region", null) in {null, commitment.region}
	some type in object.get(read.change.after, "instance_types", [null])
	type in array.concat([null], fills.types(commitment))
}
