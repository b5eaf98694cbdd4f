package usage_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// demand is a series of hourly minimums.
type demand []float64

func constantly(days int, value float64) demand { return slices.Repeat(demand{value}, days*24) }

func (d demand) with(hour int, values ...float64) demand {
	changed := slices.Clone(d)
	copy(changed[hour:], values)
	return changed
}

// every sets some hours of each period to a level.
func (d demand) every(period, from, hours int, level float64) demand {
	for start := from; start < len(d); start += period {
		d = d.with(start, slices.Repeat(demand{level}, hours)...)
	}
	return d
}

func (d demand) floor(exclude ...usage.Exclusion) (usage.Floor, error) {
	series := usage.Series{Start: hourAt(0)}
	for _, value := range d {
		series.Hours = append(series.Hours, usage.Hour{Min: value, Mean: value, Present: true})
	}
	return usage.FindFloor(series, usage.Window{Days: 90, Exclude: exclude})
}

func TestWhatIsAnOutage(t *testing.T) {
	const week = 7 * 24
	flat := constantly(90, 100)
	nights, weekends := flat.every(24, 2, 6, 30), flat.every(week, 48, 48, 30)
	growing := constantly(90, 0)
	for hour := range growing {
		growing[hour] = float64(50 + hour/24)
	}
	for name, test := range map[string]struct {
		demand  demand
		exclude []usage.Exclusion
		// want is the periods in hours, then the floor. It is empty for no suggestion.
		want string
	}{
		"with its ramps":         {demand: flat.with(500, 80, 40, 0, 0, 20, 70), want: "500-506 100"},
		"half the fleet":         {demand: flat.with(500, 50, 50), want: "500-502 100"},
		"a brief recovery":       {demand: flat.with(500, 0, 100, 100, 0), want: "500-504 100"},
		"beside a shallow dip":   {demand: flat.with(500, 90, 0).with(900, 80), want: "501-502 80"},
		"among low nights":       {demand: nights.with(24*20+3, 0, 0), want: "483-485 30"},
		"among low weekends":     {demand: weekends.with(500, 0, 0), want: "500-502 30"},
		"early in a growing one": {demand: growing.with(100, 0, 0), want: "100-102 50"},
		"in a few days of data":  {demand: constantly(5, 100).with(50, 0, 0), want: "50-52 100"},
		"among recent nights":    {demand: flat.every(24, 86*24+2, 5, 30).with(500, 0), want: "500-501 30"},
		"alike only in starting": {demand: flat.with(500, 0).with(740, 0, 0, 0, 0), want: "500-501 740-744 100"},
		"a few": {
			demand: flat.with(100, 0).with(900, 10, 0).with(1510, 30),
			want:   "100-101 900-902 1510-1511 100",
		},
		"beside one already excluded": {
			demand:  flat.with(100, 0).with(900, 0),
			exclude: []usage.Exclusion{{Start: hourAt(100), End: hourAt(101)}},
			want:    "900-901 100",
		},

		"already excluded": {demand: flat.with(100, 0), exclude: []usage.Exclusion{{Start: hourAt(100), End: hourAt(101)}}},
		"no dip":           {demand: flat},
		"always idle":      {demand: constantly(90, 0)},
		"a shallow dip":    {demand: flat.with(500, 70)},
		"every night":      {demand: nights},
		"every weekend":    {demand: weekends},
		"four nights":      {demand: constantly(4, 100).every(24, 2, 1, 0)},
		"one weekend":      {demand: constantly(10, 100).with(48, constantly(1, 0)...)},
		"two weekends":     {demand: constantly(14, 100).every(week, 48, 10, 0)},
		"four Sundays":     {demand: constantly(28, 100).every(week, 50, 2, 0)},
		"the lowest night": {demand: flat.every(24, 2, 6, 2).with(24*20+3, 0)},
		"every ten days":   {demand: flat.every(240, 50, 2, 0)},
		"the last nights":  {demand: flat.every(24, 85*24+2, 5, 8)},
		"recent weekends":  {demand: flat.every(week, 9*week+48, 48, 8)},
		"recent Sundays":   {demand: flat.every(week, 8*week+72, 18, 8)},
		"once a month":     {demand: flat.every(30*24, 14*24, 24, 8)},
		"uneven nights":    {demand: flat.with(2000, 8, 8, 8, 8).with(2023, 8, 8, 8, 8, 8, 8, 8)},
		"an idle week":     {demand: flat.with(500, constantly(7, 0)...)},
		"at the start":     {demand: flat.with(0, 0, 0)},
		"with no recovery": {demand: flat.with(len(flat)-2, 0, 0)},
	} {
		floor, err := test.demand.floor(test.exclude...)
		outages, found := usage.FindOutages(floor)
		got := ""
		for _, period := range outages.Periods {
			got += fmt.Sprintf("%d-%d ", period.Start.Sub(hourAt(0))/time.Hour, period.End.Sub(hourAt(0))/time.Hour)
		}
		if found {
			got += fmt.Sprint(outages.Floor)
		}
		if err != nil || got != test.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, test.want)
		}
	}
}

func TestExcludingOutagesGivesTheFloorThatWasPromised(t *testing.T) {
	suggested := 0
	rapid.Check(t, func(t *rapid.T) {
		d := constantly(30, 100).every(24, 2, 6, float64(rapid.IntRange(40, 100).Draw(t, "nights")))
		hour := rapid.IntRange(0, len(d)-1)
		for range rapid.IntRange(1, 4).Draw(t, "dips") {
			d = d.with(hour.Draw(t, "at"), rapid.SliceOfN(rapid.Float64Range(0, 100), 1, 30).Draw(t, "dip")...)
		}
		start := hourAt(hour.Draw(t, "excluded")).Add(time.Minute)
		already := usage.Exclusion{Start: start, End: start.Add(3 * time.Hour)}
		before, _ := d.floor(already)
		outages, found := usage.FindOutages(before)
		if !found {
			return
		}
		suggested++
		after, err := d.floor(append(outages.Periods, already)...)
		if err != nil || after.Value != outages.Floor || after.HoursExcluded != before.HoursExcluded+outages.Hours {
			t.Fatalf("promised %+v, and got %v without %d hours, %v", outages, after.Value, after.HoursExcluded, err)
		}
	})
	if suggested == 0 {
		t.Error("no case had a suggestion")
	}
}
