package advice

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// The gate's rules that advice knows by name.
const (
	aboveFloor = "above_floor"
	noFloor    = "no_floor"
	longTerm   = "long_term"
	unsized    = "unsized"
	leadTime   = "lead_time"
	unpriced   = "unpriced"
)

const (
	// waiverDays is how long a suggested waiver can be used to approve the order.
	waiverDays = 30
	// daysInLongMonths is the gate's: six calendar months can have 184 days.
	daysInLongMonths = 30.6
)

// judge says what the gate makes of an option that is planned today.
// With settings it asks the gate. Without, it applies the default rules, and a test holds it to the gate's answers.
func (n need) judge(option Option) (Gate, error) {
	gate := Gate{Verdict: NotJudged, Denials: []Denial{}, Waivers: []string{}}
	lacksCommitment := option.Product == SavingsPlan && option.InstanceRate == nil
	if len(option.Orders) == 0 || n.Pool.InstanceType == "" || lacksCommitment {
		return gate, nil
	}
	if n.Reviewers != nil {
		return n.askGate(option.Orders)
	}
	n.judgeFloor(&gate, option.Orders)
	for _, order := range option.Orders {
		n.judgeLeadTime(&gate, order)
		if order.Type == SavingsPlanResource {
			n.denyUnsized(&gate, order)
		}
	}
	gate.Verdict = Allow
	if len(gate.Denials) > 0 {
		gate.Verdict = Deny
	}
	return gate, nil
}

func (n need) deny(gate *Gate, rule string, order Order, message, waiverTerms string) {
	gate.Denials = append(gate.Denials, Denial{Rule: rule, Address: order.Address(), Message: message})
	gate.Waivers = append(gate.Waivers, fmt.Sprintf("{rule: %s, address: %s, %s, expires: %q, reason: Say why}",
		rule, order.Address(), waiverTerms, date(n.now.AddDate(0, 0, waiverDays))))
}

// heldTerms hold a waiver to some of an order's instances, and to its end.
func (n need) heldTerms(order Order, instances int) string {
	return fmt.Sprintf("up_to: %d, instance_type: %s, held_until: %q",
		instances, n.Pool.InstanceType, order.End.Format(time.RFC3339))
}

// asGateCounts is when the orders hold capacity. A reservation counts from the plan, whenever it is applied.
func (n need) asGateCounts(orders []Order) span {
	switch {
	case len(orders) == 0:
		return n.period
	case orders[0].Type == ReservationResource:
		return span{from: n.now, to: orders[0].End}
	}
	return span{from: orders[0].Start, to: orders[0].End}
}

func (n need) judgeFloor(gate *Gate, orders []Order) {
	over := n.overFloor(n.count, n.asGateCounts(orders))
	message := fmt.Sprintf("The pool would be %s over its floor.", words.Amount(over, n.unit))
	if n.overFloor(n.count, n.period) == 0 {
		message = "Outside the period, it overlaps what is already held. " + message
	}
	toWaive := min(n.count, int(decimal.Ceil(over/n.size)))
	for _, order := range orders {
		switch {
		case order.Type == SavingsPlanResource:
		case n.floor == nil:
			n.deny(gate, noFloor, order, "No floor covers it.", n.heldTerms(order, order.Count))
		case toWaive > 0:
			n.deny(gate, aboveFloor, order, message, n.heldTerms(order, min(toWaive, order.Count)))
			toWaive -= order.Count
		}
	}
}

// judgeLeadTime suggests no waiver, since AWS would refuse the order.
func (n need) judgeLeadTime(gate *Gate, order Order) {
	opens := OpensAt(order)
	if opens.After(n.now) {
		message := fmt.Sprintf("AWS takes this order from %s. Plan it then.", date(opens))
		gate.Denials = append(gate.Denials, Denial{Rule: leadTime, Address: order.Address(), Message: message})
	}
}

