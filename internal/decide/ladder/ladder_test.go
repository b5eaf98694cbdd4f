package ladder_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/ladder"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

const (
	day  = 24 * time.Hour
	week = 7 * 24
)

var start = time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)

func generated(days int, level func(hour int) float64) usage.History {
	history := usage.History{Start: start}
	for hour := range days * 24 {
		mean := level(hour)
		history.Hours = append(history.Hours, usage.Hour{Min: mean, Mean: mean, Present: true})
	}
	return history
}

func flat(days int, level float64) usage.History {
	return generated(days, func(int) float64 { return level })
}

func inH100s(history usage.History) usage.History {
	history.Unit, history.UnitsPerInstance = "gpu", map[string]float64{"p5.48xlarge": 8}
	return history
}

func endOf(history usage.History) time.Time {
	return history.Start.Add(time.Duration(len(history.Hours)) * time.Hour)
}

func quarterOff(history usage.History) ladder.Spec {
	return ladder.Spec{History: history, OnDemandRate: 4, CommittedRate: 3}
}

// plan is made as the data ends.
func plan(t rapid.TB, spec ladder.Spec) ladder.Result {
	t.Helper()
	r, err := ladder.Plan(spec, endOf(spec.History))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// recompute scores purchases as the guide says to, in on-demand unit-hours.
func recompute(spec ladder.Spec, purchases []ladder.Purchase) (saving, bill float64) {
	held := make([]float64, len(spec.History.Hours))
	for _, purchase := range purchases {
		from := int(purchase.At.Sub(spec.History.Start).Hours())
		for hour := from; hour < from+spec.TermDays*24 && hour < len(held); hour++ {
			held[hour] += purchase.Quantity
		}
	}
	cost := 0.0
	for hour := 91 * 24; hour < len(held); hour++ {
		mean := spec.History.Hours[hour].Mean
		bill += mean
		cost += held[hour]*spec.CommittedRate/spec.OnDemandRate + max(0, mean-held[hour])
	}
	return bill - cost, bill
}

func anySpec(t *rapid.T) ladder.Spec {
	spec := ladder.Spec{
		History:       anyHistory(t, rapid.IntRange(92, 200).Draw(t, "days")),
		OnDemandRate:  2,
		CommittedRate: rapid.Float64Range(0.5, 2.1).Draw(t, "rate"),
		TermDays:      rapid.IntRange(7, 120).Draw(t, "term"),
		Limit:         rapid.SampledFrom([]ladder.Limit{ladder.FloorLimit, ladder.ForecastLimit}).Draw(t, "limit"),
	}
	if rapid.Bool().Draw(t, "whole instances") {
		spec.History = inH100s(spec.History)
	}
	return spec
}

func anyHistory(t *rapid.T, days int) usage.History {
	levels := rapid.SliceOfN(rapid.Float64Range(40, 200), 40, 40).Draw(t, "levels")
	return generated(days, func(hour int) float64 { return levels[hour/(5*24)] + float64(hour%24) })
}

func TestTheFutureChangesNoEarlierPurchase(t *testing.T) {
	compared := 0
	rapid.Check(t, func(t *rapid.T) {
		spec := anySpec(t)
		hours := spec.History.Hours
		cut := rapid.IntRange(91*24+1, len(hours)).Draw(t, "cut")
		before := func(hour int, history []usage.Hour) []ladder.Purchase {
			spec.History.Hours = history
			return slices.DeleteFunc(plan(t, spec).Replay.Purchases, func(p ladder.Purchase) bool {
				return p.At.Sub(start).Hours() >= float64(hour)
			})
		}
		want := before(cut, hours)
		compared += len(want)
		// The purchase at the start of an hour cannot know that hour either.
		otherFuture := slices.Concat(hours[:cut-1], anyHistory(t, 200).Hours[cut-1:])
		for name, history := range map[string][]usage.Hour{"changed": otherFuture, "cut": hours[:cut]} {
			if got := before(cut, history); !slices.Equal(got, want) {
				t.Fatalf("with the future %s: %v, and not %v", name, got, want)
			}
		}
	})
	if compared < 50 {
		t.Errorf("only %d purchases were compared", compared)
	}
}

func TestTheScoresFollowFromThePurchases(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec := anySpec(t)
		replay := plan(t, spec).Replay
		saving, bill := recompute(spec, replay.Purchases)
		if math.Abs(replay.SavingShare-saving/bill) > 1e-6 || math.Abs(replay.Saving-2*saving) > 1e-3 {
			t.Fatalf("saved %v, a share of %v, and not %v of %v", replay.Saving, replay.SavingShare, saving, bill)
		}
		if replay.Saving > replay.BestSaving+1e-3 || replay.BestSaving < 0 {
			t.Fatalf("saved %v, and the best ladder %v", replay.Saving, replay.BestSaving)
		}
		for _, purchase := range replay.Purchases {
			at := int(purchase.At.Sub(start).Hours())
			bought := replay.Weeks[at/week-13]
			floor := usage.History{Hours: spec.History.Hours[at-90*24 : at]}.Floor()
			aboveFloor := spec.Limit == ladder.FloorLimit && bought.Held > floor+1e-6
			splitsInstance := spec.History.Unit == "gpu" && math.Mod(purchase.Quantity, 8) != 0
			if at%week != 0 || bought.Held > bought.Limit+1e-6 || aboveFloor || splitsInstance {
				t.Fatalf("bought %+v in %+v, with a floor of %v", purchase, bought, floor)
			}
		}
	})
}

