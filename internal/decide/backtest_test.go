package decide_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/file"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestTheSnowflakeTrace(t *testing.T) {
	path := testenv.Shared(t, "traces", "snowflake-vm-demand-hourly.csv.gz")
	var trials []decide.BacktestSpec
	for _, region := range []string{"1", "2", "3"} {
		for _, kind := range "ABCDEFGHIJKL" {
			spec := file.Spec{Path: path, Where: map[string][]string{"REGION_NUM": {region}, "INSTANCE_TYPE": {string(kind)}}}
			if series, err := spec.Read(t.Context(), awsconfig.Access{}, usage.Pool{}, usage.Window{}); err == nil {
				trials = append(trials, decide.BacktestSpec{History: usage.History{Hours: series.Hours}, OnDemandRate: 1, CommittedRate: 0.75})
			}
		}
	}
	over := func(rule decide.Rule, days int) decide.Outcome {
		var decisions []decide.Decision
		for _, trial := range trials {
			decisions = append(decisions, trial.Decisions(rule, days, false)...)
		}
		outcome := decide.Summarize(decisions, 1)
		t.Logf("%s for %d days: %+v", rule, days, outcome)
		return outcome
	}
	if got := over("floor", 180); len(trials) != 35 || math.Abs(got.SavingShare-0.060) > 5e-4 || math.Abs(got.HindsightShare-0.40) > 5e-3 || got.Losses != 45 || got.Commitments != 272 {
		t.Errorf("%d series gave %+v", len(trials), got)
	}
	if got := over("floor", 360); math.Abs(got.SavingShare+0.011) > 5e-4 {
		t.Errorf("got %+v", got)
	}
	if got := over("forecast", 180); got.HindsightShare < 0.68 || got.LossShare > 0.11 {
		t.Errorf("got %+v", got)
	}
}

func daily(levels ...float64) usage.History {
	var means []float64
	for _, level := range levels {
		means = append(means, slices.Repeat([]float64{level}, 24)...)
	}
	return *historyOf(means...)
}

func TestTheFutureNeverChangesAPastDecision(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		days := rapid.SliceOfN(rapid.Float64Range(0, 50), 30, 30)
		levels, cut := days.Draw(t, "levels"), rapid.IntRange(0, 30).Draw(t, "cut")
		rule, tranches := rapid.SampledFrom(decide.Rules).Draw(t, "rule"), rapid.Bool().Draw(t, "tranches")
		decide := func(levels []float64) []decide.Decision {
			return decide.BacktestSpec{History: daily(levels...), OnDemandRate: 1, CommittedRate: 0.7, LookbackDays: 8, EveryDays: 2}.Decisions(rule, 6, tranches)
		}
		other := decide(slices.Concat(levels[:cut], days.Draw(t, "future")[cut:]))
		for i, decision := range decide(levels) {
			if decision.Hour <= cut*24 && decision.Quantity != other[i].Quantity {
				t.Fatalf("the decision at hour %d changed", decision.Hour)
			}
		}
	})
}

func TestTranchesLoseLessWhenDemandEnds(t *testing.T) {
	trial := decide.BacktestSpec{History: daily(10, 10, 10, 0, 0), OnDemandRate: 2, CommittedRate: 1, LookbackDays: 1, EveryDays: 1, TermDays: []int{2, 9}}
	got, err := decide.Backtest(trial)
	if err != nil || len(got.Results) != 8 || !strings.Contains(got.Caveats[1], "needs 10 days") {
		t.Fatalf("got %+v, %v", got, err)
	}
	if whole, tranches := got.Results[0], got.Results[4]; whole.WorstLoss != 480 || tranches.WorstLoss != 240 || whole.Losses != 1 || whole.Commitments != 3 {
		t.Errorf("got %+v and %+v", whole, tranches)
	}
}

func TestNothingIsForecastWhileDemandFalls(t *testing.T) {
	for last, want := range map[float64]float64{90: 90, 80: 0} {
		history := daily(slices.Concat(slices.Repeat([]float64{100}, 83), slices.Repeat([]float64{last}, 7))...)
		if got := breakEven(t, decide.Quote{OnDemandRate: 1, CommittedRate: 0.75, History: &history}); *got.ForecastQuantity != want || *got.DemandFalling != (want == 0) {
			t.Errorf("%v: forecast %v, falling %v", last, *got.ForecastQuantity, *got.DemandFalling)
		}
	}
}
