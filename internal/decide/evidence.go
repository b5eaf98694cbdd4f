package decide

import (
	"fmt"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// What the gate asks of a floor, unless its settings say otherwise.
const (
	leastWindowDays = 90
	MostAgeDays     = 7
)

// Weaknesses are why the gate would deny a history under its default settings. Each is a sentence with its remedy.
func Weaknesses(history usage.History, now time.Time) []string {
	var weaknesses []string
	add := func(format string, args ...any) { weaknesses = append(weaknesses, fmt.Sprintf(format, args...)) }
	hours := len(history.Hours)
	end := history.Start.Add(time.Duration(hours) * time.Hour)
	if hours < leastWindowDays*24 {
		add("The history is short: %s (%s days), where %d days are needed. Measure a longer window.",
			words.Count(hours, "hour"), words.Number(float64(hours)/24), leastWindowDays)
	}
	if now.Sub(end) > days(MostAgeDays) {
		add("The history is old: it ends on %s, %d days ago, where at most %d are allowed. Measure usage up to today.",
			end.UTC().Format(time.DateOnly), now.Sub(end)/days(1), MostAgeDays)
	}
	// The hour that is under way may be in the window.
	if end.Sub(now) > time.Hour {
		add("The history ends in the future, at %s. Check the time zone, or end the window at the present.",
			end.UTC().Format(time.RFC3339))
	}
	ignored := hours - len(history.Means())
	if ignored > 0 {
		add("The history ignores %s. Count them, or have the reviewers approve them under evidence in the settings.",
			words.Count(ignored, "hour"))
	}
	return weaknesses
}
