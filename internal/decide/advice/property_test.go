package advice_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
)

// story is a random need in whole days, counted from today, so that it can be priced one day at a time.
type story struct {
	instanceType string
	// pattern is the GPUs in use, hour after hour, over and over.
	pattern            []float64
	start, days, asked int
	held               []heldDays
	// The rates are for one GPU and hour.
	onDemand, plan, reserved, block, quote float64
	planYears, quoteDays                   int
}

type heldDays struct{ instances, from, to int }

// paidDay is what an order costs on one day, for each GPU and hour.
type paidDay struct {
	rate    float64
	binding bool
}

func drawStory(t *rapid.T) story {
	whole := func(name string, least, most int) int { return rapid.IntRange(least, most).Draw(t, name) }
	rate := func(name string) float64 { return float64(whole(name, 100, 500)) / 100 }
	s := story{
		instanceType: rapid.SampledFrom([]string{"p5.48xlarge", "g6e.48xlarge"}).Draw(t, "type"),
		start:        whole("start", 0, 150),
		days:         whole("days", 1, 800),
		onDemand:     rate("on demand"), plan: rate("plan"), reserved: rate("reserved"),
		block: rate("block"), quote: rate("quote"),
		planYears: 1 + 2*whole("three years", 0, 1),
		quoteDays: whole("quote days", 1, 400),
	}
	floor := whole("floor", 0, 900)
	for range 6 {
		s.pattern = append(s.pattern, float64(floor)+float64(whole("burst", 0, 1000))/4)
	}
	if rapid.Bool().Draw(t, "asks") {
		s.asked = whole("asked", 1, 300)
	}
	for range whole("holdings", 0, 3) {
		from := whole("from", -50, 200)
		s.held = append(s.held, heldDays{instances: whole("held", 1, 30), from: from, to: from + whole("for", 1, 400)})
	}
	return s
}

func (s story) request(t rapid.TB) advice.Request {
	request := need(s.instanceType, s.start, s.days, s.pattern...)
	request.Count = s.asked
	for _, held := range s.held {
		request.Held = append(request.Held, advice.Holding{
			InstanceType: s.instanceType,
			Count:        float64(held.instances),
			Start:        new(inDays(held.from)),
			End:          new(inDays(held.to)),
		})
	}
	return priced(t, request, advice.Rates{
		OnDemand: s.onDemand, Committed: s.plan, TermMonths: 12 * s.planYears, ReservedInstance: s.reserved,
		Block: s.block, Quotes: []advice.UnitQuote{{Name: "acme", Rate: s.quote, Days: s.quoteDays}},
	})
}

func (s story) end() int { return s.start + s.days }

func (s story) gpusHeldOn(day int) float64 {
	gpus := 0.0
	for _, held := range s.held {
		if held.from <= day && day < held.to {
			gpus += 8 * float64(held.instances)
		}
	}
	return gpus
}

func (s story) instances() int {
	if s.asked > 0 {
		return s.asked
	}
	room := math.Inf(1)
	for day := s.start; day < s.end(); day++ {
		room = min(room, slices.Min(s.pattern)-s.gpusHeldOn(day))
	}
	return int(max(0, room) / 8)
}

