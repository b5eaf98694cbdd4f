package ladder

import (
	"math"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// The policy's settings. The ladder guide says how they were chosen.
const (
	// RecentHours are taken to show what the term will be like.
	RecentHours = 2 * weekHours
	// caution takes a lower percentile of them than would be best if that were sure.
	caution = 0.8
	// A fall is carried forward once for each fallDays of the term. Under stopBelow, nothing is bought.
	fallDays  = 182
	stopBelow = 0.7
	// weeklyShare of the target, rounded up, is the most that one week buys, so that it cannot all end in one week.
	weeklyShare = 0.25
	// A purchase that is queued to start within queuedDays counts as this week's.
	queuedDays = 28
)

const (
	floorHours = usage.DefaultWindowDays * dayHours
	// monthHours is whole weeks, so that each month has the same number of weekends.
	monthHours = 4 * weekHours
)

// outlook is what the 90 days before a decision say.
type outlook struct {
	floor, forecast, target float64
	// trend is the last week's mean over that of the best recent month, and at most 1.
	trend        float64
	hasDropped   bool
	ignoredHours int
}

// outlookAt reads no hour from this one on, which is what keeps the future out of the replay.
func (s Spec) outlookAt(hour int) outlook {
	known := usage.History{Hours: s.History.Hours[hour-floorHours : hour]}
	demand := decide.Demand(known.Means())
	o := outlook{trend: 1, ignoredHours: floorHours - len(demand)}
	if len(demand) == 0 {
		return o
	}
	o.floor = known.Floor()
	o.trend = trendOf(demand)
	o.hasDropped = demand.HasDropped()

	discount := 1 - s.breakEven()
	if discount > 0 && o.trend >= stopBelow && !o.hasDropped {
		// A unit pays while it is busy for the break-even share of its hours, so the discount is the percentile.
		level := last(demand, RecentHours).Percentile(caution * discount)
		afterFall := math.Pow(o.trend, float64(s.TermDays)/fallDays)
		o.forecast = roundDown(level*afterFall, s.step())
	}
	o.target = o.forecast
	if s.Limit == FloorLimit {
		o.target = min(o.forecast, roundDown(o.floor, s.step()))
	}
	return o
}

func last(demand decide.Demand, hours int) decide.Demand { return demand[max(0, len(demand)-hours):] }

func trendOf(demand decide.Demand) float64 {
	bestMonth := 0.0
	for month := range slices.Chunk(last(demand, 3*monthHours), monthHours) {
		bestMonth = max(bestMonth, month.Mean())
	}
	if bestMonth == 0 {
		return 1
	}
	return min(1, decimal.Round(last(demand, weekHours).Mean()/bestMonth))
}

// topUp is what to buy at a time: what the target lacks, up to a week's share of it.
func (s Spec) topUp(o outlook, held holdings, at time.Time) float64 {
	lacking := o.target - held.mostBetween(at, at.Add(s.term()))
	// A term of under four weeks could never reach the target by quarters.
	share := max(weeklyShare, 1/float64(s.TermDays/7))
	leftThisWeek := roundUp(o.target*share, s.step()) - held.boughtThisWeek(at)
	return roundDown(max(0, min(lacking, leftThisWeek)), s.step())
}
