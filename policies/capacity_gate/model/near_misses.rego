# METADATA
# title: Names in the settings that are real, match nothing, and are a slip away from what the plan adds to
package capacity_gate.near_misses

import data.capacity_gate.catalog
import data.capacity_gate.fills
import data.capacity_gate.holdings
import data.capacity_gate.members
import data.capacity_gate.mistypings
import data.capacity_gate.model.floors
import data.capacity_gate.named_pools
import data.capacity_gate.pools
import data.capacity_gate.settings
import data.capacity_gate.spelling

# METADATA
# description: Each has its entry's `address`, the `name` as written, the one that may be `meant`, and `secret`.
listed contains {"address": entry.address, "name": slip.name, "meant": slip.meant, "secret": _is_secret(slip)} if {
	_growing != []
	some entry in named_pools.listed
	_may_deny(entry)
	not entry.address in _mistyped
	some slip in _slips(entry)
	not _matches_the_plan(_with(entry, slip.part, [slip.name]), slip)
	_would_matter(entry.section, _corrected(entry, slip), slip)
}

_may_deny(entry) if entry.restricts

# A quote may be dearer than the price that stands in for it.
_may_deny(entry) if {
	entry.section == "quotes"
	entry.values.hourly_rate
	some limit in ["max_monthly_cost", "max_non_cancellable"]
	settings.get([limit], null) != null
}

_mistyped := {entry.address | some entry in mistypings.listed}

_growing := [pool | some pool in pools.listed; pool.adders != []]

# A large plan has few distinct shapes, and all that follows works on those.
_added := {_shape(held) | some pool in _growing; some held in fills.by_place(pool.adders)}

_held := {_shape(held) | some held in fills.by_place(holdings.after)}

_shape(held) := object.filter(held, {"instance_type", "region", "zone", "zone_id", "holds", "secret", "managed"})

# The names that an entry may have been meant to have: those of the pools that grow, and of what is held in them.
_candidates("instance_types") := _types

_candidates("region") := {pool.region | some pool in _growing}

_candidates("zones") := _zones

_types := union({
	{type | some pool in _growing; some type in pool.instance_types},
	{type | some [_, type] in members.shapes},
	{type | some pool in _growing; some held in pool.adders; some type, _ in held.holds},
})

_zones := union({
	{zone | some pool in _growing; some zone in pool.zones},
	{zone | some shape in _held; some zone in [shape.zone, shape.zone_id]; zone != null},
})

_slips(entry) := {{"part": part, "name": name, "meant": meant} |
	some part in ["instance_types", "region", "zones"]
	written := _names(entry, part)
	some name in written
	some meant in _candidates(part)
	not meant in written
	spelling.near(name, meant)
}

_names(entry, "region") := [entry.region | entry.region != null]

_names(entry, part) := entry[part] if part != "region"

_with(entry, "region", names) := object.union(entry, {"region": names[0]})

_with(entry, part, names) := object.union(entry, {part: names}) if part != "region"

_corrected(entry, slip) := _with(entry, slip.part, sort(others | {slip.meant})) if {
	others := {name | some name in _names(entry, slip.part); name != slip.name}
}

_fits(entry, shape) if {
	entry.region in {null, shape.region}
	floors.names_type_of(entry, shape)
	floors.may_be_in(entry.zones, shape)
}

# What a waiver declares is in the plan only because it says so.
_matches_the_plan(entry, _) if {
	entry.section != "waivers"
	some shape in _held
	shape.managed
	_fits(entry, shape)
}

# A predecessor may be all gone, and its floor is what the successor names.
_matches_the_plan(entry, slip) if {
	entry.section == "successors"
	some other in _reviewers
	slip.name in other.values.instance_types
}

_reviewers := [entry | some entry in floors.listed; entry.origin == "reviewers"]

_would_matter("floors", corrected, slip) if {
	_holds_what_was_meant(corrected, slip)
	some shape in _added
	_fits(corrected, shape)
	_is_left_unbound(corrected, slip, shape)
}

_would_matter(section, corrected, slip) if {
	section in {"held_elsewhere", "waivers"}
	as_written := _with(corrected, slip.part, [slip.name])
	some pool in _growing
	_fits(pool, _as_holding(corrected, pool))
	not _fits(pool, _as_holding(as_written, pool))
}

_would_matter(section, corrected, slip) if {
	section in {"requirements", "quotes"}
	some shape in _added
	_fits(_with(corrected, slip.part, [slip.meant]), shape)
	not _has_an_entry(section, shape)
}

_would_matter("successors", corrected, slip) if {
	not _has_a_successor(slip.meant)
	some pool in _growing
	some type in corrected.instance_types
	type in pool.instance_types
}

_holds_what_was_meant(corrected, slip) if {
	some shape in _held
	_fits(_with(corrected, slip.part, [slip.meant]), shape)
}

_is_left_unbound(_, _, shape) if not _has_reviewers_floor(shape)

# The floor that covers it may be this one, short of a type or a zone, or a looser one for a wider pool.
_is_left_unbound(corrected, slip, _) if {
	not _is_a_reviewers_pool(corrected)
	not _is_inherited(corrected, slip)
	total := sum([(held.counted * size) |
		some held in holdings.after
		size := max([_size(corrected, slip, view.instance_type) | some view in fills.by_type([held]); _fits(corrected, view)])
	])
	total > corrected.values.floor
}

_has_reviewers_floor(shape) if {
	some entry in _reviewers
	floors.covers(entry, shape)
}

_is_a_reviewers_pool(corrected) if {
	some entry in _reviewers
	pools.outline(entry) == pools.outline(corrected)
}

_is_inherited(corrected, slip) if {
	some entry in _reviewers
	entry.address == corrected.address
	slip.meant in entry.instance_types
}

_size(corrected, slip, type) := size if {
	size := catalog.size_under(corrected.values, type)
} else := catalog.size_under(corrected.values, slip.name)

# A waiver leaves out what the plan shows, which may then be that of any pool.
_as_holding(entry, pool) := object.union_n([
	{"instance_type": pool.instance_types[0], "region": pool.region, "zone": null, "zone_id": null},
	{"instance_type": type | some type in entry.instance_types},
	{"region": region | some region in _names(entry, "region")},
	{catalog.zone_key(zone): zone | some zone in entry.zones},
])

_has_an_entry(section, shape) if {
	some entry in named_pools.listed
	entry.section == section
	_fits(entry, shape)
}

_has_a_successor(type) if {
	some entry in named_pools.listed
	entry.values.to == type
}

default _is_secret(_) := false

_is_secret(slip) if {
	some shape in _held
	shape.secret
	slip.meant in {shape.instance_type, shape.region, shape.zone, shape.zone_id}
}

_is_secret(slip) if {
	some pool in _growing
	pool.secret
	slip.meant in _names(pool, slip.part)
}
