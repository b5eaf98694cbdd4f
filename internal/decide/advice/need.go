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
	size    float64
	demand  decide.Demand
	falling bool
	floor   *float64
	held    []Holding
	count   int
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
		demand:  decide.Demand{float64(request.Count)},
		count:   request.Count,
	}
	if request.History != nil {
		n.unit = request.History.Unit
		n.size = UnitsPerInstance(request.History, request.Pool.InstanceType)
		n.demand = request.History.Means()
		n.falling = n.demand.Falling()
		n.floor = new(request.History.Floor())
	}
	n.applyReviewersFloor()
	n.held = n.holdingsInPool()
	if request.Count == 0 {
		room := max(0, *n.floor-n.mostHeld(n.period))
		n.count = int(decimal.Floor(room / n.size))
	}
	return n, decide.CheckCount(n.count)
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
