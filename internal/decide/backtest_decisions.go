package decide

import (
	"cmp"
	"math"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// Rule is a way to size a commitment from the days before it.
type Rule string

// The rules that a backtest replays.
const (
	FloorRule      Rule = "floor"
	PercentileRule Rule = "percentile"
	MeanRule       Rule = "mean"
	ForecastRule   Rule = "forecast"
)

// Rules lists every Rule.
var Rules = []Rule{FloorRule, PercentileRule, MeanRule, ForecastRule}

// Decision is one commitment, and what came of it.
type Decision struct {
	// Hour is counted from the start of the history.
	Hour     int
	Quantity float64
	// These are in on-demand unit-hours. HindsightSaving is that of the best quantity for the term.
	// A tranche has none, since the best ladder is found for all the tranches together. Its OnDemandCost runs up to
	// the next decision, so that the tranches' costs add up to the whole bill.
	Saving, HindsightSaving, OnDemandCost float64
}

// Decisions sizes a commitment at each decision from the hours before it alone.
//
// Without tranches, each commitment is judged as if it were the only one. With them, each buys at most its part
// of the rule's quantity, on top of those that have yet to expire.
func (s BacktestSpec) Decisions(rule Rule, termDays int, tranches bool) []Decision {
	s = s.withDefaults()
	demand := s.demand()
	termHours := termDays * dayHours
	// part is the share of the whole that one tranche stands for, and held what earlier ones cover in each hour.
	part := min(1, float64(s.EveryDays)/float64(termDays))
	held := make([]float64, len(demand))

	var decisions []Decision
	hours := s.decisionHours(termDays)
	for i, at := range hours {
		ahead := demand[at : at+termHours]
		d := Decision{Hour: at, Quantity: s.quantity(rule, demand, at), OnDemandCost: ahead.Total()}
		if tranches {
			shortfall := d.Quantity - held[at]
			d.Quantity = max(0, min(shortfall, math.Ceil(d.Quantity*part)))
			if i+1 < len(hours) {
				d.OnDemandCost = demand[at:hours[i+1]].Total()
			}
			ahead = stack(ahead, held[at:at+termHours], d.Quantity)
		} else {
			d.HindsightSaving = ahead.Saving(ahead.Best(s.breakEven()), s.breakEven())
		}
		d.Saving = ahead.Saving(d.Quantity, s.breakEven())
		decisions = append(decisions, d)
	}
	return decisions
}

// bestLadderSaving is that of the best tranches that could have been bought at the same decisions.
func (s BacktestSpec) bestLadderSaving(termDays int) float64 {
	demand, starts, termHours := s.demand(), s.decisionHours(termDays), termDays*dayHours
	bought := demand.BestLadder(starts, termHours, s.breakEven(), 1)
	saving := 0.0
	for hour, held := range demand.HeldEachHour(starts, bought, termHours) {
		saving += min(held, demand[hour]) - held*s.breakEven()
	}
	return saving
}

// demand has 0 for an hour that was skipped or excluded.
func (s BacktestSpec) demand() Demand {
	demand := make(Demand, len(s.History.Hours))
	for i, hour := range s.History.Hours {
		demand[i] = hour.Mean
	}
	return demand
}

func (s BacktestSpec) breakEven() float64 { return s.CommittedRate / s.OnDemandRate }

// decisionHours are those with a whole lookback before them, and a whole term after.
func (s BacktestSpec) decisionHours(termDays int) []int {
	var hours []int
	last := len(s.History.Hours) - termDays*dayHours
	for at := s.LookbackDays * dayHours; at <= last; at += s.EveryDays * dayHours {
		hours = append(hours, at)
	}
	return hours
}

func (s BacktestSpec) quantity(rule Rule, demand Demand, at int) float64 {
	from := at - s.LookbackDays*dayHours
	known := demand[from:at]
	switch rule {
	case FloorRule:
		hours := s.History.Hours[from:at]
		lowest := slices.MinFunc(hours, func(a, b usage.Hour) int { return cmp.Compare(a.Min, b.Min) })
		return math.Floor(lowest.Min)
	case PercentileRule:
		return math.Floor(known.Percentile(s.Percentile / 100))
	case MeanRule:
		return math.Round(known.Mean())
	}
	return known.Forecast(s.breakEven())
}

// stack adds a tranche to what is held, and returns the demand that earlier tranches left for it.
func stack(demand Demand, held []float64, quantity float64) Demand {
	left := make(Demand, len(demand))
	for i := range demand {
		left[i] = max(0, demand[i]-held[i])
		held[i] += quantity
	}
	return left
}
