package advice

import (
	"math"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
)

// purchase is what one product would order for a need, and the bills that follow.
type purchase struct {
	product Product
	name    string
	whyNot  []string
	notes   []string
	// rate is the product's own. Without it, unpriced says how to give one.
	rate     Rate
	unpriced string

	orderAt  time.Time
	termDays int
	orders   []Order
	// bills follow one another in time.
	bills []bill
}

// bill is a stretch for which every instance of the order is paid for, used or not.
type bill struct {
	span
	// rate is for one instance and hour.
	rate float64
	// binding is true if the first order commits to it.
	binding bool
}

// served is the instance-hours that a quantity serves in part of the period, above what is held.
// Each hour is taken to be like the mean of the history's hours, with their demand multiplied by scale.
func (n need) served(quantity float64, during span, scale float64) float64 {
	during = during.within(n.period)
	if during.hours() == 0 {
		return 0
	}
	unitHours := 0.0
	for _, level := range n.levels(during) {
		sum := 0.0
		for _, mean := range n.demand {
			sum += min(quantity, max(0, mean*scale-level.held))
		}
		unitHours += sum / float64(len(n.demand)) * level.hours()
	}
	return unitHours / n.size
}

// wanted is the period's demand above what is held, in instance-hours.
func (n need) wanted() float64 { return n.served(math.Inf(1), n.period, 1) }

func (n need) price(p purchase) Option {
	if n.count == 0 && p.product != OnDemand {
		p.whyNot = []string{"No whole instance fits under the floor."}
	}
	option := Option{
		Product:          p.product,
		Name:             p.name,
		Feasible:         len(p.whyNot) == 0,
		WhyNot:           append([]string{}, p.whyNot...),
		ReservesCapacity: p.product != OnDemand,
		Orders:           []Order{},
		Notes:            []string{},
	}
	if !option.Feasible {
		return option
	}
	option.Notes = append(option.Notes, p.notes...)
	option.Orders = append(option.Orders, p.orders...)
	option.InstanceRate, option.UnitRate = n.rates(p.rate)
	option.RateSource = p.rate.Source
	option.TermDays = p.termDays
	if p.product != OnDemand {
		option.InstanceCount = n.count
		option.OrderBy = new(date(p.orderAt))
		option.BilledFrom = &p.bills[0].from
		option.BilledUntil = &p.bills[len(p.bills)-1].to
	}
	bindsNothing := p.termDays == 0
	if bindsNothing || p.rate.known() {
		option.NonCancellable = cents(n.bound(p))
	}
	switch {
	case !p.rate.known() && p.unpriced != "":
		option.Unpriced = p.unpriced
	case !n.Prices.OnDemand.known():
		option.Unpriced = "There is no on-demand rate."
	default:
		n.addMoney(&option, p)
	}
	return option
}

func (n need) addMoney(option *Option, p purchase) {
	onDemandRate := n.Prices.OnDemand.InstanceHour
	cost := n.cost(p)
	option.Cost = &cost
	option.TotalCost = cents(cost.BeforeStart + cost.InPeriod + cost.AfterEnd + cost.Burst)

	allOnDemand := *cents(n.wanted() * onDemandRate)
	option.Saving = cents(allOnDemand - *option.TotalCost)
	if allOnDemand > 0 {
		option.SavingShare = new(decimal.Round(*option.Saving / allOnDemand))
	}
	option.LossIfHalves = cents(n.loss(p, 0.5))
	option.LossIfEnds = cents(n.loss(p, 0))
	if cost.PaidHours > 0 {
		option.Utilization = new(decimal.Round(cost.UsedHours / cost.PaidHours))
	}
	if p.termDays > 0 && p.rate.InstanceHour < onDemandRate {
		dayOnDemand := float64(n.count) * onDemandRate * day.Hours()
		option.BreakEvenDays = new(int(decimal.Ceil(n.bound(p) / dayOnDemand)))
	}
}

func (n need) cost(p purchase) Cost {
	var beforeStart, inPeriod, afterEnd, paidHours, usedHours float64
	for _, b := range p.bills {
		hourly := float64(n.count) * b.rate
		beforeStart += hourly * n.beforeStart(b.span).hours()
		inPeriod += hourly * b.within(n.period).hours()
		afterEnd += hourly * span{from: later(b.from, n.period.to), to: b.to}.hours()
		paidHours += float64(n.count) * b.hours()
		usedHours += n.served(n.quantity(), b.span, 1)
	}
	burstHours := max(0, n.wanted()-usedHours)
	return Cost{
		BeforeStart: *cents(beforeStart),
		InPeriod:    *cents(inPeriod),
		AfterEnd:    *cents(afterEnd),
		Burst:       *cents(burstHours * n.Prices.OnDemand.InstanceHour),
		PaidHours:   decimal.Round(paidHours),
		UsedHours:   decimal.Round(usedHours),
		BurstHours:  decimal.Round(burstHours),
	}
}

func (n need) beforeStart(s span) span { return span{from: s.from, to: earlier(s.to, n.period.from)} }

// bound is the dollars that cannot be cancelled.
func (n need) bound(p purchase) float64 {
	dollars := 0.0
	for _, b := range p.bills {
		if b.binding {
			dollars += float64(n.count) * b.rate * b.hours()
		}
	}
	return dollars
}

// loss is what is bound or already spent on the first day, less the on-demand hours that it then replaces.
func (n need) loss(p purchase, scale float64) float64 {
	loss := n.bound(p)
	for _, b := range p.bills {
		if b.binding {
			loss -= n.served(n.quantity(), b.span, scale) * n.Prices.OnDemand.InstanceHour
		} else {
			loss += float64(n.count) * b.rate * n.beforeStart(b.span).hours()
		}
	}
	return max(0, loss)
}

// rates gives a price for one instance and for one unit, or nil for each.
func (n need) rates(rate Rate) (instance, unit *float64) {
	if !rate.known() {
		return nil, nil
	}
	return new(decimal.Round(rate.InstanceHour)), new(decimal.Round(rate.InstanceHour / n.size))
}

// cents adds 0, which turns the -0 of a tiny negative amount into 0.
func cents(dollars float64) *float64 { return new(math.Round(dollars*100)/100 + 0) }
