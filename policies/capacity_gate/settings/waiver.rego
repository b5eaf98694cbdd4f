# METADATA
# title: Waivers in the settings
package capacity_gate.waiver

import data.capacity_gate.calendar
import data.capacity_gate.names
import data.capacity_gate.plan
import data.capacity_gate.plan_files
import data.capacity_gate.settings

listed := [object.union(entry, found_by) |
	some i, entry in settings.entries("waivers")
	found_by := {"index": i, "place": names.indexed("capacity.waivers", i), "pattern": names.pattern(entry.address)}
]

active := [entry |
	some entry in listed
	plan.now < calendar.through(entry.expires)
]

# An unsized waiver declares the shape that the plan does not show.
declarations := [entry |
	some entry in active
	entry.rule == "unsized"
]

matches(entry, address) if regex.match(entry.pattern, plan_files.local(address))

covers(entry, commitment) if {
	matches(entry, commitment.address)
	_ends_in_time(entry, commitment.end)
}

_ends_in_time(entry, _) if not entry.held_until

_ends_in_time(entry, end) if end <= calendar.through(entry.held_until)

# The rest is wording: a waiver as a line for the settings. `bounds` are the keys between the address and the expiry.
suggest(rule, address, bounds) := written(rule, address, bounds, suggested_expiry, "Say why")

written(rule, address, bounds, expires, reason) := line if {
	pairs := [sprintf("%s: %s, ", [key, json.marshal(value)]) | some key, value in bounds]
	line := sprintf(
		`{rule: %s, address: %s, %sexpires: "%s", reason: "%s"}`,
		[rule, json.marshal(address), concat("", pairs), expires, reason],
	)
}

# The first of the month after next. It stays the same for a month, since some hosts tie an approval to the exact text.
suggested_expiry := time.format([time.add_date(month_start, 0, 2, 0), "UTC", "2006-01-02"]) if {
	month_start := time.parse_ns("2006-01", substring(calendar.date(plan.now), 0, 7))
}
