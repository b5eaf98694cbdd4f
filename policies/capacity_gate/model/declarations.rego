# METADATA
# title: The shapes that unsized waivers declare
# description: A waiver supplies what the plan does not show. It never overrides what the plan does show.
package capacity_gate.declarations

import data.capacity_gate.calendar
import data.capacity_gate.plan
import data.capacity_gate.waiver

# The first waiver that matches an address, as a list of one. It is undefined where the settings have none.
first_for(address) := array.slice(entries, 0, 1) if {
	waiver.declarations != []
	entries := [entry | some entry in waiver.declarations; waiver.matches(entry, address)]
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

# The keys that a waiver sets on a commitment.
shape(entry, commitment) := object.union(_size(entry, commitment), _dates(entry, commitment))

# The keys of a commitment's size that a waiver may set. It restates spend as instances, and so sets all three.
open_keys(commitment) := _size_keys if {
	commitment.unit != "instance"
} else := {key | some key in _size_keys; commitment[key] == null}

_size_keys := {"instance_type", "region", "count"}

_size(entry, commitment) := {"ended": true} if {
	entry.count == 0
	commitment.kind in {"document", "unadapted"}
} else := object.filter(declared, open_keys(commitment)) if {
	declared := {
		"instance_type": object.get(entry, "instance_type", null),
		"region": object.get(entry, "region", null),
		"count": object.get(entry, "count", object.get(entry, "up_to", null)),
	}
}

_dates(entry, commitment) := {"start": start, "end": end, "bound_until": end, "term_days": days} if {
	_hides_its_dates(commitment)
	start := calendar.seconds_or(object.get(entry, "start", null), plan.now)
	end := _end(entry, start)
	days := ceil((end - start) / calendar.day)
} else := {}

_hides_its_dates(commitment) if commitment.kind in {"block", "document", "unadapted"}

_hides_its_dates(commitment) if commitment.unit != "instance"

_end(entry, start) := calendar.through(entry.end) if {
	entry.end
} else := start + (days * calendar.day) if {
	days := round((entry.term_months * 365) / 12)
} else := calendar.through(entry.held_until)
