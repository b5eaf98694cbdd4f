package decide_test

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

func historyOf(means ...float64) *usage.History {
	history := &usage.History{Unit: "gpu", UnitsPerInstance: map[string]float64{"p5.48xlarge": 8}}
	for _, mean := range means {
		history.Hours = append(history.Hours, usage.Hour{Min: mean, Mean: mean, Present: true})
	}
	return history
}

func breakEven(t *testing.T, quote decide.Quote) decide.BreakEvenResult {
	t.Helper()
	result, err := decide.BreakEven(quote)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestRatesAlone(t *testing.T) {
	for _, test := range []struct {
		onDemand, committed, breakEven float64
		swap                           bool
		months                         int64
	}{{3.99, 3.19, 0.80, true, 6}, {1, 0.65, 0.65, true, 6}, {1.1, 0.66, 0.6, true, 12}, {1, 0.5, 0.5, false, 6}} {
		got := breakEven(t, decide.Quote{OnDemandRate: test.onDemand, CommittedRate: test.committed, SwapRight: test.swap})
		if math.Abs(got.BreakEvenUtilization-test.breakEven) > 0.001 || got.MaxTermMonths != test.months || got.Worthwhile != nil {
			t.Errorf("%+v: got %+v", test, got)
		}
	}
}

func TestDemandAboveWhatIsHeld(t *testing.T) {
	// Above the 10 held, demand is 10, 20, 30 and 40.
	got := breakEven(t, decide.Quote{OnDemandRate: 2, CommittedRate: 1.2, History: historyOf(20, 30, 40, 50), AlreadyCommitted: 10, Quantity: new(25.0)})
	for name, pair := range map[string][2]float64{
		"utilization": {*got.Utilization, 0.8}, "marginal": {*got.MarginalUtilization, 0.5}, "cost share": {*got.CostShare, 0.8},
		"idle cost": {*got.IdleCost, 24}, "recommended": {*got.RecommendedQuantity, 10}, "instances": {float64(got.RecommendedInstances["p5.48xlarge"]), 1},
		"optimal": {*got.OptimalQuantity, 20}, "optimal share": {*got.OptimalCostShare, 0.78}, "monthly saving": {*got.MonthlySaving, 7300},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%s: got %v, want %v", name, pair[0], pair[1])
		}
	}
	if !*got.Worthwhile || !*got.AboveFloor {
		t.Errorf("worthwhile %v, above floor %v", *got.Worthwhile, *got.AboveFloor)
	}
}

func TestNoDiscountIsInsurance(t *testing.T) {
	got := breakEven(t, decide.Quote{OnDemandRate: 2, CommittedRate: 2, History: historyOf(8, 16)})
	if *got.RecommendedQuantity != 0 || got.Utilization != nil || *got.Worthwhile || !strings.Contains(got.Caveats[0], "insurance") {
		t.Errorf("got %+v", got)
	}
}

func TestBadQuotesAreRefused(t *testing.T) {
	for want, quote := range map[string]decide.Quote{
		"above 0":  {CommittedRate: 1},
		"as 0.7":   {OnDemandRate: 2, CommittedRate: 1, Utilization: new(70.0)},
		"not both": {OnDemandRate: 2, CommittedRate: 1, Utilization: new(0.7), History: historyOf(1)},
		"negative": {OnDemandRate: 2, CommittedRate: 1, AlreadyCommitted: -1},
	} {
		if _, err := decide.BreakEven(quote); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestBestMatchesTryingEveryLevel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var demand decide.Demand
		for _, quarters := range rapid.SliceOfN(rapid.IntRange(0, 80), 1, 40).Draw(t, "demand") {
			demand = append(demand, float64(quarters)/4)
		}
		ratio := float64(rapid.IntRange(1, 22).Draw(t, "twentieths")) / 20
		want := 0.0
		for level := 1.0; level <= 21; level++ {
			if demand.Saving(level, ratio) > demand.Saving(want, ratio)+1e-7 {
				want = level
			}
		}
		if got := demand.Best(ratio); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
