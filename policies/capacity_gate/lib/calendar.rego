# METADATA
# title: Times, as Unix seconds
package capacity_gate.calendar

hour := 3600

day := 86400

# The hours that AWS counts in a month.
month_hours := 730

# Later than any real end, and still within what OPA's time functions take.
never := 9000000000

_nanoseconds := 1000000000

# Day-first and month-first numbers are left out, since either could be meant.
_layouts := [
	"2006-01-02T15:04Z07:00", "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04:05", "2006-01-02 15:04:05",
	"2006-01-02T15:04", "2006-01-02 15:04", "2006-1-2", "2006/1/2", "2006.1.2",
	"2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2, 2006", "January 2, 2006", "Jan 2 2006", "January 2 2006",
]

# Reads RFC 3339, or else the first layout that fits.
seconds(written) := floor(time.parse_rfc3339_ns(written) / _nanoseconds) if {
	is_string(written)
} else := floor(readings[0] / _nanoseconds) if {
	readings := [time.parse_ns(layout, written) | some layout in _layouts]
}

seconds_or(written, fallback) := seconds(written) if {
	not written in {null, ""}
} else := fallback

# The end of a deadline. A date with no time of day lasts to its end.
through(written) := seconds(written) + day if {
	seconds(written) % day == 0
} else := seconds(written)

last_day(written) := date(through(written) - 1)

date(at) := time.format([at * _nanoseconds, "UTC", "2006-01-02"])

timestamp(at) := time.format(at * _nanoseconds)

minute(at) := time.format([at * _nanoseconds, "UTC", "2006-01-02 15:04 UTC"])
