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
	Saving, HindsightSaving, OnDemandCost float64
}

// Decisions sizes a commitment at each decision from the hours before it alone.
//
// Without tranches, each commitment is judged as if it were the only one. With them, each buys at most its part
// of the rule's quantity, on top of those that have yet to expire.
func (s BacktestSpec) Decisions(rule Rule, termDays int, tranches bool) []Decision {
	s = s.withDefaults()
	// An hour that was skipped or excluded has a mean of 0.
	demand := make(Demand, len(s.History.Hours))
	for i, hour := range s.History.Hours {
		demand[i] = hour.Mean
	}
	termHours := termDays * dayHours
	// part is the share of the whole that one tranche stands for, and held what earlier ones cover in each hour.
	part := min(1, float64(s.EveryDays)/float64(termDays))
	held := make([]float64, len(demand))

	var decisions []Decision
	for _, at := range s.decisionHours(termDays) {
		ahead := demand[at : at+termHours]
		d := Decision{
			Hour:            at,
			Quantity:        s.quantity(rule, demand, at),
			HindsightSaving: ahead.Saving(ahead.Best(s.breakEven()), s.breakEven()),
			OnDemandCost:    ahead.Total(),
		}
		if tranches {
			shortfall := d.Quantity - held[at]
			d.Quantity = max(0, min(shortfall, math.Ceil(d.Quantity*part)))
			d.HindsightSaving *= part
			d.OnDemandCost *= part
			ahead = stack(ahead, held[at:at+termHours], d.Quantity)
		}
		d.Saving = ahead.Saving(d.Quantity, s.breakEven())
		decisions = append(decisions, d)
	}
	return decisions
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
