# METADATA
# title: Reasons not to trust a floor
package capacity_gate.doubts

import data.capacity_gate.calendar
import data.capacity_gate.limits
import data.capacity_gate.plan
import data.capacity_gate.settings
import data.capacity_gate.words

# Maps a floor's address to pairs of what is wrong and what to do.
about[entry.address] contains [
	"is left over from an earlier run",
	"Plan without -target or -exclude, or target the floor too.",
] if {
	some entry in _authors
	plan.left_over(entry.values)
}

about[entry.address] contains [
	sprintf("ends on %s, over %s ago", [calendar.date(entry.through), words.counted(settings.max_age_days, "day")]),
	"Measure it again on fresh usage.",
] if {
	some entry in limits.listed
	plan.now - entry.through > settings.max_age_days * calendar.day
}

# The hour that is under way may be in the window.
about[entry.address] contains [
	sprintf("ends on %s, in the future", [calendar.date(entry.through)]),
	"Use only measured usage, and check its time zone.",
] if {
	some entry in limits.listed
	entry.through - plan.now > calendar.hour
}

about[entry.address] contains [
	sprintf("covers %s of the %s required", [words.counted(hours, "hour"), words.figure(settings.min_window_days * 24)]),
	sprintf("Measure at least %s.", [words.counted(settings.min_window_days, "day")]),
] if {
	some entry in _authors
	hours := _hours(entry, "hours") + _hours(entry, "hours_ignored")
	hours < settings.min_window_days * 24
}

about[entry.address] contains [
	sprintf("ignores %s, and %s may be", [words.counted(hours, "hour"), words.figure(settings.max_ignored_hours)]),
	"Count missing hours as zero and drop the exclusions, or have them approved in evidence.exclusions.",
] if {
	some entry in _authors
	hours := _hours(entry, "hours_ignored") - _approved_hours(entry)
	hours > settings.max_ignored_hours
}

about[entry.address] contains [
	sprintf("comes from %v, which the settings do not allow", [source]),
	sprintf("Measure it from one of: %s.", [words.listed(settings.sources)]),
] if {
	some entry in _authors
	source := object.get(entry.values, "source", "an unknown source")
	not source in settings.sources
}

about[entry.address] contains [
	sprintf("has the same data as %s, the floor of another pool", [other.address]),
	"Measure each pool from its own usage, or put the instance types in one floor.",
] if {
	some entry in _authors
	entry.floor > 0
	some other in _authors
	other.values.data_fingerprint == entry.values.data_fingerprint
	not _within(entry, other)
	not _within(other, entry)
}

_authors := [entry | some entry in limits.listed; entry.origin == "author"]

_hours(entry, key) := entry.values[key] if {
	is_number(entry.values[key])
} else := 0

_approved_hours(entry) := max([0, _hours(entry, "hours_excluded") - sum([_touched(exclusion) |
	some exclusion in entry.values.exclude
	not _approved(exclusion)
])]) if {
	count(entry.values.exclude) > 0
} else := 0

_touched(exclusion) := ceil((end - (start - (start % calendar.hour))) / calendar.hour) if {
	start := calendar.seconds_or(exclusion.start, 0)
	end := calendar.seconds_or(exclusion.end, calendar.never)
}

_approved(exclusion) if {
	some outage in settings.get(["evidence", "exclusions"], [])
	calendar.seconds(outage.start) <= calendar.seconds(exclusion.start)
	calendar.seconds(outage.end) >= calendar.seconds(exclusion.end)
}

# Where one pool holds the other, their floor is still spent only once.
_within(inner, outer) if {
	inner.region == outer.region
	_zones_within(inner.zones, outer.zones)
	every type in inner.instance_types {
		type in outer.instance_types
	}
}

_zones_within(_, []) := true

_zones_within(inner, outer) if {
	inner != []
	every zone in inner {
		zone in outer
	}
}
