package advice

import (
	"cmp"
	"fmt"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// A Savings Plan's types, and the way to pay that a term has unless it says otherwise.
const (
	ComputePlan  = "Compute"
	InstancePlan = "EC2Instance"
	NoUpfront    = "No Upfront"
)

// orUnpriced keeps a product in the table when it has no price.
func orUnpriced(terms []Term) []Term {
	if len(terms) == 0 {
		return []Term{{Years: 1}}
	}
	return terms
}

// termBills renews a term for as long as a whole one fits in the need. Only the first binds.
func (n need) termBills(from time.Time, days int, rate Rate) []bill {
	var bills []bill
	for term := lasting(from, days); len(bills) == 0 || !term.to.After(n.period.to); term = lasting(term.to, days) {
		bills = append(bills, bill{span: term, rate: rate.InstanceHour, binding: len(bills) == 0})
	}
	return bills
}

// termNotes say how the terms differ from the need. Where they end first, the rest of it is as described.
func (n need) termNotes(bills []bill, rest string) []string {
	var notes []string
	if len(bills) > 1 {
		notes = append(notes, fmt.Sprintf("The total has %d terms, one after another at today's rate.", len(bills)))
	}
	end := bills[len(bills)-1].to
	if end.After(n.period.to) {
		notes = append(notes, fmt.Sprintf("It bills until %s, after the need ends. The total counts that as idle.",
			date(end)))
	}
	if end.Before(n.period.to) {
		notes = append(notes, fmt.Sprintf("It ends on %s, before the need does. %s", date(end), rest))
	}
	return notes
}

const restIsNotHeld = "The rest is priced on demand, and is not held."

func (n need) savingsPlans() []purchase {
	var purchases []purchase
	for _, term := range orUnpriced(n.Prices.SavingsPlans) {
		purchases = append(purchases, n.savingsPlan(term))
	}
	return purchases
}

// savingsPlan starts with the need, and pays for the reservation's hours. The two are one cost, never a sum.
func (n need) savingsPlan(term Term) purchase {
	term.PlanType = cmp.Or(term.PlanType, ComputePlan)
	kind := map[string]string{ComputePlan: "Compute", InstancePlan: "EC2 Instance"}[term.PlanType]
	orderAt := n.immediateOrder()
	p := purchase{
		product:  SavingsPlan,
		name:     fmt.Sprintf("Reservation with a %d-year %s Savings Plan", term.Years, kind),
		rate:     term.Rate,
		unpriced: "There is no Savings Plan rate.",
		orderAt:  orderAt,
		termDays: term.Years * daysPerYear,
		orders:   n.reservationOrders(orderAt),
	}
	terms := n.termBills(n.period.from, p.termDays, term.Rate)
	termsEnd := terms[len(terms)-1].to
	p.bills = append([]bill{n.atOnDemandRate(orderAt, n.period.from)}, terms...)
	if termsEnd.Before(n.period.to) {
		p.bills = append(p.bills, n.atOnDemandRate(termsEnd, n.period.to))
	}

	plan := Order{
		Type:     SavingsPlanResource,
		Name:     n.label(),
		Start:    n.period.from,
		End:      terms[0].to,
		TermDays: p.termDays,
		// AWS takes a commitment to a tenth of a cent.
		Commitment: float64(decimal.Floor(float64(n.count)*term.InstanceHour*1000)) / 1000,
		PlanType:   term.PlanType,
		Payment:    cmp.Or(term.Payment, NoUpfront),
	}
	p.orders = append(p.orders, plan)
	if term.known() {
		p.notes = []string{fmt.Sprintf(
			"The plan commits $%v an hour (%s) from %s. "+
				"Other usage may take up what this pool leaves; none is counted.",
			plan.Commitment, plan.Payment, date(plan.Start))}
	}
	p.notes = append(p.notes, n.termNotes(terms, "The reservation then bills at the on-demand rate.")...)
	return p
}

// reservedInstances start when they are bought, since a zonal one cannot be queued.
func (n need) reservedInstances() []purchase {
	var purchases []purchase
	for _, term := range orUnpriced(n.Prices.ReservedInstances) {
		p := purchase{
			product:  ReservedInstance,
			name:     fmt.Sprintf("%d-year zonal Reserved Instance", term.Years),
			rate:     term.Rate,
			unpriced: "There is no Reserved Instance rate. AWS does not sell them for every type.",
			orderAt:  n.immediateOrder(),
			termDays: term.Years * daysPerYear,
		}
		p.bills = n.termBills(p.orderAt, p.termDays, term.Rate)
		p.notes = []string{fmt.Sprintf(
			"It is bought outside Terraform (standard class, %s), so the gate never sees it.",
			cmp.Or(term.Payment, NoUpfront))}
		p.notes = append(p.notes, n.termNotes(p.bills, restIsNotHeld)...)
		purchases = append(purchases, p)
	}
	return purchases
}

func (n need) quotes() []purchase {
	var purchases []purchase
	for _, quote := range n.Quotes {
		p := purchase{
			product:  OutsideQuote,
			name:     quoteName(quote),
			rate:     quote.Rate,
			orderAt:  n.immediateOrder(),
			termDays: cmp.Or(quote.Days, n.Days),
			notes:    []string{"It is taken to hold the same instances from the start, and the burst stays on demand."},
		}
		p.bills = n.termBills(n.period.from, p.termDays, quote.Rate)
		p.notes = append(p.notes, n.termNotes(p.bills, restIsNotHeld)...)
		purchases = append(purchases, p)
	}
	return purchases
}

func quoteName(quote Quote) string { return "Quote: " + words.OneLine(quote.Name) }
