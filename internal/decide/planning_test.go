package decide_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
)

var january = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

func TestMixAndLending(t *testing.T) {
	q := decide.MixSpec{History: *historyOf(8, 24), OnDemandRate: 4, CommittedRate: 3, SpotRate: 1, CheckpointingShare: 0.5, TrainingHistory: historyOf(12, 12)}
	q.InterruptionsPerDay = new(0.0)
	m, err := decide.Mix(q)
	// Per hour: 8 reserved at 3, and a mean burst of 8, half at 1 and half at 4.
	if want := (decide.Scenario{Mix: 44 * 730, AllReserved: 72 * 730, AllOnDemand: 64 * 730, Cheapest: "mix"}); err != nil || m.Scenarios["today"] != want ||
		m.Scenarios["spot_dries_up"].Mix != 56*730 || m.Scenarios["prices_fall"].Mix != 38*730 {
		t.Errorf("got %+v, %v", m.Scenarios, err)
	}
	if l := *m.Lending; l.Reserved != 3 || l.ServingMinimum != 1 || l.MostLendable != 2 || l.UtilizationWithout != 0.666667 || l.UtilizationWith != 0.916667 {
		t.Errorf("got %+v", l)
	}
	// A day's job at one interruption a day takes e-1 days.
	q.InterruptionsPerDay, q.RestartMinutes = new(1.0), new(0.0)
	if m, _ = decide.Mix(q); math.Abs(m.InterruptionCostNoCheckpoints-4*730*(math.E-2)) > 1e-3 || math.Abs(m.InterruptionCost-4*730/96.0) > 0.5 {
		t.Errorf("got %v with checkpoints and %v without", m.InterruptionCost, m.InterruptionCostNoCheckpoints)
	}
}

func TestRamp(t *testing.T) {
	r, err := decide.Ramp(decide.RampSpec{
		InstanceType: "p5.48xlarge", Start: january, Months: 3, RequestsPerSecond: 80, GPUSeconds: 0.4, PeakFactor: 2, Headroom: 0.25, TargetUtilization: 0.9,
		ModelGrowth: 0.1, DataGrowth: 0.1, SlipMonths: 1, GPUHours: 9600, DeadlineDays: 10, Regions: []string{"us-east-1"},
		Held: []decide.Held{{Count: 6}, {Count: 3, Expires: january.AddDate(0, 2, 10)}},
	}, january)
	want := "[{2027-01 10 9 1 0 0} {2027-02 12 9 2 2 0} {2027-03 14 6 5 2 0}]"
	if err != nil || fmt.Sprint(r.Schedule) != want || *r.DeadlineInstances != 5 || !slices.Equal(r.Flags, []string{"stacked_buffers"}) || !strings.Contains(r.Request, "2027-03: 5 more") {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestCompoundingNeedsEvidence(t *testing.T) {
	for flags, level := range []func(day float64) float64{func(day float64) float64 { return 100 * math.Pow(1.2, day/30) }, func(day float64) float64 { return 100 + day }} {
		var levels []float64
		for day := range 90 {
			levels = append(levels, level(float64(day)))
		}
		if r, err := decide.Ramp(decide.RampSpec{InstanceType: "p5.48xlarge", Start: january, History: new(daily(levels...)), Growth: "compound", DataGrowth: 0.2}, january); err != nil || len(r.Flags) != flags {
			t.Errorf("got %v, %v", r.Flags, err)
		}
	}
}

func TestOptions(t *testing.T) {
	in := func(days int) time.Time { return january.AddDate(0, 0, days) }
	for _, test := range []struct {
		need decide.Need
		want string
	}{
		{decide.Need{InstanceType: "g6e.48xlarge", Count: 8, Start: in(150), Days: 30}, "aws_future_reservation 01-31 04-05 05-26"},
		{decide.Need{InstanceType: "g6e.48xlarge", Count: 8, Start: in(3), Days: 30}, "aws_reservation 01-01 01-01 01-04"},
		{decide.Need{InstanceType: "p5.48xlarge", Count: 8, Start: in(60), Days: 14}, "aws_capacity_block 01-05 01-05 03-01"},
		{decide.Need{InstanceType: "p5.48xlarge", Count: 8, Start: in(60), Days: 14, Reason: "single_tenant"}, "aws_reservation"},
		{decide.Need{InstanceType: "p5.48xlarge", Count: 8, Start: in(60), Days: 14, Reason: "contention"}, "scheduler_quota"},
		{decide.Need{InstanceType: "a3-highgpu-8g", Count: 8, Start: in(10), Days: 14}, "google_calendar_reservation 01-01 01-01 01-07"},
		{decide.Need{InstanceType: "a3-highgpu-8g", Count: 8, Start: in(3), Days: 14}, "none"},
		{decide.Need{InstanceType: "Standard_ND96isr_H100_v5", Count: 8, Start: in(3), Days: 14}, "azure_capacity_reservation"},
	} {
		o, err := decide.Options(test.need, january)
		if err != nil {
			t.Fatal(err)
		}
		got := o.Recommended
		if p := o.Products[0]; p.Feasible {
			got = fmt.Sprint(got, " ", p.First.Format("01-02 "), p.Recommended.Format("01-02 "), p.Last.Format("01-02"))
		}
		if !strings.HasPrefix(got, test.want) {
			t.Errorf("%+v: got %s, want %s", test.need, got, test.want)
		}
	}
}
