# METADATA
# title: Waivers in the settings
package capacity_gate.waiver

import data.capacity_gate.calendar
import data.capacity_gate.plan
import data.capacity_gate.settings

listed := [object.union(entry, {"index": i, "place": sprintf("capacity.waivers[%d]", [i]), "pattern": pattern(entry.address)}) | some i, entry in settings.entries("waivers")]

active := [entry | some entry in listed; plan.now < calendar.through(entry.expires)]

declarations := [entry | some entry in active; entry.rule == "unsized"]

# A * matches anything, and an address with no index matches each of its instances.
pattern(address) := sprintf(`(?s)^%s(\[[^\]]*\])?$`, [replace(escaped, "*", ".*")]) if {
	escaped := regex.replace(address, `[\\.+?()|\[\]{}^$]`, `\$0`)
}

matches(entry, address) if regex.match(entry.pattern, address)

covers(entry, commitment) if {
	matches(entry, commitment.address)
	_ends_in_time(entry, commitment.end)
}

_ends_in_time(entry, _) if not entry.held_until

_ends_in_time(entry, end) if end <= calendar.through(entry.held_until)

# A line for the waivers list. fields are those between the address and the expiry.
suggest(rule, address, fields) := written(rule, address, fields, suggested_expiry, "Say why")

written(rule, address, fields, expires, reason) := sprintf(`{rule: %s, address: %s, %sexpires: "%s", reason: "%s"}`, [
	rule, json.marshal(address),
	concat("", [sprintf("%s: %s, ", [key, json.marshal(value)]) | some key, value in fields]),
	expires, reason,
])

# It stays the same for a month, since some hosts tie an approval to the exact text.
suggested_expiry := concat("", [time.format([time.add_date(month, 0, 2, 0), "UTC", "2006-01"]), "-01"]) if {
	month := time.parse_ns("2006-01", substring(calendar.date(plan.now), 0, 7))
}
