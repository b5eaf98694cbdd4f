# METADATA
# title: Times, as Unix seconds
package capacity_gate.calendar

hour := 3600

day := 86400

# Later than any real end, and still within what OPA's time functions take.
never := 9000000000

# Day-first and month-first numbers are left out, since either could be meant.
_layouts := [
	"2006-01-02T15:04Z07:00", "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04:05", "2006-01-02 15:04:05",
	"2006-01-02T15:04", "2006-01-02 15:04", "2006-1-2", "2006/1/2", "2006.1.2",
	"2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2, 2006", "January 2, 2006", "Jan 2 2006", "January 2 2006",
]

seconds(text) := floor(time.parse_rfc3339_ns(text) / 1000000000) if {
	is_string(text)
} else := [floor(time.parse_ns(layout, text) / 1000000000) | some layout in _layouts][0]

seconds_or(text, fallback) := parsed if {
	not text in {null, ""}
	parsed := seconds(text)
} else := fallback

# A date with no time of day lasts to its end.
through(text) := seconds(text) + day if {
	seconds(text) % day == 0
} else := seconds(text)

last_day(text) := date(through(text) - 1)

date(at) := time.format([at * 1000000000, "UTC", "2006-01-02"])