func TestBuyingNowEachWeekIsTheReplay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec := anySpec(t)
		want := plan(t, spec).Replay.Purchases
		hours := spec.History.Hours
		var got []ladder.Purchase
		for known := 13 * week; known < len(hours); known += week {
			spec.History.Hours = hours[:known]
			r := plan(t, spec)
			if *r.BuyNow > 0 {
				got = append(got, ladder.Purchase{At: r.AsOf, Quantity: *r.BuyNow})
				expires := r.AsOf.AddDate(0, 0, spec.TermDays)
				spec.Held = append(spec.Held, ladder.Held{Quantity: *r.BuyNow, Starts: r.AsOf, Expires: expires})
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("bought %v, and the replay %v", got, want)
		}
	})
}

func TestBuyNowCountsWhatIsHeld(t *testing.T) {
	spec := quarterOff(inH100s(flat(120, 100)))
	now := endOf(spec.History)
	in := func(days int) time.Time { return now.AddDate(0, 0, days) }
	for _, test := range []struct {
		held   ladder.Held
		want   float64
		advice string
	}{
		// 100 GPUs are 12 whole instances, and a week buys a quarter of those.
		{ladder.Held{}, 24, "Buy 24 GPUs (3 x p5.48xlarge) for 182 days."},
		{ladder.Held{InstanceCount: 11, Expires: in(1)}, 8, "Buy 8 GPUs"},
		{ladder.Held{InstanceCount: 11, Expires: now}, 24, "Buy 24 GPUs"},
		{ladder.Held{Quantity: 80, Starts: in(181)}, 16, "Buy 16 GPUs"},
		{ladder.Held{Quantity: 80, Starts: in(182)}, 24, "Buy 24 GPUs"},
		{ladder.Held{Quantity: 90}, 0, "leaves no room"},
		{ladder.Held{Quantity: 300}, 0, "will not run off, so cancel 200 GPUs"},
		{ladder.Held{Quantity: 300, Expires: in(9)}, 0, "204 over the target: let it run off"},
		{ladder.Held{Quantity: 24, Starts: in(1)}, 0, "already bought, or queued"},
		{ladder.Held{Quantity: 16, Starts: in(20)}, 8, "Buy 8 GPUs"},
		{ladder.Held{Quantity: 24, Starts: in(-1)}, 0, "already bought"},
		{ladder.Held{Quantity: 24, Starts: in(-7)}, 24, "Buy 24 GPUs"},
	} {
		spec.Held = []ladder.Held{test.held}
		r := plan(t, spec)
		if *r.BuyNow != test.want || r.BuyNowCost != test.want*3*182*24 || !strings.Contains(r.Advice, test.advice) {
			t.Errorf("%+v: %v for %v: %s", test.held, *r.BuyNow, r.BuyNowCost, r.Advice)
		}
	}

	spec.Held = []ladder.Held{{Quantity: 8}, {Quantity: 16, Expires: in(9)}, {Quantity: 8, Expires: in(9)}}
	want := []ladder.Ending{{At: in(9), Quantity: 24, Left: 32}, {At: in(182), Quantity: 24, Left: 8}}
	if got := plan(t, spec).RunOff; !slices.Equal(got, want) {
		t.Errorf("runs off as %v", got)
	}
}

