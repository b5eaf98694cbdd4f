package decide_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
)

func TestMoneyIsForTheInstancesThatAreOrdered(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		means := rapid.SliceOfN(rapid.Float64Range(0, 500), 1, 20).Draw(t, "means")
		for i := range means {
			means[i] = math.Round(means[i])
		}
		held := float64(rapid.IntRange(0, 100).Draw(t, "held"))
		quote := decide.Quote{
			OnDemandRate: 4, CommittedRate: 3, History: historyOf(means...), AlreadyCommitted: held, TermMonths: 6,
		}
		got, err := decide.BreakEven(quote)
		if err != nil {
			t.Fatal(err)
		}
		ordered := 8 * math.Floor(max(0, slices.Min(means)-held)/8)
		lossEachHour := 0.0
		for _, mean := range means {
			lossEachHour += (3*ordered - 4*min(ordered, max(0, mean/2-held))) / float64(len(means))
		}
		for name, pair := range map[string][2]float64{
			"ordered":        {*got.OrderedQuantity, ordered},
			"term cost":      {*got.TermCost, ordered * 3 * 730 * 6},
			"loss if ended":  {*got.LossIfEnds, ordered * 3 * 730 * 6},
			"loss if halved": {*got.LossIfHalves, max(0, lossEachHour) * 730 * 6},
			"over the floor": {*got.HeldOverFloor, max(0, held-slices.Min(means))},
		} {
			if math.Abs(pair[0]-pair[1]) > 0.01 {
				t.Fatalf("%s: got %v, want %v", name, pair[0], pair[1])
			}
		}
		if got.MonthlySaving != nil && math.Abs(*got.MonthlySaving-ordered*730) > 0.01 {
			t.Fatalf("it saves %v a month on %v", *got.MonthlySaving, ordered)
		}
	})
}

func TestBreakEvenCaveats(t *testing.T) {
	for want, quote := range map[string]decide.Quote{
		"may be an instance's":   {OnDemandRate: 31.92, CommittedRate: 25.52},
		"discount of 94.2%":      {OnDemandRate: 55, CommittedRate: 3.19},
		"36 GPUs over the floor": {OnDemandRate: 4, CommittedRate: 3, AlreadyCommitted: 400},
		"not whole instances":    {OnDemandRate: 4, CommittedRate: 3, Quantity: new(364.0)},
		"history is short":       {OnDemandRate: 4, CommittedRate: 3, Now: january},
	} {
		quote.History = historyOf(364)
		got := breakEven(t, quote)
		if !strings.Contains(strings.Join(got.Caveats, " "), want) || got.WeakEvidence == quote.Now.IsZero() {
			t.Errorf("got %q, want %q", got.Caveats, want)
		}
	}
}

func TestOptionsByBookingLimits(t *testing.T) {
	start := january.AddDate(0, 0, 30)
	const p5 = "p5.48xlarge"
	for want, need := range map[string]decide.Need{
		"Order a Capacity Block for 45 p5.48xlarge on 2027-01-01": {
			InstanceType: p5, Count: 45, Start: start, Days: 180},
		"Order a reservation for 45 p5.48xlarge on 2027-01-17": {
			InstanceType: p5, Count: 45, Start: start, Days: 300},

		"Book 182 days":             {InstanceType: p5, Count: 45, Start: start, Days: 180},
		"Split it into 2 blocks":    {InstanceType: p5, Count: 100, Start: start, Days: 14},
		"cannot be ordered":         {InstanceType: p5, Count: 1_000_000, Start: start, Days: 14},
		"is in the past":            {InstanceType: p5, Count: 1, Start: january.AddDate(0, 0, -1), Days: 14},
		"did you mean p5.48xlarge?": {InstanceType: "p5.48xlarg", Count: 1, Start: start, Days: 14},
		"for 1 p9.48xlarge":         {InstanceType: "p9.48xlarge", Count: 1, Start: start, Days: 14},
	} {
		result, err := decide.Options(need, january)
		got := fmt.Sprint(result.Advice, err)
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
