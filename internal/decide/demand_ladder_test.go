package decide_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
)

func ladderSaving(demand decide.Demand, starts []int, bought []float64, term int, ratio float64) float64 {
	saving := 0.0
	for hour, mean := range demand {
		held := 0.0
		for i, start := range starts {
			if start <= hour && hour < start+term {
				held += bought[i]
			}
		}
		saving += min(held, mean) - held*ratio
	}
	return saving
}

func TestTheBestLadderMatchesABruteForce(t *testing.T) {
	const mostSteps = 5
	rapid.Check(t, func(t *rapid.T) {
		step := rapid.SampledFrom([]float64{0.25, 1, 8}).Draw(t, "step")
		every, term := rapid.IntRange(1, 4).Draw(t, "every"), rapid.IntRange(1, 12).Draw(t, "term")
		ratio := float64(rapid.IntRange(1, 22).Draw(t, "twentieths")) / 20
		var demand decide.Demand
		for _, thirds := range rapid.SliceOfN(rapid.IntRange(0, 3*mostSteps), 1, 5*every).Draw(t, "thirds") {
			demand = append(demand, float64(thirds)/3*step)
		}
		var starts []int
		for start := 0; start < len(demand); start += every {
			starts = append(starts, start)
		}

		want := 0.0
		var try func(bought []float64)
		try = func(bought []float64) {
			if len(bought) == len(starts) {
				want = max(want, ladderSaving(demand, starts, bought, term, ratio))
				return
			}
			for steps := range mostSteps + 1 {
				try(append(bought, float64(steps)*step))
			}
		}
		try(nil)

		bought := demand.BestLadder(starts, term, ratio, step)
		got := ladderSaving(demand, starts, bought, term, ratio)
		if math.Abs(got-want) > 1e-6 || slices.Min(bought) < 0 {
			t.Fatalf("%v saves %v, and the best saves %v", bought, got, want)
		}
	})
}

func TestOneTrancheIsAShareOfTheWholeBill(t *testing.T) {
	// One tranche of a twelfth of 120 saves 25% of a twelfth of the bill. The best tranche is all 120.
	history := daily(slices.Repeat([]float64{120}, 450)...)
	got, err := decide.Backtest(decide.BacktestSpec{
		History: history, OnDemandRate: 4, CommittedRate: 3, TermDays: []int{360},
	})
	if err != nil {
		t.Fatal(err)
	}
	if tranche := got.Results[4]; tranche.SavingShare != 0.020833 || tranche.HindsightShare != 0.083333 {
		t.Errorf("got %+v", tranche)
	}
	needsWaiver := "With a waiver, the best was the floor rule for 360 days, bought at once. It saved 25.0%"
	if got.Recommended != nil || !strings.Contains(got.Advice, needsWaiver) {
		t.Errorf("recommended %+v: %s", got.Recommended, got.Advice)
	}
}

func TestNoOutcomeBeatsHindsightAndTheChoicePassesTheGate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		got, err := decide.Backtest(decide.BacktestSpec{
			History:      daily(rapid.SliceOfN(rapid.Float64Range(0, 50), 20, 30).Draw(t, "levels")...),
			OnDemandRate: 1, CommittedRate: 0.7, LookbackDays: 3,
			EveryDays: rapid.IntRange(1, 7).Draw(t, "every"), TermDays: []int{2, 9},
		})
		if err != nil {
			t.Fatal(err)
		}
		bestAllowed := 0.0
		for _, outcome := range got.Results {
			if outcome.HindsightShare > 1 || outcome.SavingShare > 0.3 {
				t.Fatalf("got %+v", outcome)
			}
			if outcome.Rule == decide.FloorRule {
				bestAllowed = max(bestAllowed, outcome.SavingShare)
			}
		}
		chosen := 0.0
		if got.Recommended != nil {
			chosen = got.Recommended.SavingShare
		}
		if chosen != bestAllowed {
			t.Fatalf("recommended %+v, and the floor rule saved %v", got.Recommended, bestAllowed)
		}
	})
}