// calendar has every day that a product bills, and the day to order it.
func (s story) calendar(product advice.Product) (paid map[int]paidDay, orderDay int) {
	paid = map[int]paidDay{}
	pay := func(from, to int, rate float64, binding bool) {
		for day := from; day < to; day++ {
			paid[day] = paidDay{rate: rate, binding: binding}
		}
	}
	terms := func(from, days int, rate float64) {
		pay(from, from+days*max(1, (s.end()-from)/days), rate, false)
		pay(from, from+days, rate, true)
	}
	orderDay = max(0, s.start-14)
	switch product {
	case advice.Reservation:
		pay(orderDay, s.end(), s.onDemand, false)
	case advice.FutureReservation:
		orderDay = max(0, s.start-56)
		pay(s.start, s.end(), s.onDemand, false)
		pay(s.start, s.start+14, s.onDemand, true)
	case advice.Block:
		orderDay = max(0, s.start-56)
		for day := s.start; day < s.end(); day += 182 {
			length := min(182, s.end()-day)
			if length > 14 {
				length = (length + 6) / 7 * 7
			}
			pay(day, day+length, s.block, day == s.start)
		}
	case advice.SavingsPlan:
		pay(orderDay, s.end(), s.onDemand, false)
		terms(s.start, 365*s.planYears, s.plan)
	case advice.ReservedInstance:
		terms(orderDay, 365, s.reserved)
	case advice.OutsideQuote:
		terms(s.start, s.quoteDays, s.quote)
	case advice.OnDemand:
	}
	return paid, orderDay
}

// burst is the dollars on demand, for a share of the demand, beside an order that is held on the paid days.
func (s story) burst(paid map[int]paidDay, share float64) float64 {
	dollars := 0.0
	for day := s.start; day < s.end(); day++ {
		covered := s.gpusHeldOn(day)
		if _, isPaid := paid[day]; isPaid {
			covered += 8 * float64(s.instances())
		}
		for _, gpus := range s.pattern {
			dollars += max(0, gpus*share-covered) * s.onDemand * 24 / float64(len(s.pattern))
		}
	}
	return dollars
}

func (s story) bill(paid map[int]paidDay, counts func(day int) bool) float64 {
	dollars := 0.0
	gpus := 8 * float64(s.instances())
	for day, p := range paid {
		if counts(day) {
			dollars += gpus * p.rate * 24
		}
	}
	return dollars
}

// earlyUse is the on-demand dollars that the order replaces before the start, up to what it bills then.
func (s story) earlyUse(paid map[int]paidDay) float64 {
	return min(s.earlyGPUHours(paid)*s.onDemand, s.bill(paid, func(day int) bool { return day < s.start }))
}

func (s story) earlyGPUHours(paid map[int]paidDay) float64 {
	hours := 0.0
	for day := range s.start {
		if _, isPaid := paid[day]; !isPaid {
			continue
		}
		for _, gpus := range s.pattern {
			hours += min(8*float64(s.instances()), max(0, gpus-s.gpusHeldOn(day))) * 24 / float64(len(s.pattern))
		}
	}
	return hours
}

// loss cancels, on the first day, every later day that is not bound.
func (s story) loss(paid map[int]paidDay, share float64) float64 {
	kept := map[int]paidDay{}
	for day, p := range paid {
		if p.binding || day < s.start {
			kept[day] = p
		}
	}
	withOrder := s.bill(kept, func(int) bool { return true }) + s.burst(kept, share) - s.earlyUse(kept)
	return max(0, withOrder-s.burst(nil, share))
}

func (s story) feasible(product advice.Product) bool {
	switch {
	case product == advice.OnDemand:
		return true
	case s.instances() == 0:
		return false
	case product == advice.Block:
		return s.instanceType == "p5.48xlarge" && s.instances() <= 256
	case product == advice.FutureReservation:
		return s.instanceType == "g6e.48xlarge" && s.start >= 5
	}
	return true
}

func TestEveryFigureMatchesADayByDayCalculation(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawStory(t)
		result, err := advice.Advise(s.request(t), today)
		if err != nil || result.InstanceCount != s.instances() || len(result.Options) != len(advice.Products) {
			t.Fatalf("got %d instances, %d options and %v; want %d instances",
				result.InstanceCount, len(result.Options), err, s.instances())
		}
		for _, option := range result.Options {
			if option.Feasible != s.feasible(option.Product) {
				t.Fatalf("%s: feasible is %v: %v", option.Product, option.Feasible, option.WhyNot)
			}
			if option.Feasible {
				s.checkFigures(t, option)
			}
		}
	})
}

