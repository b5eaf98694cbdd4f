package usage

import (
	"math"
	"slices"
	"time"
)

// What passes for an outage. Leaving hours out raises the floor, so each limit is there to suggest less.
const (
	mostOutages        = 5
	longestOutageHours = 96
	// With under two weeks of data, a longer dip may be a weekend that has not yet come round again.
	longestOutageHoursInFewDays = 12
	// A recovery this short is part of the outage around it.
	briefRecoveryHours = 6
	// Two dips are at the same time of day if their starts, and their ends, differ by no more than this.
	sameTimeOfDayHours = 2
	// An outage falls to this share of the floor that is left without it, or lower.
	outageDepth = 0.5
	// All outages together take at most this share of the hours.
	mostOutageShare = 0.1
	// The floor must rise by this share of the mean demand, or the dip is only the lowest of many lows.
	leastGainShare = 0.05
)

// Outages are the few short, deep dips that set a floor.
type Outages struct {
	// Periods are in order, and have no Reason: only the user knows whether they were outages.
	Periods []Exclusion
	// Hours is how many more hours excluding them leaves out, and Floor is what the other hours give.
	Hours int
	Floor float64
}

// dip is a run of hours under some level, by their place in the window.
type dip struct {
	first, last int
	lowest      float64
}

// FindOutages reports whether a floor is set by outages. Hours that are already left out stay out.
//
// It looks for the highest level under which demand fell only in a few short, deep dips. Each dip then has all
// its hours under that level, so the hours that ramp down and up are in it.
func FindOutages(floor Floor) (Outages, bool) {
	regularLow := floor.regularLow()
	for _, level := range slices.Backward(floor.lowestLevels()) {
		gainsEnough := level > floor.Value && level-floor.Value >= leastGainShare*floor.Mean
		if !gainsEnough || level > regularLow {
			continue
		}
		dips := floor.dipsUnder(level)
		if len(dips) > mostOutages || !floor.areOutages(dips, level) || anyRecurs(dips) {
			continue
		}
		outages := floor.without(dips)
		areRare := float64(outages.Hours) <= mostOutageShare*float64(floor.Hours)
		if areRare && outages.Floor == level {
			return outages, true
		}
	}
	return Outages{}, false
}

// lowestLevels are the hourly minimums that could be the floor once outages are left out, in rising order.
func (f *Floor) lowestLevels() []float64 {
	var levels []float64
	for _, hour := range f.Demand {
		if hour.Present {
			levels = append(levels, hour.Min)
		}
	}
	slices.Sort(levels)
	return slices.Compact(levels[:min(len(levels), mostOutages*longestOutageHours+1)])
}

// regularLow is what demand usually falls to on the quietest day of the week, so it has nights and weekends in it.
func (f *Floor) regularLow() float64 {
	lowOfDay := map[time.Time]float64{}
	for i, hour := range f.Demand {
		day := f.hourAt(i).Truncate(24 * time.Hour)
		low, seen := lowOfDay[day]
		if hour.Present && (!seen || hour.Min < low) {
			lowOfDay[day] = hour.Min
		}
	}
	var allDays []float64
	byWeekday := map[time.Weekday][]float64{}
	for day, low := range lowOfDay {
		allDays = append(allDays, low)
		byWeekday[day.Weekday()] = append(byWeekday[day.Weekday()], low)
	}
	regular := median(allDays)
	for _, lows := range byWeekday {
		if len(lows) > 1 {
			regular = min(regular, median(lows))
		}
	}
	return regular
}

// median takes the higher of two middle values, so that one low day in two is no pattern.
func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

func (f *Floor) dipsUnder(level float64) []dip {
	var dips []dip
	for i, hour := range f.Demand {
		if !hour.Present || hour.Min >= level {
			continue
		}
		startsAnother := len(dips) == 0 || i-dips[len(dips)-1].last-1 > briefRecoveryHours
		if startsAnother {
			dips = append(dips, dip{first: i, lowest: hour.Min})
		}
		current := &dips[len(dips)-1]
		current.last = i
		current.lowest = min(current.lowest, hour.Min)
	}
	return dips
}

func (f *Floor) areOutages(dips []dip, level float64) bool {
	longest := longestOutageHours
	if len(f.Demand) < 14*24 {
		longest = longestOutageHoursInFewDays
	}
	isPresent := func(hour Hour) bool { return hour.Present }
	for _, d := range dips {
		isShort := d.last-d.first+1 <= longest
		isDeep := d.lowest <= outageDepth*level
		// A dip at an end of the window may be a fleet that had not started, or demand that is gone for good.
		hasDemandBefore := slices.ContainsFunc(f.Demand[:d.first], isPresent)
		hasDemandAfter := slices.ContainsFunc(f.Demand[d.last+1:], isPresent)
		isOutage := isShort && isDeep && hasDemandBefore && hasDemandAfter
		if !isOutage {
			return false
		}
	}
	return true
}

// anyRecurs finds a pattern that is too recent to show in regularLow, such as the last few nights or weekends.
func anyRecurs(dips []dip) bool {
	for i, earlier := range dips {
		if slices.ContainsFunc(dips[i+1:], earlier.recursAs) {
			return true
		}
	}
	return false
}

// recursAs reports whether a later dip takes about the same hours, a whole number of days on.
func (d dip) recursAs(later dip) bool {
	startShift := float64(later.first - d.first)
	endShift := float64(later.last - d.last)
	wholeDays := 24 * math.Round(startShift/24)
	return math.Abs(startShift-wholeDays) <= sameTimeOfDayHours && math.Abs(endShift-wholeDays) <= sameTimeOfDayHours
}

func (f *Floor) without(dips []dip) Outages {
	outages := Outages{Floor: math.Inf(1)}
	for _, d := range dips {
		outages.Periods = append(outages.Periods, Exclusion{Start: f.hourAt(d.first), End: f.hourAt(d.last + 1)})
	}
	for i, hour := range f.Demand {
		if !hour.Present {
			continue
		}
		inDip := slices.ContainsFunc(dips, func(d dip) bool { return d.first <= i && i <= d.last })
		if inDip {
			outages.Hours++
		} else {
			outages.Floor = min(outages.Floor, hour.Min)
		}
	}
	return outages
}

func (f *Floor) hourAt(index int) time.Time {
	return f.Start.Add(time.Duration(index) * time.Hour).UTC()
}
