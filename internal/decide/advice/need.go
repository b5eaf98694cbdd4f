package advice

import (
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
)

// need is a request that has been checked and sized.
type need struct {
	Request
	now    time.Time
	period span

	unit string
	// size is the units in one instance.
	size float64
	outlook
	falling bool
	// trend is nil unless the floor is falling steadily.
	trend *trend
	// renews is true if the start was moved to the end of a holding, later on the same day.
	renews bool
	floor  *float64
	held   []Holding
	count  int
}

func newNeed(request Request, now time.Time) (need, error) {
	now = now.UTC().Truncate(time.Second)
	err := request.validate(now)
	if err != nil {
		return need{}, err
	}
	// A need that starts today starts with the hour that is under way.
	start := later(request.Start.UTC(), now.Truncate(time.Hour))
	n := need{
		Request: request,
		now:     now,
		period:  lasting(start, request.Days),
		unit:    string(catalog.Instance),
		size:    1,
		outlook: outlook{demand: decide.Demand{float64(request.Count)}},
		count:   request.Count,
	}
	if request.History != nil {
		n.unit = request.History.Unit
		n.size = UnitsPerInstance(request.History, request.Pool.InstanceType)
		n.outlook = outlookOf(*request.History)
		n.falling = decide.Demand(request.History.Means()).Falling()
		n.floor = new(request.History.Floor())
	}
	n.applyReviewersFloor()
	n.held = n.holdingsInPool()
	n.startWhereHoldingsEnd()
	n.trend = n.floorTrend()
	n.falling = n.falling || n.floorFallsSteeply()
	if request.Count == 0 {
		room := max(0, *n.floor-n.mostHeld(n.period))
		n.count = int(decimal.Floor(room / n.size))
	}
	return n, decide.CheckCount(n.count)
}

// startWhereHoldingsEnd keeps a holding that ends during the first day, as every block does, from standing in the way
// of its own renewal. A count that fits beside it starts as asked.
func (n *need) startWhereHoldingsEnd() {
	if n.Count > 0 && n.overFloor(n.Count, n.period) == 0 {
		return
	}
	for _, holding := range n.held {
		endsLaterThatDay := holding.End != nil && holding.End.After(n.period.from) &&
			date(*holding.End) == date(n.period.from)
		if endsLaterThatDay {
			n.period = lasting(holding.End.UTC(), n.Days)
			n.renews = true
		}
	}
}

func (n *need) applyReviewersFloor() {
	if n.Reviewers == nil || n.Reviewers.Floor == nil {
		return
	}
	theirs := decimal.Round(*n.Reviewers.Floor * n.size)
	if n.floor == nil || theirs < *n.floor {
		n.floor = &theirs
	}
}

// quantity is the order in the history's unit.
func (n need) quantity() float64 { return decimal.Round(float64(n.count) * n.size) }

// scarce is true if capacity may not be there on the day.
func (n need) scarce() bool {
	return n.Reason == decide.ReasonDeadline || n.unit == string(catalog.GPU) || decide.Scarce(n.Pool.InstanceType)
}

// daysBeforeStart is never in the past.
func (n need) daysBeforeStart(days int) time.Time {
	return later(n.now.Truncate(time.Hour), n.period.from.AddDate(0, 0, -days))
}

// immediateOrder is when to order what bills from its order. A scarce type leaves time to try again.
func (n need) immediateOrder() time.Time {
	if !n.scarce() {
		return n.period.from
	}
	return n.daysBeforeStart(decide.ScarceLeadDays)
}
