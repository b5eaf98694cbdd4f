# METADATA
# title: What makes a floor weak
package capacity_gate.weaknesses

import data.capacity_gate.calendar
import data.capacity_gate.model.floors
import data.capacity_gate.plan
import data.capacity_gate.settings

# METADATA
# scope: document
# description: Maps a floor's address to its weaknesses. The rule weak_floor words them.
of[entry.address] contains {"problem": "left_over"} if {
	some entry in _authors
	plan.is_left_over(entry.address, entry.values)
}

of[entry.address] contains {"problem": "old", "through": entry.through} if {
	some entry in floors.given
	plan.now - entry.through > settings.max_age_days * calendar.day
}

# The hour that is under way may be in the window.
of[entry.address] contains {"problem": "future_dated", "through": entry.through} if {
	some entry in floors.given
	entry.through - plan.now > calendar.hour
}

of[entry.address] contains {"problem": "short", "hours": hours} if {
	some entry in _with_hours
	hours := _hours(entry, "hours") + _hours(entry, "hours_ignored")
	hours < settings.min_window_days * 24
}

of[entry.address] contains {
	"problem": "ignores_hours",
	"hours": hours,
	"skipped": _hours(entry, "hours_ignored") - _hours(entry, "hours_excluded"),
	"unapproved": _unapproved(entry),
	"exclude_secret": entry.exclude_secret,
} if {
	some entry in _authors
	hours := _hours(entry, "hours_ignored") - _approved_hours(entry)
	hours > settings.max_ignored_hours
}

of[entry.address] contains {"problem": "ignored_when_measured", "hours": hours} if {
	some entry in floors.given
	entry.origin == "reviewers"
	hours := _hours(entry, "hours_ignored")
	hours > settings.max_ignored_hours
}

of[entry.address] contains {"problem": "source_not_allowed", "source": source} if {
	some entry in _authors
	source := object.get(entry.values, "source", "an unknown source")
	not source in settings.sources
}

# Where one pool holds the other, their floor is still spent only once.
of[entry.address] contains {"problem": "reuses_data", "other": other.address} if {
	some entry in _authors
	entry.floor > 0
	some other in _authors
	other.values.data_fingerprint == entry.values.data_fingerprint

	# A bill shows both what ran and what it cost.
	not "hourly_spend" in {entry.unit, other.unit}
	not _within(entry, other)
	not _within(other, entry)
}

_authors := [entry | some entry in floors.given; entry.origin == "author"]

# A floor in the settings need not say how long its window was.
_with_hours := array.concat(_authors, [entry |
	some entry in floors.given
	entry.origin == "reviewers"
	is_number(entry.values.hours)
])

_hours(entry, key) := entry.values[key] if {
	is_number(entry.values[key])
} else := 0

# The floor gives only the total that is excluded, so each hour that an unapproved exclusion touches comes off that.
_approved_hours(entry) := max([0, _hours(entry, "hours_excluded") - unapproved]) if {
	count(entry.values.exclude) > 0
	unapproved := sum([_hours_touched(exclusion) | some exclusion in _unapproved(entry)])
} else := 0

_unapproved(entry) := [exclusion |
	_hours(entry, "hours_excluded") > 0
	some exclusion in entry.values.exclude
	not _approved(exclusion)
]

_hours_touched(exclusion) := ceil((end - first_hour) / calendar.hour) if {
	start := calendar.seconds_or(exclusion.start, 0)
	first_hour := start - (start % calendar.hour)
	end := calendar.seconds_or(exclusion.end, calendar.never)
}

_approved(exclusion) if {
	some outage in settings.get(["evidence", "exclusions"], [])
	calendar.seconds(outage.start) <= calendar.seconds(exclusion.start)
	calendar.seconds(outage.end) >= calendar.seconds(exclusion.end)
}

_within(inner, outer) if {
	inner.region == outer.region
	_zones_within(inner.zones, outer.zones)
	every type in inner.instance_types {
		type in outer.instance_types
	}
}

# No zones means the whole region.
_zones_within(_, []) := true

_zones_within(inner, outer) if {
	inner != []
	every zone in inner {
		zone in outer
	}
}
