package settings

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// evidence is what the file asks of a floor.
type evidence struct {
	MinWindowDays   *float64 `yaml:"min_window_days"`
	MaxIgnoredHours float64  `yaml:"max_ignored_hours"`
	Sources         []string `yaml:"sources"`
	Exclusions      []period `yaml:"exclusions"`
}

type period struct {
	Start  string `yaml:"start"`
	End    string `yaml:"end"`
	Reason string `yaml:"reason"`
}

func (e evidence) checkSource(kind string) error {
	if e.Sources == nil || slices.Contains(e.Sources, kind) {
		return nil
	}
	return fmt.Errorf("its evidence.sources allows only %q: measure from one of those, or add %s to them",
		e.Sources, kind)
}

// approved gives the periods that the reviewers have approved, as exclusions.
func (e evidence) approved() []usage.Exclusion {
	var exclusions []usage.Exclusion
	for _, p := range e.Exclusions {
		exclusion := usage.Exclusion{Start: timeIn(p.Start), End: timeIn(p.End)}
		exclusion.Reason = cmp.Or(p.Reason, "approved in the settings")
		if !exclusion.Start.IsZero() && exclusion.End.After(exclusion.Start) {
			exclusions = append(exclusions, exclusion)
		}
	}
	return exclusions
}

// window is how many hours a floor was measured over. Those that the reviewers let it leave out are not ignored.
type window struct{ hours, ignored int }

func (e evidence) windowOf(m measure.Measurement) window {
	ignored := m.HoursIgnored
	hasUnapproved := slices.ContainsFunc(m.Exclusions, func(excluded usage.Exclusion) bool {
		return !slices.ContainsFunc(e.Exclusions, func(approved period) bool { return approved.holds(excluded) })
	})
	if !hasUnapproved {
		ignored -= m.HoursExcluded
	}
	return window{hours: m.Hours + m.HoursIgnored - ignored, ignored: ignored}
}

// holds is false if either time is in a form that it does not know, which errs towards a denial.
func (p period) holds(excluded usage.Exclusion) bool {
	start, end := timeIn(p.Start), timeIn(p.End)
	return !start.IsZero() && !start.After(excluded.Start) && !end.Before(excluded.End)
}

func timeIn(text string) time.Time {
	instant, _ := time.Parse(time.RFC3339, text)
	day, _ := time.Parse(time.DateOnly, text)
	return cmp.Or(instant, day)
}

// weakness says why the gate would not trust a floor from this window. It is empty if it would.
func (e evidence) weakness(w window) string {
	const denied = "The gate denies additions on it, since"
	leastDays := *cmp.Or(e.MinWindowDays, new(float64(usage.DefaultWindowDays)))
	switch {
	case float64(w.hours+w.ignored) < 24*leastDays:
		return fmt.Sprintf("%s it has %s of %s days.",
			denied, words.Number(float64(w.hours+w.ignored)/24), words.Number(leastDays))
	case float64(w.ignored) > e.MaxIgnoredHours:
		return fmt.Sprintf("%s it ignores %s.", denied, words.Count(w.ignored, "hour"))
	}
	return ""
}
