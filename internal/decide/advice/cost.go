package advice

import (
	"math"
	"sort"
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

// firstTerm is what the first order binds. It is zero if that is nothing.
func (p purchase) firstTerm() span {
	for _, b := range p.bills {
		if b.binding {
			return b.span
		}
	}
	return span{}
}

// served is the instance-hours that a quantity serves in part of the period. The hours after it are idle, since nobody
// has said that the need lasts.
func (n need) served(quantity float64, during span, scale float64) float64 {
	return n.filled(quantity, during.within(n.period), scale)
}

// servedEarly is the instance-hours that the order serves before the start, of the demand that is running now.
func (n need) servedEarly(during span) float64 {
	if n.History == nil {
		return 0
	}
	return n.filled(n.quantity(), n.beforeStart(during), 1)
}

// earlyCost is what a bill adds before the start, beyond the on-demand hours that it replaces.
// It is never below 0, so that every saving is the period's own.
func (n need) earlyCost(b bill) float64 {
	return max(0, n.billed(b, n.beforeStart(b.span))-n.servedEarly(b.span)*n.Prices.OnDemand.InstanceHour)
}

func (n need) billed(b bill, during span) float64 {
	return float64(n.count) * b.rate * b.within(during).hours()
}

// filled is the instance-hours of a quantity that the demand above what is held fills.
// Each hour is taken to be like the mean of the outlook's hours, with their demand multiplied by scale.
func (n need) filled(quantity float64, during span, scale float64) float64 {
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
	option.firstTerm = p.firstTerm()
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
	var beforeStart, inPeriod, afterEnd, paidHours, usedHours, usedEarly float64
	for _, b := range p.bills {
		hourly := float64(n.count) * b.rate
		beforeStart += n.earlyCost(b)
		inPeriod += hourly * b.within(n.period).hours()
		afterEnd += hourly * span{from: later(b.from, n.period.to), to: b.to}.hours()
		paidHours += float64(n.count) * b.hours()
		usedHours += n.served(n.quantity(), b.span, 1)
		usedEarly += n.servedEarly(b.span)
	}
	burstHours := max(0, n.wanted()-usedHours)
	return Cost{
		BeforeStart: *cents(beforeStart),
		InPeriod:    *cents(inPeriod),
		AfterEnd:    *cents(afterEnd),
		Burst:       *cents(burstHours * n.Prices.OnDemand.InstanceHour),
		PaidHours:   decimal.Round(paidHours),
		UsedHours:   decimal.Round(usedEarly + usedHours),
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
	loss := 0.0
	for _, b := range p.bills {
		loss += n.earlyCost(b)
		if b.binding {
			loss += n.billed(b, span{from: n.period.from, to: b.to})
			loss -= n.served(n.quantity(), b.span, scale) * n.Prices.OnDemand.InstanceHour
		}
	}
	return max(0, loss)
}

// daysToPay is the shortest need for which an option's first term costs no more than on demand. It is 0 if none does.
func (n need) daysToPay(option Option) int {
	days := sort.Search(option.TermDays+1, func(days int) bool {
		during := option.firstTerm.within(lasting(n.period.from, days))
		replaced := n.filled(n.quantity(), during, 1) * n.Prices.OnDemand.InstanceHour
		return *cents(replaced) >= *option.LossIfEnds
	})
	if days > option.TermDays {
		return 0
	}
	return days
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
