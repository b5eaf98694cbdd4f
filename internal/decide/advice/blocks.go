package advice

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

const (
	// mostDaysLate is how long after the start an offer may begin. The days between are priced on demand.
	mostDaysLate = 3
	// blockChangeover is the time of day, in UTC, at which blocks start and end.
	blockChangeover = 11*time.Hour + 30*time.Minute
)

// BlockSearches are the offers to ask AWS for. There are none if blocks cannot meet the need, or are not on sale yet.
func BlockSearches(request Request, now time.Time) ([]BlockSearch, error) {
	n, err := newNeed(request, now)
	if err != nil {
		return nil, err
	}
	return n.blockSearches(), nil
}

func (n need) blockSearches() []BlockSearch {
	if len(n.blockObstacles()) > 0 || !n.blocksOnSale() {
		return nil
	}
	var searches []BlockSearch
	for _, order := range n.split(Order{}, catalog.Block.MaxInstances) {
		searches = append(searches,
			BlockSearch{Count: order.Count, Days: decide.BlockLengths(n.Days)[0], EarliestStart: n.period.from})
	}
	return slices.Compact(searches)
}

func (n need) firstBlockStart() time.Time {
	return later(n.period.from, n.period.from.Truncate(day).Add(blockChangeover))
}

func (n need) blocksOnSale() bool {
	return !n.firstBlockStart().After(n.now.AddDate(0, 0, catalog.Block.MaxLeadDays))
}

// blocks are split at the most instances and the most days that one can have.
func (n need) blocks() purchase {
	p := purchase{product: Block, name: "Capacity Block", whyNot: n.blockObstacles()}
	if len(p.whyNot) > 0 || n.count == 0 {
		return p
	}
	lengths := decide.BlockLengths(n.Days)
	p.termDays = lengths[0]
	p.orderAt = n.daysBeforeStart(catalog.Block.MaxLeadDays)
	p.orders = n.split(Order{Type: BlockResource, TermDays: p.termDays}, catalog.Block.MaxInstances)
	p.notes = n.blockNotes(p.orders, lengths)

	// A block starts at a fixed time of day. The need is taken to start then too.
	start := n.period.from
	if n.Prices.Offers == nil {
		n.priceBlocksByRate(&p)
	} else {
		start = n.priceBlocksByOffer(&p)
	}
	for i, days := range lengths {
		p.bills = append(p.bills, bill{span: lasting(start, days), rate: p.rate.InstanceHour, binding: i == 0})
		start = start.AddDate(0, 0, days)
	}
	return p
}

func (n need) blockNotes(orders []Order, lengths []int) []string {
	notes := []string{"It is paid upfront, cannot be cancelled, and can sell out. AWS ends its instances when it ends."}
	if len(orders) > 1 {
		var sizes []string
		for _, order := range orders {
			sizes = append(sizes, fmt.Sprint(order.Count))
		}
		notes = append(notes, fmt.Sprintf(
			"A block holds at most %d instances, so this is %d blocks (%s). "+
				"An offer for each does not prove stock for all.",
			catalog.Block.MaxInstances, len(orders), strings.Join(sizes, " + ")))
	}
	if len(lengths) > 1 {
		notes = append(notes, fmt.Sprintf("A block lasts at most %d days. The rest cannot be booked until %d days "+
			"before it starts, so it is priced at today's rate and is not assured.",
			catalog.Block.MaxDurationDays, catalog.Block.MaxLeadDays))
	}
	paidDays := 0
	for _, days := range lengths {
		paidDays += days
	}
	if paidDays > n.Days {
		notes = append(notes, fmt.Sprintf("Past %d days, blocks are sold by the week, so %d days are paid for.",
			catalog.Block.MaxDailyStepDays, paidDays))
	}
	return notes
}

