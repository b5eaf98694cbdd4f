package advice

import (
	"math"
	"time"
)

const (
	day         = 24 * time.Hour
	daysPerYear = 365
)

// span is the time from one instant up to another.
type span struct{ from, to time.Time }

func lasting(from time.Time, days int) span { return span{from: from, to: from.AddDate(0, 0, days)} }

// hours is 0 for a span that ends before it starts.
func (s span) hours() float64 { return max(0, s.to.Sub(s.from).Hours()) }

func wholeDays(s span) int { return int(math.Round(s.hours() / day.Hours())) }

func (s span) within(other span) span {
	return span{from: later(s.from, other.from), to: earlier(s.to, other.to)}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

func date(at time.Time) string { return at.UTC().Format(time.DateOnly) }
