# METADATA
# title: Each family of reservations, from one view
# description: |
#   A family is a source with its slices and loans. Slots move within it, so counts from different times do not add up.
#   A sighting is a holding with its `source_id`, when it was seen as `seen_at`, and whether the view that it is from
#   shows all of its family, as `seen_whole`. A consumer's view does not, and does not name the source either.
package capacity_gate.families

import data.capacity_gate.groups

# Takes sightings, and gives each ID at most once.
reconciled(sightings) := sightings if {
	_is_one_view(sightings)
} else := [held |
	sources := _sources(sightings)
	linked := [_linked(held, object.get(sources, held.id, "")) | some held in sightings]
	some family in groups.by_key(linked, [_root(sources, held.id) | some held in linked])
	some held in _best_view(family)
]

# Maps the ID of each family's source to the sightings of that family.
by_source(sightings) := groups.by_key(sightings, [_root(sources, held.id) | some held in sightings]) if {
	sources := _sources(sightings)
}

total(sightings) := sum([held.count | some held in sightings])

_is_one_view(sightings) if {
	count({held.seen_at | some held in sightings}) <= 1
	count({held.id | some held in sightings}) == count(sightings)
}

_sources(sightings) := {id: max(named) | some id, named in groups.by_key(sources, ids)} if {
	parts := [held | some held in sightings; held.source_id != ""]
	sources := [held.source_id | some held in parts]
	ids := [held.id | some held in parts]
}

# A loan may come from a slice.
_root(sources, id) := object.get(sources, parent, parent) if parent := object.get(sources, id, id)

_linked(held, source_id) := held if {
	held.seen_whole
} else := object.union(held, {"source_id": source_id})

# What a part has lost may be in the source, so a fresher view of parts is taken only where it shows more.
_best_view(family) := family if {
	_is_one_view(family)
} else := _larger(_each_once(whole), _each_once(fresher)) if {
	newest := max({0} | {held.seen_at | some held in family; held.seen_whole})
	whole := [held | some held in family; held.seen_whole; held.seen_at == newest]
	fresher := [held | some held in family; not held.seen_whole; held.seen_at >= newest]
}

_larger(whole, fresher) := fresher if {
	_extent(fresher) > _extent(whole)
} else := whole

_extent(sightings) := [total(sightings), max({0} | {held.end | some held in sightings})]

_each_once(sightings) := [largest |
	some group in groups.by_key(sightings, [held.id | some held in sightings])
	largest := max([[held.count, held.end, held.seen_at, held] | some held in group])[3]
]