func TestWeakEvidenceGivesNoAdviceForToday(t *testing.T) {
	spec := quarterOff(flat(120, 100))
	end := endOf(spec.History)

	old, _ := ladder.Plan(spec, end.Add(7*day+time.Second))
	if !old.Stale || !old.AsOf.Equal(end) || *old.BuyNow != 25 || !strings.HasPrefix(old.Advice,
		"Not advice for today") {
		t.Errorf("old data: %s", old.Advice)
	}
	if fresh, _ := ladder.Plan(spec, end.Add(7*day)); fresh.Stale {
		t.Errorf("data of a week ago: %s", fresh.Advice)
	}
	future, _ := ladder.Plan(spec, end.Add(-2*time.Hour))
	if future.BuyNow != nil || !strings.Contains(future.Advice, "in the future") || future.Replay == nil {
		t.Errorf("future data: %s", future.Advice)
	}

	spec.History.Hours[80*24] = usage.Hour{}
	trimmed := plan(t, spec)
	if trimmed.BuyNow != nil || !strings.Contains(trimmed.Advice, "1 hour") || len(trimmed.Replay.Purchases) > 0 {
		t.Errorf("an ignored hour: %s", trimmed.Advice)
	}
	spec.MaxIgnoredHours = 1
	if approved := plan(t, spec); *approved.BuyNow != 25 || len(approved.Replay.Purchases) != 4 {
		t.Errorf("an approved hour: %s", approved.Advice)
	}
}

