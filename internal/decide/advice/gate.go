package advice

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// The rules that can deny an option under the default settings.
const (
	aboveFloor = "above_floor"
	noFloor    = "no_floor"
	longTerm   = "long_term"
	unsized    = "unsized"
	leadTime   = "lead_time"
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
		return n.Reviewers.Judge(n.Pool, option.Orders, n.held)
	}
	n.judgeFloor(&gate, option.Orders)
	for _, order := range option.Orders {
		n.judgeLeadTime(&gate, order)
		if order.Type == SavingsPlanResource {
			n.judgeSavingsPlan(&gate, order)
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

func (n need) judgeFloor(gate *Gate, orders []Order) {
	// The gate counts a reservation from the plan, whenever it is meant to be applied.
	during := span{from: orders[0].Start, to: orders[0].End}
	if orders[0].Type == ReservationResource {
		during.from = n.now
	}
	over := n.overFloor(n.count, during)
	toWaive := min(n.count, int(decimal.Ceil(over/n.size)))
	for _, order := range orders {
		switch {
		case order.Type == SavingsPlanResource:
		case n.floor == nil:
			n.deny(gate, noFloor, order, "No floor covers it.", n.heldTerms(order, order.Count))
		case toWaive > 0:
			message := fmt.Sprintf("The pool would be %s over its floor.", words.Amount(over, n.unit))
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

func (n need) judgeSavingsPlan(gate *Gate, order Order) {
	commitment := strconv.FormatFloat(order.Commitment, 'f', -1, 64)
	n.deny(gate, unsized, order, "No floor in dollars an hour covers the Savings Plan.",
		fmt.Sprintf("count: %s", commitment))
	message := fmt.Sprintf("It cannot be cancelled for %d days, and the settings allow %d months.",
		order.TermDays, catalog.Term.UsualMonths)
	n.deny(gate, longTerm, order, message, fmt.Sprintf("up_to: %s, term_days: %d", commitment, order.TermDays))
}

// bindsTooLong holds every product to the gate's rule on terms, even one that no plan shows.
func (n need) bindsTooLong(option Option) bool {
	if option.Gate.Verdict != NotJudged {
		return option.Gate.denies(longTerm)
	}
	return float64(option.TermDays) > math.Ceil(n.allowedMonths(option)*daysInLongMonths)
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
