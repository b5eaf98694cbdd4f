package advice

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

func (n need) orderSentence(option Option) string {
	when := "On " + *option.OrderBy
	if *option.OrderBy == date(n.now) {
		when = "Today, " + *option.OrderBy
	}
	holds := n.firstOrderHolds(option)
	days := "the " + words.Count(n.Days, "day")
	if wholeDays(holds) < n.Days {
		days = words.Count(wholeDays(holds), "day")
	}
	sentence := fmt.Sprintf("%s, order %s for %s%s, for %s from %s", when, inSentence(option),
		n.instances(), n.place(option), days, date(holds.from))
	if option.TotalCost == nil {
		return sentence + "; its cost is not known, since there is no price."
	}
	bound := "it can be cancelled at any time"
	if *option.NonCancellable > 0 {
		bound = words.Dollars(*option.NonCancellable) + " cannot be cancelled"
	}
	total, saving := words.Dollars(*option.TotalCost), againstOnDemand(*option.Saving)
	if wholeDays(holds) < n.Days {
		return fmt.Sprintf("%s: %s. With the days that it does not hold, the need's %d days come to %s, %s.",
			sentence, bound, n.Days, total, saving)
	}
	return fmt.Sprintf("%s: it comes to %s with the burst, %s, and %s.", sentence, total, saving, bound)
}

// firstOrderHolds is the part of the period in which the first order holds capacity. A reservation outlasts any term.
func (n need) firstOrderHolds(option Option) span {
	switch option.Product {
	case Block, ReservedInstance, OutsideQuote:
		return option.firstTerm.within(n.period)
	}
	return n.period
}

// unheldReasons say what the total assumes for the days that the first order does not hold.
func (n need) unheldReasons(chosen Option) []string {
	unheld := n.Days - wholeDays(n.firstOrderHolds(chosen))
	if unheld == 0 {
		return nil
	}
	renewed := wholeDays(span{from: chosen.firstTerm.to, to: *chosen.BilledUntil}.within(n.period))
	var parts []string
	if renewed > 0 {
		parts = append(parts, words.Count(renewed, "day")+" as later orders at today's rate, which are not assured")
	}
	if unheld > renewed {
		parts = append(parts, words.Count(unheld-renewed, "day")+" on demand")
	}
	return []string{fmt.Sprintf("This order leaves %d of the %d days not held. The total prices %s.",
		unheld, n.Days, strings.Join(parts, ", and "))}
}

// inSentence is an option's name after a verb.
func inSentence(option Option) string {
	switch option.Product {
	case Block:
		if len(option.Orders) > 1 {
			return words.Count(len(option.Orders), "Capacity Block")
		}
		return "a Capacity Block"
	case OutsideQuote:
		return "the quote from " + strings.TrimPrefix(option.Name, quoteName(Quote{}))
	}
	return "a " + strings.ToLower(option.Name[:1]) + option.Name[1:]
}

func (n need) instances() string {
	switch {
	case n.Pool.InstanceType == "":
		return words.Amount(n.quantity(), n.unit)
	case n.unit == string(catalog.Instance):
		return fmt.Sprintf("%d %s", n.count, n.Pool.InstanceType)
	}
	return fmt.Sprintf("%d %s (%s)", n.count, n.Pool.InstanceType, words.Amount(n.quantity(), n.unit))
}

func (n need) place(option Option) string {
	place := cmp.Or(n.Pool.Zone, n.Pool.Region)
	if len(option.Orders) > 0 {
		place = cmp.Or(option.Orders[0].Zone, place)
	}
	if place == "" || option.Product == OutsideQuote {
		return ""
	}
	return " in " + place
}

func againstOnDemand(saving float64) string {
	switch {
	case math.Abs(saving) < 0.5:
		return "the same as on demand"
	case saving > 0:
		return words.Dollars(saving) + " less than on demand"
	}
	return words.Dollars(-saving) + " more than on demand"
}