func TestNothingIsBoughtAndTheAdviceSaysWhy(t *testing.T) {
	halving := generated(120, func(hour int) float64 { return float64(100 - hour/(110*24)*50) })
	outage := flat(120, 100)
	outage.Hours[60*24].Min = 0
	for why, spec := range map[string]ladder.Spec{
		"a commitment saves nothing": {History: flat(120, 100), OnDemandRate: 3, CommittedRate: 3},
		"the right way round":        {History: flat(120, 100), OnDemandRate: 3, CommittedRate: 4},
		"Demand is falling":          quarterOff(halving),
		"The floor is 0 units":       quarterOff(outage),
		"Too little":                 quarterOff(inH100s(flat(120, 7.9))),
	} {
		if r := plan(t, spec); *r.BuyNow != 0 || !strings.Contains(r.Advice, why) {
			t.Errorf("%s: %s", why, r.Advice)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for want, edit := range map[string]func(*ladder.Spec){
		"there are 89 days":   func(s *ladder.Spec) { s.History = flat(89, 1) },
		"and is 6":            func(s *ladder.Spec) { s.TermDays = 6 },
		"and is 36500":        func(s *ladder.Spec) { s.TermDays = 36500 },
		"not NaN":             func(s *ladder.Spec) { s.CommittedRate = math.NaN() },
		"not 0":               func(s *ladder.Spec) { s.OnDemandRate = 0 },
		"not \"peak\"":        func(s *ladder.Spec) { s.Limit = "peak" },
		"-1 cannot be held":   func(s *ladder.Spec) { s.Held = []ladder.Held{{Quantity: -1}} },
		"write 45% as 0.45":   func(s *ladder.Spec) { s.HeldDiscount = 45 },
		"of hourly_spend":     func(s *ladder.Spec) { s.HeldDiscount = 0.4 },
		"not both":            func(s *ladder.Spec) { s.Held = []ladder.Held{{Quantity: 1, InstanceCount: 1}} },
		"end after it starts": func(s *ladder.Spec) { s.Held = []ladder.Held{{Starts: start, Expires: start}} },
		"pool has [p5.48xlarge": func(s *ladder.Spec) {
			s.Held = []ladder.Held{{InstanceCount: 1,
				InstanceType: "g5"}}
		},
	} {
		spec := quarterOff(inH100s(flat(90, 100)))
		if r := plan(t, spec); r.Replay != nil || *r.BuyNow != 24 {
			t.Fatalf("90 days gave %+v", r)
		}
		edit(&spec)
		if _, err := ladder.Plan(spec, start); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", want, err)
		}
	}
}

func TestASavingsPlanIsBoughtInCents(t *testing.T) {
	spec := ladder.Spec{History: flat(120, 10.5), OnDemandRate: 1, CommittedRate: 0.7}
	spec.History.Unit = ladder.SpendUnit
	// A plan of $6.30 covers $9.00, which leaves $1.50.
	spec.Held = []ladder.Held{{Quantity: 6.3, Discount: 0.3}}
	r := plan(t, spec)
	want := "Buy a Savings Plan with a commitment of $1.05 an hour ($1.50 at On-Demand prices) for 365 days."
	if r.Advice != want || r.BuyNowCost != 9198 || r.Replay.Purchases[0].Quantity != 2.63 {
		t.Errorf("%s It costs %v, and the replay bought %v", r.Advice, r.BuyNowCost, r.Replay.Purchases)
	}
}

func TestALongWindowInThePlanIsALowerFloorToTheGate(t *testing.T) {
	spec := quarterOff(flat(200, 100))
	spec.History.Hours[0].Min = 10
	for _, spec.HistoryIsInPlan = range []bool{false, true} {
		caveats := strings.Join(plan(t, spec).Caveats, " ")
		if strings.Contains(caveats, "a floor of only 10 units") != spec.HistoryIsInPlan {
			t.Errorf("in the plan %v: %s", spec.HistoryIsInPlan, caveats)
		}
	}
}

func TestNothingIsBoughtUntilDemandReturns(t *testing.T) {
	// The history starts on a Monday, so day 117 is a Saturday.
	for name, test := range map[string]struct {
		days, idleFrom, idleUntil int
		restsAtWeekends, buys     bool
	}{
		"the last 36 hours":           {days: 115, idleFrom: 115*24 - 36, idleUntil: 115 * 24},
		"an outage that is over":      {days: 115, idleFrom: 112 * 24, idleUntil: 113 * 24, buys: true},
		"an ordinary weekend":         {days: 119, restsAtWeekends: true, buys: true},
		"an idle Friday, seen Sunday": {days: 119, idleFrom: 116 * 24, idleUntil: 119 * 24, restsAtWeekends: true},
	} {
		history := generated(test.days, func(hour int) float64 {
			isResting := test.restsAtWeekends && hour%week >= 5*24
			if isResting || hour >= test.idleFrom && hour < test.idleUntil {
				return 0
			}
			return 200
		})
		r := plan(t, ladder.Spec{History: history, OnDemandRate: 2, CommittedRate: 1, Limit: ladder.ForecastLimit})
		if (*r.BuyNow > 0) != test.buys || strings.Contains(r.Advice, "has dropped") == test.buys {
			t.Errorf("%s: %s", name, r.Advice)
		}
	}
}

func TestWhatHeldSavingsPlansCover(t *testing.T) {
	now := endOf(flat(120, 0))
	yearLong := ladder.Held{Quantity: 28, Starts: now.Add(-100 * day), Expires: now.Add(265 * day)}
	oneFamily, threeYears, queued := yearLong, yearLong, yearLong
	oneFamily.IsForOneFamily = true
	threeYears.Expires = now.Add(995 * day)
	queued.Starts = now.Add(day)
	for name, test := range map[string]struct {
		held                    ladder.Held
		stated, covered, counts float64
		says                    string
	}{
		"only in the bill":       {covered: 200, counts: 200, says: "$200.00 an hour more than those given"},
		"like the new one":       {held: yearLong, counts: 40, says: "savings_plan_discount: 0.3}"},
		"less than the bill":     {held: yearLong, covered: 90, counts: 90, says: "$50.00 an hour more"},
		"queued beside the bill": {held: queued, covered: 90, counts: 130, says: "$90.00 an hour more"},
		"for three years":        {held: threeYears, counts: 100, says: "savings_plan_discount: 0.72}"},
		"for one family":         {held: oneFamily, counts: 100, says: "errs towards buying too little"},
		"with a stated discount": {held: threeYears, stated: 0.5, counts: 56, says: "savings_plan_discount: 0.5}"},
		"measured by the bill":   {held: threeYears, covered: 70, counts: 70, says: "taken to get 60"},
		"not all in the bill":    {held: threeYears, covered: 20, counts: 100, says: "the deepest there is"},
	} {
		spec := ladder.Spec{History: flat(120, 200), OnDemandRate: 1, CommittedRate: 0.7, HeldDiscount: test.stated}
		spec.History.Unit, spec.Held = ladder.SpendUnit, []ladder.Held{test.held}
		for i := range spec.History.Hours {
			spec.History.Hours[i].Covered = test.covered
		}
		r := plan(t, spec)
		said := fmt.Sprint(r.Caveats, r.GateNeeds)
		if r.AlreadyHeld != test.counts || r.AlreadyHeld+*r.BuyNow > 200 || !strings.Contains(said, test.says) {
			t.Errorf("%s: holds %v and buys %v: %s", name, r.AlreadyHeld, *r.BuyNow, said)
		}
	}
}

func TestADaysOverlapOfTermsIsNotDrawnAsAWeek(t *testing.T) {
	spec := ladder.Spec{History: flat(600, 100), OnDemandRate: 1, CommittedRate: 0.72, TermDays: 365}
	for _, week := range plan(t, spec).Replay.Weeks {
		if week.BestHeld > 115 {
			t.Errorf("the best ladder holds %v in the week of %v", week.BestHeld, week.At)
		}
	}
}
