package advice_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

const p5 = "p5.48xlarge"

var today = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

func inDays(days int) time.Time { return today.AddDate(0, 0, days) }

// need has 90 days of history up to today, which repeat a pattern of GPUs.
func need(instanceType string, start, days int, pattern ...float64) advice.Request {
	history := usage.History{Unit: "gpu", UnitsPerInstance: map[string]float64{instanceType: 8}, Start: inDays(-90)}
	for hour := range 90 * 24 {
		gpus := pattern[hour%len(pattern)]
		history.Hours = append(history.Hours, usage.Hour{Min: gpus, Mean: gpus, Present: true})
	}
	return advice.Request{
		Pool:    advice.Pool{InstanceType: instanceType, Region: "us-east-1", Zone: "us-east-1a"},
		History: &history,
		Start:   inDays(start),
		Days:    days,
	}
}

func priced(t rapid.TB, request advice.Request, rates advice.Rates) advice.Request {
	err := rates.AddTo(&request, func(argument string) string { return argument })
	if err != nil {
		t.Fatal(err)
	}
	return request
}

func advise(t *testing.T, request advice.Request) advice.Result {
	t.Helper()
	result, err := advice.Advise(request, today)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func optionOf(result advice.Result, product advice.Product) advice.Option {
	return result.Options[slices.IndexFunc(result.Options, func(o advice.Option) bool { return o.Product == product })]
}

func TestRecommendations(t *testing.T) {
	type edit = func(*advice.Request)
	quote := func(rate float64, days int, swap bool) advice.Rates {
		quotes := []advice.UnitQuote{{Name: "acme", Rate: rate, Days: days, SwapRight: swap}}
		return advice.Rates{OnDemand: 4, Quotes: quotes}
	}
	holding := func(count float64, end int) edit {
		return func(r *advice.Request) {
			r.Held = []advice.Holding{{InstanceType: p5, Count: count, End: new(inDays(end))}}
		}
	}
	aYear := func(r *advice.Request) { r.Days = 365 }
	falling := func(r *advice.Request) {
		for hour := range 60 * 24 {
			r.History.Hours[hour].Mean = 900
		}
	}
	plentiful := func(r *advice.Request) {
		r.Pool.InstanceType = "m5.24xlarge"
		r.History.Unit = "vcpu"
		r.History.UnitsPerInstance = map[string]float64{"m5.24xlarge": 96}
	}
	for name, test := range map[string]struct {
		rates   advice.Rates
		edit    edit
		product advice.Product
		says    string
	}{
		"a year's discount does not pay for half a year": {
			advice.Rates{OnDemand: 3.99, Committed: 3.19}, nil, advice.Reservation, "only if the need lasts 292 days"},
		"a plan that pays needs a reviewer": {
			advice.Rates{OnDemand: 4, Committed: 3}, aYear, advice.Reservation, "would cost $3,153,600 less"},
		"a cheaper block": {
			advice.Rates{OnDemand: 4, Block: 3}, nil, advice.Block,
			"Today, 2027-01-01, order a Capacity Block for 45 p5.48xlarge (360 GPUs) in us-east-1a, for the 180 days " +
				"from 2027-01-31: it comes to $4,734,720 with the burst, $1,503,360 less than on demand, " +
				"and $4,717,440 cannot be cancelled."},
		"a block that is hardly cheaper is not worth binding": {
			advice.Rates{OnDemand: 4, Block: 3.9}, nil, advice.Reservation, "but would bind"},
		"a block that is not on sale yet": {
			advice.Rates{OnDemand: 4, Block: 3}, func(r *advice.Request) { r.Start = inDays(100) }, advice.Block,
			"On 2027-02-14, order"},
		"a short quote":           {quote(3, 180, false), nil, advice.OutsideQuote, "the quote from acme"},
		"a year's quote":          {quote(2, 365, false), aYear, advice.Reservation, "over the 6 months"},
		"one that earns its year": {quote(2, 365, true), aYear, advice.OutsideQuote, "if demand ends"},
		"no price":                {advice.Rates{}, nil, advice.Reservation, "its cost is not known"},
		"held over the floor":     {advice.Rates{OnDemand: 4}, holding(50, 400), advice.OnDemand, "36 over the floor"},
		"held in part": {
			advice.Rates{OnDemand: 4}, holding(40, 90), advice.Reservation, "ends on 2027-04-01"},
		"a renewal": {advice.Rates{OnDemand: 4}, holding(45, 30), advice.Reservation, "it overlaps"},
		"falling demand": {
			advice.Rates{OnDemand: 4, Block: 2}, falling, advice.OnDemand, "demand is falling"},
		"a type that is plentiful": {advice.Rates{OnDemand: 0.05}, plentiful, advice.OnDemand, "seldom scarce"},
		"a count that is asked for": {
			advice.Rates{OnDemand: 4}, func(r *advice.Request) { r.Count = 100 }, advice.Reservation,
			"436 GPUs over the floor"},
		"contention": {
			advice.Rates{OnDemand: 4}, func(r *advice.Request) { r.Reason = "contention" },
			advice.OnDemand, "scheduler"},
		"a family that can be requested ahead": {
			advice.Rates{OnDemand: 4}, func(r *advice.Request) { *r = need("g6e.48xlarge", 30, 180, 364) },
			advice.Reservation, "the same as on demand"},
		"one with nothing running to fill a reservation's early days": {
			advice.Rates{OnDemand: 32}, func(r *advice.Request) {
				r.Pool.InstanceType, r.History, r.Count = "g6e.48xlarge", nil, 45
			}, advice.FutureReservation, "the same as on demand"},
		"a block that is dearer than on demand": {
			advice.Rates{OnDemand: 6.88, Block: 7}, nil, advice.Reservation, "the same as on demand"},
		"the same for a renewal, where a reservation overlaps what is held": {
			advice.Rates{OnDemand: 6.88, Block: 7}, holding(45, 30), advice.Reservation, "saves too little"},
		"a quote that ends before the need": {
			quote(3, 180, false), func(r *advice.Request) { r.Days = 359 }, advice.OutsideQuote,
			"leaves 179 of the 359 days not held. The total prices 179 days on demand."},
		"a need that outlasts a block": {
			advice.Rates{OnDemand: 4, Block: 3}, func(r *advice.Request) { r.Days = 730 }, advice.Block,
			"for 182 days from 2027-01-31: $4,717,440 cannot be cancelled."},
		"blocks that are not offered yet": {
			advice.Rates{OnDemand: 4}, func(r *advice.Request) { r.Start = inDays(56) }, advice.Reservation,
			"ask again from 2027-01-01 at 11:30 UTC"},
		"more than blocks hold": {
			advice.Rates{OnDemand: 4, Block: 3}, func(r *advice.Request) { *r = need(p5, 30, 182, 4000) },
			advice.Reservation, "With instance_count 256, blocks would save $8,945,664"},
		"a zone's ID": {
			advice.Rates{OnDemand: 4, Block: 3}, func(r *advice.Request) { r.Pool.Zone, r.Days = "use1-az1", 182 },
			advice.Reservation, "With the zone's name, blocks would save $1,572,480"},
		"a type that may have no blocks": {
			advice.Rates{OnDemand: 4, Block: 3}, func(r *advice.Request) { *r = need("p3.16xlarge", 30, 182, 364) },
			advice.Block, "AWS may sell no Capacity Block for p3.16xlarge"},
		"an instance's rate on a history of GPUs": {
			advice.Rates{OnDemand: 31.92}, nil, advice.Reservation, "too high for 1 GPU, and may be an instance's"},
		"a discount of 94%": {
			advice.Rates{OnDemand: 4, Committed: 0.24}, nil, advice.Reservation, "discount of 94.0%"},
	} {
		t.Run(name, func(t *testing.T) {
			request := need(p5, 30, 180, 364)
			if test.product == advice.Block {
				request = need(p5, 30, 180, 360, 362)
			}
			if test.edit != nil {
				test.edit(&request)
			}
			result := advise(t, priced(t, request, test.rates))
			said := strings.Join(slices.Concat([]string{result.Advice}, result.Reasons, result.Caveats), "\n")
			if result.Recommended != test.product || !strings.Contains(said, test.says) {
				t.Errorf("got %s, want %s with %q:\n%s", result.Recommended, test.product, test.says, said)
			}
			_, err := json.Marshal(result)
			if err != nil {
				t.Error(err)
			}
		})
	}
}

func TestNoPriceIsNeverFree(t *testing.T) {
	for _, option := range advise(t, need(p5, 30, 180, 364)).Options {
		bindsUnpriced := option.TermDays > 0 && option.NonCancellable != nil
		saysWhy := option.Feasible == (option.Unpriced != "")
		if option.TotalCost != nil || option.Saving != nil || bindsUnpriced || !saysWhy {
			t.Errorf("got %+v", option)
		}
	}
}

func TestOffers(t *testing.T) {
	offer := func(zone string, day int, fee float64) advice.Offer {
		start := inDays(day).Add(11*time.Hour + 30*time.Minute)
		return advice.Offer{Zone: zone, Start: start, End: start.AddDate(0, 0, 21), Fee: fee}
	}
	request := priced(t, need(p5, 30, 20, 800), advice.Rates{OnDemand: 4})
	searches, err := advice.BlockSearches(request, today)
	want := []advice.BlockSearch{
		{Count: 64, Days: 21, EarliestStart: inDays(30)}, {Count: 36, Days: 21, EarliestStart: inDays(30)},
	}
	if err != nil || !slices.Equal(searches, want) {
		t.Fatalf("got %+v, %v", searches, err)
	}

	// The cheapest is in another zone, and on the first day only the larger part is on sale in this one.
	request.Prices.Offers = [][]advice.Offer{
		{offer("us-east-1b", 30, 1), offer("us-east-1a", 30, 2), offer("us-east-1a", 32, 640_000)},
		{offer("us-east-1b", 30, 1), offer("us-east-1a", 32, 360_000)},
	}
	block := optionOf(advise(t, request), advice.Block)
	const twoDaysOnDemand = 2 * 24 * 800 * 4
	if *block.NonCancellable != 1e6 || math.Abs(*block.TotalCost-1e6-twoDaysOnDemand) > 0.02 {
		t.Errorf("got %v in all and %v bound", *block.TotalCost, *block.NonCancellable)
	}

	request.Reason = "deadline"
	block = optionOf(advise(t, request), advice.Block)
	if block.Feasible || !strings.Contains(block.WhyNot[0], "no offer for all 100 instances in us-east-1a") {
		t.Errorf("a late block met a deadline: %+v", block)
	}
}

func TestHoldingsCountOnceAndOnlyInThePool(t *testing.T) {
	request := need(p5, 30, 180, 400)
	request.History.UnitsPerInstance["p5.4xlarge"] = 1
	request.Pool.Zones = []string{"us-east-1a"}
	request.Held = []advice.Holding{
		{ID: "cr-1", InstanceType: p5, Count: 2},
		{ID: "cr-1", InstanceType: p5, Count: 2},
		{InstanceType: "p5.4xlarge", Count: 8, Zone: "us-east-1a"},
		{InstanceType: p5, Count: 7, Zone: "us-east-1b"},
		{InstanceType: "g5.48xlarge", Count: 7},
		{InstanceType: p5, Count: 7, End: new(inDays(-1))},
	}
	result := advise(t, request)
	if result.Demand.Held != 24 || result.InstanceCount != 47 {
		t.Errorf("got %v held and %d to order", result.Demand.Held, result.InstanceCount)
	}
}

func TestRefusals(t *testing.T) {
	for want, edit := range map[string]func(*advice.Request){
		"is in the past":     func(r *advice.Request) { r.Start = inDays(-1) },
		"give from 1 to":     func(r *advice.Request) { r.Days = 0 },
		"cannot be ordered":  func(r *advice.Request) { r.Count = 1_000_000 },
		"not a region":       func(r *advice.Request) { r.Pool.Region = "us-east1" },
		"not a zone of":      func(r *advice.Request) { r.Pool.Zone = "us-west-2a" },
		"was not measured":   func(r *advice.Request) { r.Pool.InstanceType = "p4d.24xlarge" },
		"or a count":         func(r *advice.Request) { r.History = nil },
		"price of one hour":  func(r *advice.Request) { r.Prices.OnDemand.InstanceHour = math.NaN() },
		"12 or 36 months":    func(r *advice.Request) { r.Prices.SavingsPlans = []advice.Term{{Years: 2}} },
		"is short: 2159":     func(r *advice.Request) { r.History.Hours = r.History.Hours[1:] },
		"8 days ago":         func(r *advice.Request) { r.History.Start = inDays(-98) },
		"ends in the future": func(r *advice.Request) { r.History.Start = inDays(-89) },
		"ignores 1 hour":     func(r *advice.Request) { r.History.Hours[9].Present = false },
	} {
		request := need(p5, 30, 180, 364)
		edit(&request)
		_, err := advice.Advise(request, today)
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