// OpensAt is the first time at which AWS takes an order. It is zero if that is any time.
func OpensAt(order Order) time.Time {
	switch order.Type {
	case FutureResource:
		return order.Start.AddDate(0, 0, -catalog.Future.MaxLeadDays)
	case BlockResource:
		return order.Start.AddDate(0, 0, -catalog.Block.MaxLeadDays)
	}
	return time.Time{}
}

// denyUnsized is for a Savings Plan that no floor in dollars covers. Its waiver declares that it adds no instances,
// since the reservation that it pays for is counted already. The gate then judges nothing else about it.
func (n need) denyUnsized(gate *Gate, plan Order) {
	message := fmt.Sprintf("No hourly_spend floor covers it. Measure one from the bill, or have it waived: "+
		"the waiver approves $%v an hour for %d days, and the gate checks neither.", plan.Commitment, plan.TermDays)
	n.deny(gate, unsized, plan, message, "count: 0")
}

// askGate fills in the one waiver that the gate leaves blanks in.
func (n need) askGate(orders []Order) (Gate, error) {
	gate, err := n.Reviewers.Judge(n.Pool, orders, n.held)
	plan := orders[len(orders)-1]
	isUnsizedPlan := func(d Denial) bool { return d.Rule == unsized && d.Address == plan.Address() }
	if plan.Type == SavingsPlanResource && slices.ContainsFunc(gate.Denials, isUnsizedPlan) {
		gate.Denials = slices.DeleteFunc(gate.Denials, isUnsizedPlan)
		gate.Waivers = slices.DeleteFunc(gate.Waivers, func(line string) bool {
			return strings.Contains(line, "rule: "+unsized)
		})
		n.denyUnsized(&gate, plan)
	}
	return gate, err
}

// bindsTooLong holds every product to the gate's rule on terms, even one that no plan shows.
func (n need) bindsTooLong(option Option) bool {
	gateSeesTerm := option.Gate.Verdict != NotJudged && !option.Gate.denies(unsized)
	if gateSeesTerm {
		return option.Gate.denies(longTerm)
	}
	return float64(option.TermDays) > math.Ceil(n.allowedMonths(option)*daysInLongMonths)
}

// overCostLimit holds an option to the settings' limits on cost, where the gate cannot see it or has no price for it.
// It is empty if the option is within them.
func (n need) overCostLimit(option Option) string {
	gateSeesCost := option.Gate.Verdict != NotJudged && !option.Gate.denies(unpriced)
	if n.Reviewers == nil || gateSeesCost || option.InstanceRate == nil {
		return ""
	}
	mostBound, mostMonthly := n.Reviewers.MaxNonCancellable, n.Reviewers.MaxMonthlyCost
	hours := min(catalog.HoursPerMonth, option.BilledUntil.Sub(*option.BilledFrom).Hours())
	monthly := *cents(float64(option.InstanceCount) * *option.InstanceRate * hours)
	switch {
	case mostBound != nil && *option.NonCancellable > *mostBound:
		return "it binds more than the settings' max_non_cancellable of " + words.Dollars(*mostBound)
	case mostMonthly != nil && monthly > *mostMonthly:
		return fmt.Sprintf("its %s a month is over the settings' max_monthly_cost of %s",
			words.Dollars(monthly), words.Dollars(*mostMonthly))
	}
	return ""
}

func (n need) allowedMonths(option Option) float64 {
	months := float64(catalog.Term.UsualMonths)
	if n.Reviewers != nil {
		months = n.Reviewers.MaxTermMonths
	}
	for _, quote := range n.Quotes {
		if quoteName(quote) != option.Name || !n.Prices.OnDemand.known() {
			continue
		}
		discount := decimal.Round(1 - quote.Rate.InstanceHour/n.Prices.OnDemand.InstanceHour)
		earned := catalog.Term.MaxMonths(discount, quote.SwapRight)
		if earned > catalog.Term.UsualMonths {
			months = max(months, float64(earned))
		}
	}
	return months
}

func (g Gate) denies(rule string) bool { return slices.Contains(g.Rules(), rule) }

// Rules are those that deny, each once.
func (g Gate) Rules() []string {
	var rules []string
	for _, denial := range g.Denials {
		rules = append(rules, denial.Rule)
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}
