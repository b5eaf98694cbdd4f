package advice

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// riskMargin is the share of what an option binds that it must save, to be worth more than the freedom to cancel.
const riskMargin = 0.05

// score is lower for the better option.
func score(option Option) float64 {
	if option.TotalCost == nil {
		return math.Inf(1)
	}
	return *option.TotalCost + riskMargin**option.NonCancellable
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

func (n need) recommend(result *Result) {
	best := n.best(result.Options)
	whyWait := n.whyWait(result.Options, best)
	if whyWait != "" {
		best = slices.IndexFunc(result.Options, func(o Option) bool { return o.Product == OnDemand })
	}
	result.Options[best].Recommended = true
	chosen := result.Options[best]
	result.Recommended = chosen.Product
	result.Wait = whyWait != ""
	result.Advice = "Wait, and stay on demand: " + whyWait + "."
	if !result.Wait {
		result.Advice = n.orderSentence(chosen) + n.askAgainForBlocks(*result)
	}
	result.Reasons = n.reasons(*result)
}

// objection says why an option is not recommended whatever it costs. It is empty if there is none.
func (n need) objection(option Option) string {
	// An order that is not open yet will be, and a price can be added to the plan.
	forgiven := []string{leadTime, unpriced}
	// A count that was asked for is over the floor in every option. A renewal overlaps what it replaces.
	if n.Count > 0 || n.overFloor(n.count, n.asGateCounts(option.Orders)) > 0 {
		forgiven = append(forgiven, aboveFloor, noFloor)
	}
	rules := slices.DeleteFunc(option.Gate.Rules(), func(rule string) bool { return slices.Contains(forgiven, rule) })
	switch {
	case n.bindsTooLong(option):
		return fmt.Sprintf("that is over the %s months that the gate's settings allow without a waiver",
			words.Number(n.allowedMonths(option)))
	case len(rules) > 0:
		return fmt.Sprintf("the gate denies it (%s) without a waiver", strings.Join(rules, ", "))
	case option.TermDays > 0 && option.InstanceRate == nil && option.Product != FutureReservation:
		return "what it would bind is not known"
	}
	return n.overCostLimit(option)
}

// best is the index of the best option that holds capacity, or -1.
func (n need) best(options []Option) int {
	best := -1
	reservation := Result{Options: options}.option(Reservation)
	for i, option := range options {
		if !option.Feasible || !option.ReservesCapacity || n.objection(option) != "" {
			continue
		}
		if best < 0 || n.compare(option, options[best], reservation) < 0 {
			best = i
		}
	}
	return best
}

// compare puts last what binds without earning it, and then goes by the score.
// With no prices and nothing running, what bills only from the start beats what is ordered early.
func (n need) compare(a, b, reservation Option) int {
	startsOnTheDay := func(o Option) bool { return o.Product == FutureReservation && n.scarce() && n.History == nil }
	return cmp.Or(
		falseFirst(bindsInVain(a, reservation), bindsInVain(b, reservation)),
		cmp.Compare(score(a), score(b)),
		falseFirst(startsOnTheDay(b), startsOnTheDay(a)),
	)
}

// bindsInVain is true of an option that does not save its margin against on demand. A reservation that stands idle
// before the start has spent that money for good, so an option may bind as much as that without saving.
func bindsInVain(option, reservation Option) bool {
	if option.TermDays == 0 {
		return false
	}
	if option.TotalCost == nil {
		return reservation.TotalCost != nil
	}
	savesMargin := *option.Saving >= riskMargin**option.NonCancellable
	risksNoMore := *option.LossIfEnds <= *reservation.LossIfEnds
	return !savesMargin && !risksNoMore
}

// whyWait is empty if the best option should be ordered.
func (n need) whyWait(options []Option, best int) string {
	asked := n.Count > 0
	switch {
	case n.Reason == decide.ReasonContention:
		return "your own workloads compete for capacity that you have, so first give each a quota in the scheduler"
	case n.count == 0:
		return n.whyNoRoom()
	case n.falling && !asked:
		return "demand is falling, so the floor of the months ahead may be lower than this one"
	case best < 0:
		reservation := Result{Options: options}.option(Reservation)
		return "every way to hold this capacity is ruled out, even a reservation, since " + n.objection(reservation)
	case asked || n.scarce():
		return ""
	case score(options[best]) >= score(options[0]):
		return "nothing that the gate allows is known to save money, and this type is seldom scarce"
	}
	return ""
}

func (n need) whyNoRoom() string {
	held := n.mostHeld(n.period)
	floor := words.Amount(*n.floor, n.unit)
	switch {
	case held > *n.floor:
		return fmt.Sprintf("you already hold %s, which is %s over the floor of %s",
			words.Amount(held, n.unit), words.Number(held-*n.floor), floor)
	case held > 0:
		return fmt.Sprintf("you already hold %s, which leaves no whole instance under the floor of %s",
			words.Amount(held, n.unit), floor)
	}
	return fmt.Sprintf("the floor of %s is less than one instance", floor)
}
