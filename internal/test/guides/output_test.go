package guides_test

import (
	"regexp"
	"strings"
	"testing"
	"time"
)

// writtenOn is the day that the dates in the pages are as of.
var writtenOn = time.Date(2026, time.December, 31, 0, 0, 0, 0, time.UTC)

var dateOrMonth = regexp.MustCompile(`\b20\d\d-\d\d(-\d\d)?`)

// moveDates keeps a page's dates as far from today as they were on the day it was written.
func moveDates(text string, now time.Time) string {
	days := int(now.Sub(writtenOn).Hours() / 24)
	months := (now.Year()-writtenOn.Year())*12 + int(now.UTC().Month()-writtenOn.Month())
	return dateOrMonth.ReplaceAllStringFunc(text, func(written string) string {
		layout := time.DateOnly[:len(written)]
		date, err := time.Parse(layout, written)
		switch {
		case err != nil, written < "2026-06":
			return written
		case layout == time.DateOnly:
			return date.AddDate(0, 0, days).Format(layout)
		}
		return date.AddDate(0, months, 0).Format(layout)
	})
}

var (
	// volatile is what differs from run to run: dates, times, IDs, ports, and how long a step took.
	volatile = regexp.MustCompile(`\b20\d\d-\d\d(-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?Z?)?)?|\b\d\d:\d\d(:\d\d)?\b|` +
		`\b\d\d? (Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*( 20\d\d)?\b|\b[a-z]+-[0-9a-f]{17}\b|` +
		`\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|127\.0\.0\.1:\d+|after (\d+m)?\d+s`)
	number = regexp.MustCompile(`-?\$?\d[\d,]*(\.\d+)?( (hour|day|week|instance)s?\b)?`)
	// Terraform draws a line beside its warnings on a terminal.
	spacing = regexp.MustCompile(`[\s│╷╵]+`)
)

// steady is text without what may differ between the page and a run.
func steady(text string, loose bool) string {
	text = volatile.ReplaceAllString(spacing.ReplaceAllString(text, " "), "~")
	if loose {
		text = number.ReplaceAllString(text, "#")
	}
	return strings.TrimSpace(text)
}

// firstMissing is the first part of what a page shows that the output lacks, in its order. It is empty if none.
func firstMissing(shown, output string, loose bool) string {
	rest := steady(output, loose)
	for line := range strings.Lines(shown) {
		for part := range strings.SplitSeq(line, "...") {
			var found bool
			_, rest, found = strings.Cut(rest, steady(part, loose))
			if !found {
				return strings.TrimSpace(part)
			}
		}
	}
	return ""
}

func (r *reader) checkOutput(s snippet) {
	r.t.Helper()
	if missing := firstMissing(s.text, r.output, s.has("loose")); missing != "" {
		r.t.Errorf("%s shows %q, and the output is:\n%s", s.where, missing, r.output)
	}
}

func TestOutputIsCompared(t *testing.T) {
	const output = "│ Held 11 of 16\n│ in cr-0123456789abcdef0 until 2031-05-06T07:00:00Z\nDone, for $1,200.50\n"
	for _, c := range []struct {
		shown, missing string
		loose          bool
	}{
		{shown: "Held 11 of 16 in\ncr-fffffffffffffffff until 2027-01-01T00:00:00Z\n...\nDone, ... $1,200.50"},
		{shown: "Held 12 of 16", missing: "Held 12 of 16"},
		{shown: "Held 12 of 16\nDone, for $9", loose: true},
		{shown: "Lost 12 of 16", loose: true, missing: "Lost 12 of 16"},
		{shown: "Done\nHeld", missing: "Held"},
	} {
		if got := firstMissing(c.shown, output, c.loose); got != c.missing {
			t.Errorf("%q lacks %q, not %q", c.shown, got, c.missing)
		}
	}
}

func TestDatesMoveWithToday(t *testing.T) {
	got := moveDates(`2024-02-01 2026-12-24T00:00:00Z "2027-03"`, writtenOn.AddDate(0, 0, 40))
	if want := `2024-02-01 2027-02-02T00:00:00Z "2027-05"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