func (s story) checkFigures(t *rapid.T, option advice.Option) {
	same := func(name string, got, want, tolerance float64) {
		if math.Abs(got-want) > tolerance {
			t.Fatalf("%s: %s is %.6f, want %.6f", option.Product, name, got, want)
		}
	}
	const roundedCents = 0.03
	paid, orderDay := s.calendar(option.Product)
	allOnDemand, burst := s.burst(nil, 1), s.burst(paid, 1)
	total := s.bill(paid, func(int) bool { return true }) + burst - s.earlyUse(paid)
	bound := s.bill(paid, func(day int) bool { return paid[day].binding })
	same("total", *option.TotalCost, total, roundedCents)
	same("saving", *option.Saving, allOnDemand-total, roundedCents)
	same("non-cancellable", *option.NonCancellable, bound, roundedCents)
	same("burst", option.Cost.Burst, burst, roundedCents)
	before := s.bill(paid, func(day int) bool { return day < s.start }) - s.earlyUse(paid)
	same("before", option.Cost.BeforeStart, before, roundedCents)
	same("after", option.Cost.AfterEnd, s.bill(paid, func(day int) bool { return day >= s.end() }), roundedCents)
	same("loss if halved", *option.LossIfHalves, s.loss(paid, 0.5), roundedCents)
	same("loss if ended", *option.LossIfEnds, s.loss(paid, 0), roundedCents)
	same("burst hours", option.Cost.BurstHours, burst/s.onDemand/8, 1e-3)
	if allOnDemand > 0 {
		same("saving share", *option.SavingShare*allOnDemand, allOnDemand-total, 1e-6*allOnDemand+roundedCents)
	}
	if option.Product == advice.OnDemand {
		return
	}
	paidHours := float64(len(paid) * 24 * s.instances())
	same("paid hours", option.Cost.PaidHours, paidHours, 1e-3)
	same("utilization", *option.Utilization, ((allOnDemand-burst)/s.onDemand+s.earlyGPUHours(paid))/8/paidHours, 1e-6)
	if option.BreakEvenDays != nil {
		fullDay := float64(8*24*s.instances()) * s.onDemand
		same("break-even days", float64(*option.BreakEvenDays), math.Ceil(bound/fullDay-1e-7), 0)
	}
	if *option.OrderBy != inDays(orderDay).Format(time.DateOnly) {
		t.Fatalf("%s: order by %s, want day %d", option.Product, *option.OrderBy, orderDay)
	}
	ordered := 0
	for _, order := range option.Orders {
		ordered += order.Count
	}
	if len(option.Orders) > 0 && ordered != s.instances() {
		t.Fatalf("%s orders %d instances, want %d", option.Product, ordered, s.instances())
	}
}

func TestTheRecommendationIsOneFeasibleOptionThatBindsAtMostSixMonths(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		result, err := advice.Advise(drawStory(t).request(t), today)
		if err != nil {
			t.Fatal(err)
		}
		others := slices.DeleteFunc(slices.Clone(result.Options), func(o advice.Option) bool { return o.Recommended })
		chosen := result.Chosen()
		if len(others) != len(result.Options)-1 || !chosen.Feasible || chosen.TermDays > 184 {
			t.Fatalf("got %+v", chosen)
		}
		if result.Wait == chosen.ReservesCapacity || result.Recommended != chosen.Product {
			t.Fatalf("wait is %v with %s", result.Wait, chosen.Product)
		}
		if !result.Wait && *chosen.TotalCost > *optionOf(result, advice.Reservation).TotalCost {
			t.Fatalf("%s costs more than a reservation, which can be cancelled", chosen.Product)
		}
		if chosen.TermDays == 0 {
			return
		}
		risksMore := *chosen.LossIfEnds > *optionOf(result, advice.Reservation).LossIfEnds
		if risksMore && *chosen.Saving < 0.05**chosen.NonCancellable {
			t.Fatalf("%s binds $%v to save $%v", chosen.Product, *chosen.NonCancellable, *chosen.Saving)
		}
	})
}
