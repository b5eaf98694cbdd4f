package advice_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
)

const windowHours = 90 * 24

// shaped is a need for 182 days, with the GPUs in use so many hours ago.
func shaped(t *testing.T, gpus func(hoursAgo int) float64) advice.Request {
	var pattern []float64
	for hour := range windowHours {
		pattern = append(pattern, gpus(windowHours-1-hour))
	}
	return priced(t, need(p5, 30, 182, pattern...), advice.Rates{OnDemand: 6.88, Block: 4.5})
}

func said(result advice.Result) string {
	return strings.Join(slices.Concat([]string{result.Advice}, result.Reasons, result.Caveats), "\n")
}

func TestAfterADropTheFiguresAreThoseOfTheRecentDemand(t *testing.T) {
	want := optionOf(advise(t, shaped(t, func(int) float64 { return 320 })), advice.Block)
	for _, hours := range []int{1, 4, 6, 24, 5 * 24, 10 * 24, 60 * 24} {
		request := shaped(t, func(ago int) float64 {
			if ago < hours {
				return 320
			}
			return 640
		})
		request.Count = 40
		result := advise(t, request)
		got := optionOf(result, advice.Block)
		isSame := *got.LossIfHalves == *want.LossIfHalves && *got.TotalCost == *want.TotalCost
		if !isSame || *got.LossIfHalves == 0 || !strings.Contains(said(result), "Demand has dropped") {
			t.Errorf("after %d hours it loses %v, want %v:\n%s",
				hours, *got.LossIfHalves, *want.LossIfHalves, said(result))
		}
	}
}

func TestRhythmsNoiseAndGrowthAreNoFall(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, gpus := range map[string]func(int) float64{
		"a weekend": func(ago int) float64 { return 320 + 320*float64(min(1, ago%168/48)) },
		"a night":   func(ago int) float64 { return 320 + 320*float64(min(1, ago%24/8)) },
		"noise":     func(int) float64 { return 320 + 80*random.Float64() },
		"growth":    func(ago int) float64 { return 640 - float64(ago)/10 },
		"an outage": func(ago int) float64 { return 320 + 320*min(1, math.Abs(float64(ago-100))) },
	} {
		result := advise(t, shaped(t, gpus))
		if result.Wait || strings.Contains(said(result), "dropped") || strings.Contains(said(result), "fallen") {
			t.Errorf("%s:\n%s", name, said(result))
		}
	}
}

func TestAFallingFloor(t *testing.T) {
	// The days' peaks rise as far as the nights' lows fall, so the mean is level.
	nights := func(perWeek float64) advice.Request {
		return shaped(t, func(ago int) float64 {
			fallToCome := perWeek * float64(ago) / 168
			if ago%24 < 12 {
				return 320 + fallToCome
			}
			return 1200 - fallToCome
		})
	}
	asked := nights(5)
	asked.Count = 40
	// The term ends 212 days, or 30.3 weeks, after the history.
	for want, test := range map[string]struct {
		request advice.Request
		wait    bool
	}{
		"the floor is 0 GPUs on 2027-08-01":   {nights(19), true},
		"ask with instance_count 21":          {nights(5), true},
		"the floor is 168 GPUs on 2027-08-01": {asked, false},
		"the floor is 259 GPUs on 2027-08-01": {nights(2), false},
	} {
		result := advise(t, test.request)
		if result.Wait != test.wait || !strings.Contains(said(result), want) {
			t.Errorf("want %q, and wait %v:\n%s", want, test.wait, said(result))
		}
	}
}

func TestTheDaysThatATermNeedsAreThoseAtWhichItsRowStopsLosing(t *testing.T) {
	// What is held until the start leaves the reservation's early days idle.
	for days, heldUntil := range map[int]int{266: 1, 280: 30} {
		request := priced(t, need(p5, 30, 182, 320), advice.Rates{OnDemand: 6.88, SavingsPlan: 5})
		request.Held = []advice.Holding{{InstanceType: p5, Count: 40, End: new(inDays(heldUntil))}}
		sentences := said(advise(t, request))
		saving := func(days int) float64 {
			request.Days = days
			return *optionOf(advise(t, request), advice.SavingsPlan).Saving
		}
		if !strings.Contains(sentences, fmt.Sprintf("lasts %d days", days)) || saving(days) < 0 || saving(days-1) >= 0 {
			t.Errorf("at %d days it saves %v:\n%s", days, saving(days), sentences)
		}
	}
}

func TestABlockDoesNotStandInTheWayOfItsRenewal(t *testing.T) {
	end := inDays(30).Add(11*time.Hour + 30*time.Minute)
	request := priced(t, need(p5, 30, 182, 1600), advice.Rates{OnDemand: 4, Block: 3})
	request.Held = []advice.Holding{{InstanceType: p5, Count: 200, End: &end, Kind: advice.HeldAsBlock}}
	result := advise(t, request)
	block := result.Chosen()
	if block.Product != advice.Block || block.InstanceCount != 200 || block.Gate.Verdict != advice.Allow {
		t.Fatal(said(result))
	}
	if !block.Orders[0].Start.Equal(end) || strings.Contains(said(result), "Ask again") {
		t.Errorf("it starts at %v:\n%s", block.Orders[0].Start, said(result))
	}
}

func TestHeldBlocksCountAgainstTheLimitOnAllBlocks(t *testing.T) {
	for want, test := range map[string]struct {
		held    advice.Holding
		product advice.Product
	}{
		"yours already hold 130. With instance_count 126": {
			advice.Holding{InstanceType: "p4d.24xlarge", Count: 130, Kind: advice.HeldAsBlock}, advice.Reservation},
		"If the 130 that are held are in blocks": {advice.Holding{InstanceType: p5, Count: 130}, advice.Block},
		"order 4 Capacity Blocks": {
			advice.Holding{InstanceType: p5, Count: 130, Kind: "immediate"}, advice.Block},
	} {
		request := priced(t, need(p5, 30, 182, 330*8), advice.Rates{OnDemand: 4, Block: 3})
		request.Count = 200
		request.Held = []advice.Holding{test.held}
		result := advise(t, request)
		if result.Recommended != test.product || !strings.Contains(said(result), want) {
			t.Errorf("want %s with %q:\n%s", test.product, want, said(result))
		}
	}
}
