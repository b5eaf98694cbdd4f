package decide_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
)

// growingRamp has 184 days of history up to January, which end at 1,000 GPUs: 125 instances.
func growingRamp(monthly float64) decide.RampSpec {
	var levels []float64
	for day := -183; day <= 0; day++ {
		levels = append(levels, 1000*math.Pow(1+monthly, float64(day)/30))
	}
	history := daily(levels...)
	history.Start = january.AddDate(0, -6, 0)
	return decide.RampSpec{InstanceType: "p5.48xlarge", Start: january, History: &history}
}

func ramp(t *testing.T, spec decide.RampSpec) decide.RampResult {
	t.Helper()
	r, err := decide.Ramp(spec, january)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestGrowthThatTheHistoryDoesNotSupportIsFlagged(t *testing.T) {
	for _, test := range []struct {
		past, planned float64
		flagged       bool
	}{{0.035, 0.5, true}, {0.035, 0.05, false}, {0, 0.1, true}, {-0.1, 0.05, true},
		{-0.048, 0, true}, {-0.048, -0.04, false}, {-0.01, 0, false}, {0.2, 0.15, false}} {
		spec := growingRamp(test.past)
		spec.DataGrowth = test.planned
		r := ramp(t, spec)
		if slices.Contains(r.Flags, "growth_above_history") != test.flagged {
			t.Errorf("%+v: flags %v, with a history of %v", test, r.Flags, *r.HistoryGrowth)
		}
	}
}

func TestARampCannotStartInAMonthThatIsOver(t *testing.T) {
	_, err := decide.Ramp(growingRamp(0), january.AddDate(0, 1, 0))
	if err == nil || !strings.Contains(err.Error(), "start in 2027-02 or later") {
		t.Errorf("got %v", err)
	}
	_, err = decide.Ramp(growingRamp(0), january.AddDate(0, 0, 30))
	if err != nil {
		t.Error(err)
	}
}

func TestWhatToReleaseAndWhen(t *testing.T) {
	march := january.AddDate(0, 2, 14)
	for _, test := range []struct {
		growth       float64
		held         []decide.Held
		want, advice string
	}{
		{0, []decide.Held{{Count: 300}}, "[{2027-01 175 0}]", "Release 175 x p5.48xlarge of held[0] in 2027-01"},
		// December needs 125 x 1.44.
		{0.04, []decide.Held{{Count: 300}}, "[{2027-01 120 0}]", "55 stay idle"},
		{0, []decide.Held{{Count: 300, CommittedUntil: march}}, "[{2027-03 175 0}]", "on 2027-03-15, when its"},
		{0, []decide.Held{{Count: 300, CommittedUntil: march, Expires: march}}, "[]", "175 stay idle"},
		{0, []decide.Held{{Count: 125}, {Count: 125, Expires: march}}, "[{2027-01 125 1}]", "of held[1]"},
		{0, []decide.Held{{Count: 125}}, "[]", "release nothing"},
	} {
		spec := growingRamp(0)
		spec.DataGrowth, spec.Held = test.growth, test.held
		r := ramp(t, spec)
		if fmt.Sprint(r.Releases) != test.want || !strings.Contains(r.Advice, test.advice) {
			t.Errorf("%+v: %v: %s", test, r.Releases, r.Advice)
		}
	}
}

func TestNoReleaseHasToBeBoughtBack(t *testing.T) {
	spec := growingRamp(0)
	rapid.Check(t, func(t *rapid.T) {
		spec.DataGrowth, spec.Held = rapid.Float64Range(0, 0.1).Draw(t, "growth"), nil
		for range rapid.IntRange(1, 4).Draw(t, "holdings") {
			spec.Held = append(spec.Held, decide.Held{
				Count:   rapid.Int64Range(0, 200).Draw(t, "count"),
				Expires: january.AddDate(0, 0, rapid.IntRange(1, 500).Draw(t, "days")),
			})
		}
		before, _ := decide.Ramp(spec, january)
		for _, release := range before.Releases {
			if release.Month == "2027-01" {
				spec.Held[release.HeldIndex].Count -= release.Count
			}
		}
		after, err := decide.Ramp(spec, january)
		if err != nil || after.Request != before.Request {
			t.Fatalf("after %v:\n%s\nand before:\n%s\n%v", before.Releases, after.Request, before.Request, err)
		}
	})
}

func TestAnEarlierForecastIsComparedWithWhatHappened(t *testing.T) {
	for december, flags := range map[int64]string{300: "[earlier_forecast_high]", 155: "[]",
		90: "[earlier_forecast_low]"} {
		spec := growingRamp(0)
		spec.Headroom = 0.2
		spec.EarlierForecast = []decide.PlannedMonth{
			{Month: "2026-12", Needed: december}, {Month: "2026-06", Needed: 1},
			{Month: "2026-11", Needed: 140}, {Month: "2027-01", Needed: 1},
		}
		r := ramp(t, spec)
		want := fmt.Sprintf("[{2026-11 140 150 -10} {2026-12 %d 150 %d}]", december, december-150)
		if fmt.Sprint(r.Review) != want || fmt.Sprint(r.Flags) != flags {
			t.Errorf("got %v, %v", r.Review, r.Flags)
		}
	}
	spec := growingRamp(0)
	spec.EarlierForecast = []decide.PlannedMonth{{Month: time.December.String()}}
	if _, err := decide.Ramp(spec, january); err == nil || !strings.Contains(err.Error(), "like 2026-03") {
		t.Errorf("got %v", err)
	}
}

func TestAskingForMoreOnFallingDemandIsFlagged(t *testing.T) {
	dropped := growingRamp(0)
	for i := len(dropped.History.Hours) - 36; i < len(dropped.History.Hours); i++ {
		dropped.History.Hours[i].Mean = 100
	}
	holdingEnough := growingRamp(-0.048)
	holdingEnough.Held = []decide.Held{{Count: 200}}
	for name, test := range map[string]struct {
		spec    decide.RampSpec
		flagged bool
	}{
		"a slow fall":    {growingRamp(-0.048), true},
		"a sudden drop":  {dropped, true},
		"flat":           {growingRamp(0), false},
		"nothing to add": {holdingEnough, false},
	} {
		r := ramp(t, test.spec)
		if slices.Contains(r.Flags, "demand_falling") != test.flagged ||
			strings.Contains(r.Advice, "Demand is falling") != test.flagged {
			t.Errorf("%s: %v: %s", name, r.Flags, r.Advice)
		}
	}
}

func TestADeclineCanBePlanned(t *testing.T) {
	spec := growingRamp(0)
	spec.DataGrowth, spec.SlipMonths, spec.Held = -0.2, 1, []decide.Held{{Count: 125}}
	r := ramp(t, spec)
	second, last := r.Schedule[1], r.Schedule[11]
	if second.Needed != 100 || second.ReleaseOnSlip != 0 || last.Needed != 0 || r.TotalRelease != 125 {
		t.Errorf("releases %d in %+v", r.TotalRelease, r.Schedule)
	}
	spec.DataGrowth = -5
	_, err := decide.Ramp(spec, january)
	if err == nil || !strings.Contains(err.Error(), "as -0.05") {
		t.Errorf("got %v", err)
	}
}
