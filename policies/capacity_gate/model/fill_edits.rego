# METADATA
# title: The edits that take a fill out of some pools
# description: A fill is given by its key, and so are the pools.
package capacity_gate.fill_edits

import data.capacity_gate.fill_changes
import data.capacity_gate.model.floors
import data.capacity_gate.pools
import data.capacity_gate.records

# A new fill leaves the pools by dropping types, or else zones. It is undefined if that would leave it none.
leaving(key, pool_keys) := [_edit(key, "instance_types", kept)] if {
	kept := [type | some type in _records[key].after.instance_types; not type in _types_of(pool_keys)]
	_can_be_written(kept)
} else := [_edit(key, attribute, kept)] if {
	not [] in {pool.zones | some pool in _pools(pool_keys)}
	attribute := _zones_attribute(_records[key].after)
	zones := fill_changes.by_key[key].after.zones
	kept := [zone | some i, zone in _records[key].after[attribute]; not _may_be_in(zones[i], pool_keys)]
	_can_be_written(kept)
}

# A fill that exists drops the types and zones that the plan gives it in those pools.
# It is undefined if that would leave it none.
narrowing(key, pool_keys) := array.concat(_without_new_types(key, pool_keys), _without_new_zones(key, pool_keys))

_without_new_types(key, pool_keys) := [] if {
	count(_new_types(key) & _types_of(pool_keys)) == 0
} else := [_edit(key, "instance_types", kept)] if {
	dropped := _new_types(key) & _types_of(pool_keys)
	kept := [type | some type in _records[key].after.instance_types; not type in dropped]
	_can_be_written(kept)
}

_new_types(key) := {type |
	change := fill_changes.by_key[key]
	some type in change.after.instance_types
	not type in change.before.instance_types
}

_without_new_zones(key, pool_keys) := [] if {
	count(_new_zones(key, pool_keys)) == 0
} else := [_edit(key, attribute, kept)] if {
	attribute := _zones_attribute(_records[key].after)
	kept := [zone | some i, zone in _records[key].after[attribute]; not i in _new_zones(key, pool_keys)]
	_can_be_written(kept)
}

# The positions of the new zones that may be in one of the pools.
_new_zones(key, pool_keys) := {i |
	change := fill_changes.by_key[key]
	some i, zone in change.after.zones
	not zone in change.before.zones
	_may_be_in(zone, pool_keys)
}

# A fill that exists goes back to the types and zones that it had.
places_undone(key) := [_edit(key, attribute, was) |
	record := _records[key]
	some attribute in ["instance_types", "availability_zone_ids", "availability_zones"]
	was := object.get(record.before, attribute, null)
	_is_edited(record, attribute, was)
]

_is_edited(record, attribute, was) if object.get(record.after, attribute, null) != was

_is_edited(record, attribute, _) if record.unknown[attribute] == true

# It cannot go back to a pool where something else may have taken the room that it leaves.
can_go_back(key) if not _has_lost_its_room(key)

_has_lost_its_room(key) if {
	some pool in pools.listed
	_size_in(pool.units, pool.before, key) > _size_in(pool.units, pool.after, key)
	some held in pool.growers
	held.key != key
}

_size_in(sizes, list, key) := sum([sizes[held.instance_type] | some held in list; held.key == key])

_zones_attribute(values) := "availability_zone_ids" if {
	is_array(values.availability_zone_ids)
} else := "availability_zones"

# An item that is not known until apply cannot be printed.
_can_be_written(list) if {
	list != []
	not null in list
}

_edit(key, attribute, value) := {"address": _records[key].address, "attribute": attribute, "value": value}

_records := {record.key: record | some record in records.listed; record.type == "capacity_fill"}

_pools(pool_keys) := [object.filter(pool, {"instance_types", "zones"}) |
	some pool in pools.measured
	pool.key in pool_keys
]

_types_of(pool_keys) := {type | some pool in _pools(pool_keys); some type in pool.instance_types}

_may_be_in(zone, pool_keys) if {
	some pool in _pools(pool_keys)
	pool.zones != []
	floors.may_be_in(pool.zones, zone)
}