func (n need) priceBlocksByRate(p *purchase) {
	p.rate = n.Prices.Block
	p.unpriced = "There is no offer and no rate for a block."
	if !n.blocksOnSale() {
		p.unpriced = fmt.Sprintf("AWS makes its offers from %s at 11:30 UTC, and there is no rate for a block.",
			date(p.orderAt))
	}
	for i := range p.orders {
		order := &p.orders[i]
		order.Start = n.period.from
		// The window has a day more, for the time of day at which blocks start.
		order.End = n.period.from.AddDate(0, 0, order.TermDays+1)
		order.MaxFee = math.Ceil(*cents(float64(order.Count*order.TermDays) * day.Hours() * p.rate.InstanceHour))
	}
}

// priceBlocksByOffer returns the start of the need, moved by the whole days that the offers are late.
func (n need) priceBlocksByOffer(p *purchase) time.Time {
	chosen := n.chooseOffers(p.orders)
	if chosen == nil {
		p.whyNot = []string{n.whyNoOffer()}
		return n.period.from
	}
	for i, offer := range chosen {
		order := &p.orders[i]
		order.Zone = offer.Zone
		order.Start = offer.Start.UTC()
		order.End = offer.End.UTC()
		order.MaxFee = math.Ceil(offer.Fee)
	}
	instanceHours := float64(n.count*p.termDays) * day.Hours()
	p.rate = Rate{InstanceHour: fees(chosen) / instanceHours, Source: "AWS's offer of " + date(n.now)}
	first := chosen[0]
	p.notes = append(p.notes, fmt.Sprintf("The offer is in %s, from %s to %s.",
		first.Zone, first.Start.UTC().Format(time.RFC3339), first.End.UTC().Format(time.RFC3339)))
	late := n.daysLate(first)
	if late > 0 {
		p.notes = append(p.notes, fmt.Sprintf("That is %s late. The gap is priced on demand, and is not held.",
			words.Count(late, "day")))
	}
	return n.period.from.AddDate(0, 0, late)
}

func (n need) daysLate(offer Offer) int { return int(offer.Start.Sub(n.period.from) / day) }

func (n need) allowedDaysLate() int {
	if n.Reason == decide.ReasonDeadline {
		return 0
	}
	return min(mostDaysLate, n.Days-1)
}

// chooseOffers gives an offer for each order, all in one zone from one time: the earliest day's, and then the cheapest.
func (n need) chooseOffers(orders []Order) []Offer {
	var sets [][]Offer
	for _, first := range n.offersFor(orders[0]) {
		inZone := n.Pool.Zone == "" || first.Zone == n.Pool.Zone || slices.Contains(n.Pool.Zones, first.Zone)
		if !inZone || n.daysLate(first) > n.allowedDaysLate() {
			continue
		}
		set := []Offer{first}
		for _, order := range orders[1:] {
			offers := n.offersFor(order)
			i := slices.IndexFunc(offers, func(o Offer) bool {
				return o.Zone == first.Zone && o.Start.Equal(first.Start)
			})
			if i >= 0 {
				set = append(set, offers[i])
			}
		}
		if len(set) == len(orders) {
			sets = append(sets, set)
		}
	}
	if len(sets) == 0 {
		return nil
	}
	return slices.MinFunc(sets, func(a, b []Offer) int {
		return cmp.Or(cmp.Compare(n.daysLate(a[0]), n.daysLate(b[0])), cmp.Compare(fees(a), fees(b)))
	})
}

func (n need) offersFor(order Order) []Offer {
	i := slices.IndexFunc(n.blockSearches(), func(search BlockSearch) bool { return search.Count == order.Count })
	if i < 0 || i >= len(n.Prices.Offers) {
		return nil
	}
	return n.Prices.Offers[i]
}

func (n need) whyNoOffer() string {
	why := fmt.Sprintf("AWS has no offer for all %d instances in %s from %s.",
		n.count, cmp.Or(n.Pool.Zone, n.Pool.Region), date(n.period.from))
	offers := slices.Concat(n.Prices.Offers...)
	if len(offers) == 0 {
		return why
	}
	nearest := slices.MinFunc(offers, func(a, b Offer) int { return a.Start.Compare(b.Start) })
	return fmt.Sprintf("%s Its earliest is in %s, from %s.", why, nearest.Zone, date(nearest.Start))
}

func fees(offers []Offer) float64 {
	total := 0.0
	for _, offer := range offers {
		total += offer.Fee
	}
	return total
}
