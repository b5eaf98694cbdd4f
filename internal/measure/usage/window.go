package usage

import (
	"fmt"
	"slices"
	"time"
)

// DefaultWindowDays is the length of a window that sets none.
const DefaultWindowDays = 90

// Window chooses the hours that a floor is measured over.
type Window struct {
	Days int
	// End is excluded. When zero, the window ends with the source.
	End time.Time
	// SkipMissing leaves out hours with no data, which otherwise count as 0.
	SkipMissing bool
	Exclude     []Exclusion
}

// Exclusion leaves out every hour that [Start, End) touches.
type Exclusion struct {
	Start  time.Time `json:"start"`
	End    time.Time `json:"end"`
	Reason string    `json:"reason"`
}

// Validate finds the mistakes that need no data to see.
func (w Window) Validate() error {
	if w.Days < 1 || w.Days > MaxDays {
		return fmt.Errorf("the window must be 1 to %d days long, not %d", MaxDays, w.Days)
	}
	for _, exclusion := range w.Exclude {
		if !exclusion.End.After(exclusion.Start) {
			return fmt.Errorf("the exclusion that starts at %s must end after that",
				exclusion.Start.Format(time.RFC3339))
		}
	}
	return nil
}

// Bounds gives the window's hours, given where the source ends.
func (w Window) Bounds(sourceEnd time.Time) (start, end time.Time) {
	end = w.End
	if end.IsZero() {
		end = sourceEnd
	}
	end = end.UTC().Truncate(time.Hour)
	return end.AddDate(0, 0, -w.Days), end
}

// Span gives the hours to ask a source for, given the latest time that it can be trusted up to.
func (w Window) Span(latest time.Time) (start, end time.Time, err error) {
	latest = latest.UTC().Truncate(time.Hour)
	start, end = w.Bounds(latest)
	if end.After(latest) {
		end = latest
	}
	if !end.After(start) {
		return start, end, fmt.Errorf(
			"the window starts at %s, and the source is complete only up to %s: move the window's end, or leave it out",
			stamp(start), stamp(latest))
	}
	return start, end, nil
}

func (w Window) excludes(hour time.Time) bool {
	return slices.ContainsFunc(w.Exclude, func(e Exclusion) bool { return e.touches(hour, hour.Add(time.Hour)) })
}

func (e Exclusion) touches(start, end time.Time) bool {
	return e.Start.Before(end) && e.End.After(start)
}