func (n need) reasons(result Result) []string {
	chosen := result.Chosen()
	reasons := []string{}
	if n.count > 0 {
		reasons = append(reasons, n.countReason())
	}
	if n.renews {
		reasons = append(reasons, fmt.Sprintf("The period starts at %s UTC, when what is held ends.",
			n.period.from.Format("15:04")))
	}
	reasons = append(reasons, n.dropReasons()...)
	if result.Wait {
		reasons = append(reasons, n.trendSentences()...)
	} else {
		reasons = slices.Concat(reasons, n.unheldReasons(chosen), n.choiceReasons(chosen), n.blockLeftOut(result))
	}
	for _, option := range result.Options {
		reason := n.whyNotThis(option, chosen)
		if reason != "" {
			reasons = append(reasons, reason)
		}
	}
	return append(reasons, notCompared(result)...)
}

// notCompared names the options that might be better, but have no price.
func notCompared(result Result) []string {
	var names []string
	for _, option := range result.Options {
		if option.Unpriced != "" {
			names = append(names, inSentence(option))
		}
	}
	if len(names) == 0 || result.OnDemandRate == nil {
		return nil
	}
	return []string{fmt.Sprintf("Not compared, for lack of a price: %s.", strings.Join(names, "; "))}
}

func (n need) countReason() string {
	if n.floor == nil {
		return "The count is the one that you asked for, and is taken to be busy at every hour."
	}
	floor := "the floor of " + words.Amount(*n.floor, n.unit)
	held := n.mostHeld(n.period)
	over := n.overFloor(n.count, n.period)
	switch {
	case over > 0:
		return fmt.Sprintf("The count is the one that you asked for. It takes the pool %s over %s.",
			words.Amount(over, n.unit), floor)
	case n.Count > 0:
		return fmt.Sprintf("The count is the one that you asked for, and is within %s.", floor)
	case held > 0:
		return fmt.Sprintf("The count is %s, less the %s held, in whole instances.", floor, words.Number(held))
	}
	return fmt.Sprintf("The count is %s, in whole instances.", floor)
}

func (n need) choiceReasons(chosen Option) []string {
	var reasons []string
	if chosen.Product == Reservation || chosen.Product == FutureReservation {
		reasons = append(reasons, "It has no discount. It is insurance: it secures the capacity, and saves nothing.")
	}
	if chosen.LossIfEnds != nil && *chosen.LossIfEnds > 0 {
		reasons = append(reasons, fmt.Sprintf("It loses %s if demand halves on the first day, and %s if demand ends.",
			words.Dollars(*chosen.LossIfHalves), words.Dollars(*chosen.LossIfEnds)))
	}
	if chosen.Gate.Verdict == Deny {
		reasons = append(reasons, fmt.Sprintf("The gate denies it if it is planned today (%s). %s",
			strings.Join(chosen.Gate.Rules(), ", "), chosen.Gate.Denials[0].Message))
	}
	return reasons
}

// whyNotThis answers for an option that looks better than the chosen one: it costs less, or has a discount.
func (n need) whyNotThis(option, chosen Option) string {
	if option.Recommended || !option.ReservesCapacity || option.TotalCost == nil || chosen.TotalCost == nil {
		return ""
	}
	name := inSentence(option)
	name = strings.ToUpper(name[:1]) + name[1:]
	cheaperBy := *chosen.TotalCost - *option.TotalCost
	outlastsNeed := option.BreakEvenDays != nil && *option.Saving < 0 && option.firstTerm.to.After(n.period.to)
	switch {
	case cheaperBy >= 1:
		binds := fmt.Sprintf("%s would cost %s less, but would bind %s for %s", name, words.Dollars(cheaperBy),
			words.Dollars(*option.NonCancellable), words.Count(option.TermDays, "day"))
		objection := n.objection(option)
		if objection != "" {
			return binds + ", and " + objection + "."
		}
		if *option.Saving < riskMargin**option.NonCancellable {
			return binds + ", and saves too little against on demand to be worth that."
		}
		return binds + "."
	case outlastsNeed:
		bills := fmt.Sprintf("%s has a discount, but bills for %s.", name, words.Count(option.TermDays, "day"))
		days := n.daysToPay(option)
		if days == 0 {
			return bills + " It costs more than on demand however much of that the need lasts."
		}
		return fmt.Sprintf("%s It beats on demand only if the need lasts %s or more.", bills, words.Count(days, "day"))
	}
	return ""
}
