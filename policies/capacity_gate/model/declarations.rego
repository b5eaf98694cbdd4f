# METADATA
# title: The shapes that unsized waivers declare
# description: A waiver supplies what the plan does not show. It never overrides what the plan does show.
package capacity_gate.declarations

import data.capacity_gate.calendar
import data.capacity_gate.fills
import data.capacity_gate.plan
import data.capacity_gate.records
import data.capacity_gate.waiver

# What the first waiver that agrees with the plan sets on a commitment. It is undefined where there is none.
shape(commitment) := [declared |
	some entry in waiver.declarations
	waiver.matches(entry, commitment.address)
	declared := object.union_n([_size(entry, commitment), _types(entry, commitment), _dates(entry, commitment)])
	_agrees(entry, object.union(commitment, declared))
][0]

_agrees(_, commitment) if commitment.ended

_agrees(entry, commitment) if {
	waiver.fits(entry, commitment)
	commitment.count <= object.get(entry, "count", commitment.count)
	_within_up_to(entry, commitment.count)
}

_within_up_to(entry, size) if {
	not entry.up_to
} else if {
	size <= entry.up_to
	not entry.count
} else if {
	matched := [address | some address in records.addresses; waiver.matches(entry, address)]
	size * count(matched) <= entry.up_to
}

gives_whole_shape(address) if {
	some entry in waiver.declarations
	waiver.matches(entry, address)
	_is_whole(entry)
}

_is_whole(entry) if entry.count == 0

_is_whole(entry) if {
	entry.instance_type
	entry.region
	count({"count", "up_to"} & object.keys(entry)) > 0
}

# The keys of a commitment's size that a waiver may set. It restates spend as instances, and so sets all three.
open_keys(commitment) := _size_keys if {
	commitment.unit != "instance"
} else := {key | some key in _size_keys; commitment[key] == null}

_size_keys := {"instance_type", "region", "count"}

_size(entry, commitment) := {"ended": true} if {
	entry.count == 0
	"count" in open_keys(commitment)
	_is_outside_every_pool(entry, commitment)
} else := object.filter(declared, open_keys(commitment)) if {
	declared := {
		"instance_type": object.get(entry, "instance_type", null),
		"region": object.get(entry, "region", null),
		"count": object.get(entry, "count", object.get(entry, "up_to", null)),
	}
}

# A fill may land in the types that the plan shows, and in any that the waiver names.
_types(entry, commitment) := {"instance_type": types[0], "instance_types": types} if {
	fills.is_fill(commitment)
	commitment.instance_type == null
	named := {type | some type in entry.instance_types} | {type | type := entry.instance_type}
	count(named) > 0
	types := sort(named | {type | some type in commitment.instance_types; type != null})
} else := {}

_is_outside_every_pool(_, commitment) if commitment.kind in {"document", "unadapted"}

_is_outside_every_pool(entry, _) if count({"instance_type", "instance_types", "region"} & object.keys(entry)) == 0

_dates(entry, commitment) := {"start": start, "end": end, "bound_until": end, "term_days": days} if {
	_hides_its_dates(commitment)
	start := calendar.seconds_or(object.get(entry, "start", null), plan.now)
	end := _end(entry, start)
	days := ceil((end - start) / calendar.day)
} else := {"start": calendar.seconds(entry.start)} if {
	_hides_its_dates(commitment)
} else := {}

_hides_its_dates(commitment) if commitment.kind in {"document", "unadapted"}

# A block that is bought by shape states its window.
_hides_its_dates(commitment) if {
	commitment.kind == "block"
	commitment.booking_limits == null
}

_hides_its_dates(commitment) if commitment.unit != "instance"

_end(entry, start) := calendar.through(entry.end) if {
	entry.end
} else := start + (days * calendar.day) if {
	days := round((entry.term_months * 365) / 12)
} else := calendar.through(entry.held_until)
