package usage_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

func hourAt(n int) time.Time { return time.Unix(epoch, 0).UTC().Add(time.Duration(n) * time.Hour) }

func TestWindows(t *testing.T) {
	series := usage.Series{Start: hourAt(0), Hours: make([]usage.Hour, 48)}
	for i := range series.Hours {
		series.Hours[i] = usage.Hour{Min: 8, Mean: 10, Present: true}
	}
	series.Hours[3].Min, series.Hours[30] = 2, usage.Hour{}
	type result struct {
		floor                             float64
		hours, missing, skipped, excluded int
	}
	outage := []usage.Exclusion{{Start: hourAt(30).Add(time.Minute), End: hourAt(31).Add(time.Minute)}}
	for name, test := range map[string]struct {
		window usage.Window
		want   result
	}{
		"clipped, with a gap as 0":      {usage.Window{Days: 90}, result{0, 48, 1, 0, 0}},
		"gap skipped":                   {usage.Window{Days: 90, SkipMissing: true}, result{2, 47, 1, 1, 0}},
		"exclusion takes touched hours": {usage.Window{Days: 1, Exclude: outage}, result{8, 22, 0, 0, 2}},
		"an earlier end":                {usage.Window{Days: 1, End: hourAt(28)}, result{8, 24, 0, 0, 0}},
		"an end after the data":         {usage.Window{Days: 1, End: hourAt(58)}, result{0, 24, 10, 0, 0}},
	} {
		f, err := usage.FindFloor(series, test.window)
		if got := (result{f.Value, f.Hours, f.HoursMissing, f.HoursSkipped, f.HoursExcluded}); err != nil || got != test.want {
			t.Errorf("%s: got %+v, %v; want %+v", name, got, err, test.want)
		}
	}

	f, _ := usage.FindFloor(series, usage.Window{Days: 2})
	if want := "The floor is 0 because of 1 hour, the first at 2026-01-02T06:00:00Z. Without them it is 2."; !strings.Contains(strings.Join(f.Caveats, " "), want) {
		t.Errorf("caveats %q lack %q", f.Caveats, want)
	}
	if _, err := usage.FindFloor(series, usage.Window{Days: 1, End: hourAt(500)}); err == nil || !strings.Contains(err.Error(), "outside the data") {
		t.Errorf("a window outside the data gave %v", err)
	}
}

func TestHistorySurvivesEncoding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := usage.History{Unit: "gpu", UnitsPerInstance: map[string]float64{"p5.48xlarge": 8}, Start: hourAt(0), Hours: []usage.Hour{{Present: true}}}
		for _, mean := range rapid.SliceOf(rapid.Float64Range(-100, 1e6)).Draw(t, "means") {
			hour := usage.Hour{}
			if mean >= 0 {
				hour = usage.Hour{Min: decimal.Round(mean / 3), Mean: decimal.Round(mean), Present: true}
			}
			want.Hours = append(want.Hours, hour)
		}
		text, _ := want.Encode()
		if got, err := usage.DecodeHistory(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, %v", got, err)
		}
		if _, err := usage.DecodeHistory(text[:len(text)-3]); err == nil {
			t.Fatal("a history that was cut short was read")
		}
	})
}
