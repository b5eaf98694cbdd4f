package advice

import (
	"fmt"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// mostInOneRequest is the most instances that AWS takes in one request for a reservation.
const mostInOneRequest = 1000

const needsType = "It depends on the instance type, and none is named."

func (n need) onDemand() purchase {
	p := purchase{product: OnDemand, name: "On demand", rate: n.Prices.OnDemand}
	if n.scarce() {
		p.notes = []string{"It holds nothing: a launch fails whenever AWS has none to spare."}
	}
	return p
}

func (n need) reservation() purchase {
	orderAt := n.immediateOrder()
	p := purchase{
		product: Reservation,
		name:    "Reservation",
		rate:    n.Prices.OnDemand,
		orderAt: orderAt,
		orders:  n.reservationOrders(orderAt),
		bills:   []bill{n.atOnDemandRate(orderAt, n.period.to)},
		notes:   []string{"It has no discount, and can be cancelled at any time."},
	}
	p.notes = append(p.notes, n.immediateOrderNotes(orderAt)...)
	return p
}

func (n need) reservationOrders(orderAt time.Time) []Order {
	return n.split(Order{Type: ReservationResource, Start: orderAt, End: n.period.to}, mostInOneRequest)
}

// atOnDemandRate is a reservation's bill, which can be cancelled.
func (n need) atOnDemandRate(from, to time.Time) bill {
	return bill{span: span{from: from, to: to}, rate: n.Prices.OnDemand.InstanceHour}
}

func (n need) immediateOrderNotes(orderAt time.Time) []string {
	if !n.scarce() {
		return nil
	}
	const onlyIfThere = "AWS grants it only if it has the capacity when you ask"
	const ifTooFew = "If part of the count is of use, or other zones or types would do, order it as a capacity_fill, " +
		"which keeps what AWS has and asks for the rest at each apply."
	early := span{from: orderAt, to: n.period.from}
	if early.hours() == 0 {
		return []string{onlyIfThere + ", and no time is left to try again: order it now.", ifTooFew}
	}
	hours := words.Count(int(early.hours()), "hour")
	counted := fmt.Sprintf("No measured demand is left to fill those %s, so the total counts them as idle.", hours)
	if n.servedEarly(early) > 0 {
		counted = fmt.Sprintf("That is %s before the start. Move your running instances into it for that time: "+
			"the total assumes so, and adds only the slots that stay idle.", hours)
	}
	return []string{onlyIfThere + ", so it is ordered early and bills from then. " + counted, ifTooFew}
}

// split makes as many orders as the count needs, each as large as it may be.
func (n need) split(order Order, most int) []Order {
	var orders []Order
	label := n.label()
	for left := n.count; left > 0; left -= most {
		order.Name = label
		if n.count > most {
			order.Name = fmt.Sprintf("%s_%d", label, len(orders)+1)
		}
		order.Zone = n.Pool.Zone
		order.Dedicated = n.IsSingleTenant()
		order.Count = min(left, most)
		orders = append(orders, order)
	}
	return orders
}

// futureReservation commits for the least that AWS takes. After that it can be cancelled like any other.
func (n need) futureReservation() purchase {
	p := purchase{product: FutureReservation, name: "Future-dated reservation", whyNot: n.futureObstacles()}
	if len(p.whyNot) > 0 {
		return p
	}
	limits := catalog.Future
	p.termDays = limits.MinCommitmentDays[catalog.Series(n.Pool.InstanceType)]
	commitment := lasting(n.period.from, p.termDays)
	end := later(n.period.to, commitment.to)

	p.rate = n.Prices.OnDemand
	p.orderAt = n.daysBeforeStart(limits.AdvisedLeadDays)
	p.orders = n.split(Order{Type: FutureResource, Start: n.period.from, End: end, TermDays: p.termDays}, n.count)
	p.bills = []bill{
		{span: commitment, rate: p.rate.InstanceHour, binding: true},
		n.atOnDemandRate(commitment.to, end),
	}
	p.notes = []string{
		"It has no discount, and bills only from delivery. AWS decides in about five days, and may decline.",
		fmt.Sprintf("It commits for %d days, the least that AWS takes. Cancelling within them has a charge.",
			p.termDays),
	}
	return p
}

func (n need) futureObstacles() []string {
	if n.Pool.InstanceType == "" {
		return []string{needsType}
	}
	whyNot := decide.FutureObstacles(n.Pool.InstanceType, n.count)
	if n.count > mostInOneRequest {
		whyNot = append(whyNot, fmt.Sprintf("A request is for at most %d instances.", mostInOneRequest))
	}
	leastNotice := catalog.Future.MinLeadDays
	if n.period.from.Before(n.now.AddDate(0, 0, leastNotice)) {
		whyNot = append(whyNot, fmt.Sprintf("It needs %d days of notice.", leastNotice))
	}
	return whyNot
}
