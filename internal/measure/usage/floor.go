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

// maxLowestHours keeps the list of hours at the floor readable, and state small.
const maxLowestHours = 48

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

// FindFloor finds the floor of a series in a window, which is clipped to where the source begins.
func FindFloor(series Series, window Window) (Floor, error) {
	err := window.Validate()
	if err != nil {
		return Floor{}, err
	}
	start, end := window.Bounds(series.End())
	overlapsData := end.After(series.Start) && start.Before(series.End())
	if !overlapsData {
		return Floor{}, fmt.Errorf(
			"the window (%s to %s) is outside the data (%s to %s): move the window's end, or leave it out",
			stamp(start), stamp(end), stamp(series.Start), stamp(series.End()))
	}
	if start.Before(series.Start) {
		start = series.Start
	}

	floor := Floor{Start: start, End: end}
	floor.countHours(series, window)
	if floor.Hours == 0 {
		return Floor{}, errors.New(
			"every hour of the window is skipped or excluded: count missing hours as zero, or exclude less")
	}
	floor.summarize()
	floor.findLowestHours()
	floor.Caveats = slices.Concat(series.Caveats, floor.caveats(series.Resolution, window))
	return floor, nil
}

// countHours fills in Demand, and says of each hour whether it counts.
func (f *Floor) countHours(series Series, window Window) {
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
			hour = Hour{Min: 0, Mean: 0, Present: true}
		}
		f.Demand = append(f.Demand, hour)
	}
	f.Hours = len(f.Demand) - f.HoursSkipped - f.HoursExcluded
}

// SkippedOutside counts the hours that would still be skipped with these exclusions, which must include the window's.
func (f *Floor) SkippedOutside(exclusions []Exclusion) int {
	window := Window{Exclude: exclusions}
	skipped := 0
	for i, hour := range f.Demand {
		if !hour.Present && !window.excludes(f.hourAt(i)) {
			skipped++
		}
	}
	return skipped
}

func (f *Floor) summarize() {
	f.Value = math.Inf(1)
	total := 0.0
	for _, hour := range f.Demand {
		if hour.Present {
			f.Value = min(f.Value, hour.Min)
			f.Peak = max(f.Peak, hour.Mean)
			total += hour.Mean
		}
	}
	f.Mean = decimal.Round(total / float64(f.Hours))
}

func (f *Floor) findLowestHours() {
	for i, hour := range f.Demand {
		if !hour.Present {
			continue
		}
		if hour.Min == f.Value {
			f.HoursAtFloor++
			if f.HoursAtFloor <= maxLowestHours {
				f.LowestHours = append(f.LowestHours, f.Start.Add(time.Duration(i)*time.Hour))
			}
		} else if f.WithoutLowest == nil || hour.Min < *f.WithoutLowest {
			f.WithoutLowest = new(hour.Min)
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
	for i, exclusion := range window.Exclude {
		// The gate prints caveats even where the dates are marked sensitive, so this gives only the place in the list.
		if !exclusion.touches(f.Start, f.End) {
			caveats = append(caveats,
				fmt.Sprintf("Exclusion %d is outside the window, and leaves out nothing. Check its dates.", i+1))
		}
	}
	if covered := (History{Hours: f.Demand}).Covered(); covered > 0 {
		caveats = append(caveats, fmt.Sprintf("Savings Plans already cover up to $%.2f an hour of this spend, at "+
			"On-Demand prices, in its last %d days. Only the rest is room for a new plan.", covered, CoveredDays))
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
