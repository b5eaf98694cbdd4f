package usage

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// DefaultWindowDays is the length of a window that sets none.
const DefaultWindowDays = 90

// maxLowestHours keeps the list of hours at the floor readable, and state small.
const maxLowestHours = 48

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
	Start, End time.Time
	Reason     string
}

// Floor is the least demand in a window, with what a reviewer needs to judge it.
type Floor struct {
	Value, Mean, Peak float64
	// WithoutLowest is the floor of the other hours. It is nil when every hour is at the floor.
	WithoutLowest *float64
	// LowestHours are the first of the HoursAtFloor.
	LowestHours []time.Time
	// Hours were counted. Skipped and excluded hours were not.
	Hours, HoursMissing, HoursSkipped, HoursExcluded, HoursAtFloor int

	Start, End time.Time
	// Demand has every hour of the window. Those that were not counted are not Present.
	Demand  []Hour
	Caveats []string
}

// Validate finds the mistakes that need no data to see.
func (w Window) Validate() error {
	if w.Days < 1 || w.Days > MaxDays {
		return fmt.Errorf("the window must be 1 to %d days long, not %d", MaxDays, w.Days)
	}
	for _, exclusion := range w.Exclude {
		if !exclusion.End.After(exclusion.Start) {
			return fmt.Errorf("the exclusion that starts at %s must end after that", exclusion.Start.Format(time.RFC3339))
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
	start, end = w.Bounds(latest)
	if latest = latest.UTC().Truncate(time.Hour); end.After(latest) {
		end = latest
	}
	if !end.After(start) {
		err = fmt.Errorf("the window starts at %s, and the source is complete only up to %s: move the window's end, or leave it out", stamp(start), stamp(latest))
	}
	return start, end, err
}

func (w Window) excludes(hour time.Time) bool {
	return slices.ContainsFunc(w.Exclude, func(e Exclusion) bool { return e.Start.Before(hour.Add(time.Hour)) && e.End.After(hour) })
}

// Measure finds the floor of a series in a window, which is clipped to where the source begins.
func Measure(series Series, window Window) (Floor, error) {
	if err := window.Validate(); err != nil {
		return Floor{}, err
	}
	var f Floor
	f.Start, f.End = window.Bounds(series.End())
	if !f.End.After(series.Start) || !f.Start.Before(series.End()) {
		return Floor{}, fmt.Errorf("the window (%s to %s) is outside the data (%s to %s): move the window's end, or leave it out",
			stamp(f.Start), stamp(f.End), stamp(series.Start), stamp(series.End()))
	}
	if f.Start.Before(series.Start) {
		f.Start = series.Start
	}
	for at := f.Start; at.Before(f.End); at = at.Add(time.Hour) {
		var hour Hour
		if at.Before(series.End()) {
			hour = series.Hours[at.Sub(series.Start)/time.Hour]
		}
		switch {
		case window.excludes(at):
			f.HoursExcluded++
			hour = Hour{}
		case !hour.Present && window.SkipMissing:
			f.HoursMissing++
			f.HoursSkipped++
		case !hour.Present:
			f.HoursMissing++
			hour.Present = true
		}
		f.Demand = append(f.Demand, hour)
	}
	if f.Hours = len(f.Demand) - f.HoursSkipped - f.HoursExcluded; f.Hours == 0 {
		return Floor{}, errors.New("every hour of the window is skipped or excluded: count missing hours as zero, or exclude less")
	}
	f.summarize()
	f.Caveats = append(slices.Clone(series.Caveats), f.caveats(series.Resolution, window)...)
	return f, nil
}

func (f *Floor) summarize() {
	f.Value = math.Inf(1)
	for _, hour := range f.Demand {
		if hour.Present {
			f.Value, f.Peak, f.Mean = min(f.Value, hour.Min), max(f.Peak, hour.Mean), f.Mean+hour.Mean
		}
	}
	f.Mean = decimal.Round(f.Mean / float64(f.Hours))
	for i, hour := range f.Demand {
		switch {
		case !hour.Present:
		case hour.Min == f.Value:
			if f.HoursAtFloor++; f.HoursAtFloor <= maxLowestHours {
				f.LowestHours = append(f.LowestHours, f.Start.Add(time.Duration(i)*time.Hour))
			}
		case f.WithoutLowest == nil || hour.Min < *f.WithoutLowest:
			f.WithoutLowest = &hour.Min
		}
	}
}

func (f *Floor) caveats(resolution Resolution, window Window) []string {
	var caveats []string
	add := func(format string, hours int) {
		caveats = append(caveats, fmt.Sprintf(format, words.Count(hours, "hour")))
	}
	if len(f.Demand) < window.Days*24 {
		add("The data begins inside the window, which is cut to %s.", len(f.Demand))
	}
	if f.HoursSkipped > 0 {
		add("Hours with no data are left out (%s). If the fleet was idle in them, the true floor is 0.", f.HoursSkipped)
	} else if f.HoursMissing > 0 {
		add("Hours with no data count as 0 (%s).", f.HoursMissing)
	}
	if f.HoursExcluded > 0 {
		add("Exclusions leave out %s.", f.HoursExcluded)
	}
	if resolution == HourlyMeans {
		caveats = append(caveats, "The data has one value an hour, so a dip inside an hour does not show.")
	}
	if f.Value == 0 && f.WithoutLowest != nil {
		caveats = append(caveats, fmt.Sprintf("The floor is 0 because of %s, the first at %s. Without them it is %v.",
			words.Count(f.HoursAtFloor, "hour"), stamp(f.LowestHours[0]), *f.WithoutLowest))
	}
	return caveats
}

func stamp(at time.Time) string { return at.UTC().Format(time.RFC3339) }
