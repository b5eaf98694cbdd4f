package decide_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

func steadySpend(days int, covered float64) usage.History {
	hour := usage.Hour{Min: 100, Mean: 100, Present: true, Covered: covered}
	return usage.History{Unit: "hourly_spend", Hours: slices.Repeat([]usage.Hour{hour}, days*24)}
}

func TestABreakEvenOfSpendIsForASavingsPlan(t *testing.T) {
	for _, test := range []struct{ covered, given, commitment float64 }{
		{0, 0, 72}, {40, 0, 43.2}, {40, 50, 36}, {100, 0, 0},
	} {
		history := steadySpend(90, test.covered)
		r, err := decide.BreakEven(decide.Quote{
			History: &history, OnDemandRate: 1, CommittedRate: 0.72, AlreadyCommitted: test.given,
		})
		if err != nil {
			t.Fatal(err)
		}
		saysCovered := strings.Contains(fmt.Sprint(r.Caveats), "shows to be covered")
		if *r.Commitment != test.commitment || r.LossMonths != 12 || saysCovered != (test.covered > test.given) {
			t.Errorf("%+v: commits %v for %d months: %v", test, *r.Commitment, r.LossMonths, r.Caveats)
		}
	}
}

func TestABacktestOfSpendChoosesATermThatIsSold(t *testing.T) {
	for _, test := range []struct {
		terms  []int
		advice string
	}{
		{nil, "Choose the floor rule for 365 days"},
		{[]int{90, 365}, "Choose the floor rule for 365 days"},
		{[]int{90}, "No choice: AWS sells"},
	} {
		r, err := decide.Backtest(decide.BacktestSpec{
			History: steadySpend(500, 0), OnDemandRate: 1, CommittedRate: 0.72, TermDays: test.terms,
		})
		if err != nil || !strings.HasPrefix(r.Advice, test.advice) {
			t.Errorf("%v: %s %v", test.terms, r.Advice, err)
		}
	}
}
