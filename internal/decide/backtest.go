package decide

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// Rules are the ways to size a commitment that a backtest replays.
var Rules = []string{"floor", "percentile", "mean", "forecast"}

// Trial is what to replay. A field that is zero has its default.
type Trial struct {
	History       usage.History `json:"history"`
	OnDemandRate  float64       `json:"on_demand_rate"`
	CommittedRate float64       `json:"committed_rate"`
	TermDays      []int         `json:"term_days"`
	LookbackDays  int           `json:"lookback_days"`
	EveryDays     int           `json:"every_days"`
	Percentile    float64       `json:"percentile"`
}

// Decision is one commitment, and what came of it. Amounts are in on-demand unit-hours.
type Decision struct {
	Hour                                  int
	Quantity, Saving, Hindsight, OnDemand float64
}

// Outcome sums the decisions of one rule and term.
type Outcome struct {
	Rule           string  `json:"rule"`
	TermDays       int     `json:"term_days"`
	Tranches       bool    `json:"tranches"`
	Decisions      int     `json:"decisions"`
	Commitments    int     `json:"commitments"`
	SavingShare    float64 `json:"saving_share"`
	HindsightShare float64 `json:"hindsight_share"`
	Losses         int     `json:"losses"`
	LossShare      float64 `json:"loss_share"`
	WorstLoss      float64 `json:"worst_loss"`
}

// Backtest is the outcomes of a trial.
type Backtest struct {
	TermDays     []int     `json:"term_days"`
	LookbackDays int       `json:"lookback_days"`
	EveryDays    int       `json:"every_days"`
	Percentile   float64   `json:"percentile"`
	Results      []Outcome `json:"results"`
	Caveats      []string  `json:"caveats"`
}

func (t Trial) withDefaults() Trial {
	t.LookbackDays, t.EveryDays, t.Percentile = cmp.Or(t.LookbackDays, usage.DefaultWindowDays), cmp.Or(t.EveryDays, 30), cmp.Or(t.Percentile, 10)
	if len(t.TermDays) == 0 {
		t.TermDays = []int{90, 180, 360}
	}
	return t
}

// Replay runs every rule over every term that the history is long enough for.
func Replay(t Trial) (Backtest, error) {
	t = t.withDefaults()
	if err := (Quote{OnDemandRate: t.OnDemandRate, CommittedRate: t.CommittedRate}).validate(); err != nil {
		return Backtest{}, err
	}
	if min(t.LookbackDays, t.EveryDays, slices.Min(t.TermDays)) < 1 || max(t.LookbackDays, t.EveryDays, slices.Max(t.TermDays)) > usage.MaxDays || !(t.Percentile > 0 && t.Percentile <= 100) {
		return Backtest{}, errors.New("days must be from 1 to 20 years, and the percentile above 0 and at most 100")
	}
	b := Backtest{TermDays: t.TermDays, LookbackDays: t.LookbackDays, EveryDays: t.EveryDays, Percentile: t.Percentile, Caveats: []string{}}
	for _, term := range t.TermDays {
		decisions := len(t.Decide("floor", term, false))
		switch {
		case decisions == 0:
			b.Caveats = append(b.Caveats, fmt.Sprintf("A term of %d days needs %d days of history, and there are %d.", term, t.LookbackDays+term, len(t.History.Hours)/dayHours))
			continue
		case (decisions-1)*t.EveryDays < 2*term:
			b.Caveats = append(b.Caveats, fmt.Sprintf("The terms of %d days mostly overlap, so they are little more than one observation.", term))
		}
		for _, tranches := range []bool{false, true} {
			for _, rule := range Rules {
				outcome := Tally(t.Decide(rule, term, tranches), t.OnDemandRate)
				outcome.Rule, outcome.TermDays, outcome.Tranches = rule, term, tranches
				b.Results = append(b.Results, outcome)
			}
		}
	}
	if len(b.Results) == 0 {
		return b, fmt.Errorf("%s Measure a longer window, or try a shorter term or lookback", b.Caveats[0])
	}
	if slices.ContainsFunc(t.History.Hours, func(h usage.Hour) bool { return !h.Present }) {
		b.Caveats = append(b.Caveats, "Skipped and excluded hours count as 0, since a commitment is paid for in them too.")
	}
	return b, nil
}

// Decide sizes a commitment at each decision from the hours before it alone. Without tranches each is judged as if it were the only one.
// With them, each buys at most its part of the rule's quantity, on top of those that have yet to expire.
func (t Trial) Decide(rule string, termDays int, tranches bool) (decisions []Decision) {
	t = t.withDefaults()
	ratio, term, every := t.CommittedRate/t.OnDemandRate, termDays*dayHours, t.EveryDays*dayHours
	demand, held := make(Demand, len(t.History.Hours)), make([]float64, len(t.History.Hours))
	for i, hour := range t.History.Hours {
		demand[i] = hour.Mean
	}
	for at := t.LookbackDays * dayHours; at+term <= len(demand); at += every {
		from, ahead := at-t.LookbackDays*dayHours, demand[at:at+term]
		d := Decision{Hour: at, Quantity: t.size(rule, t.History.Hours[from:at], demand[from:at], ratio), Hindsight: ahead.Saving(ahead.Best(ratio), ratio), OnDemand: ahead.Total()}
		if tranches {
			part := min(1, float64(every)/float64(term))
			d.Quantity, d.Hindsight, d.OnDemand = max(0, min(d.Quantity-held[at], math.Ceil(d.Quantity*part))), d.Hindsight*part, d.OnDemand*part
			ahead = slices.Clone(ahead)
			for i := range ahead {
				ahead[i], held[at+i] = max(0, ahead[i]-held[at+i]), held[at+i]+d.Quantity
			}
		}
		d.Saving = ahead.Saving(d.Quantity, ratio)
		decisions = append(decisions, d)
	}
	return decisions
}

func (t Trial) size(rule string, hours []usage.Hour, known Demand, ratio float64) float64 {
	switch rule {
	case "floor":
		return math.Floor(slices.MinFunc(hours, func(a, b usage.Hour) int { return cmp.Compare(a.Min, b.Min) }).Min)
	case "percentile":
		return math.Floor(known.Percentile(t.Percentile / 100))
	case "mean":
		return math.Round(known.Mean())
	}
	return known.Forecast(ratio)
}

// Tally sums decisions, which may come from several fleets.
func Tally(decisions []Decision, onDemandRate float64) Outcome {
	o := Outcome{Decisions: len(decisions)}
	var saving, hindsight, onDemand float64
	for _, d := range decisions {
		saving, hindsight, onDemand = saving+d.Saving, hindsight+d.Hindsight, onDemand+d.OnDemand
		if d.Quantity > 0 {
			o.Commitments++
		}
		if decimal.Round(d.Saving) < 0 {
			o.Losses, o.WorstLoss = o.Losses+1, max(o.WorstLoss, decimal.Round(-d.Saving*onDemandRate))
		}
	}
	o.SavingShare, o.HindsightShare, o.LossShare = share(saving, onDemand), share(saving, hindsight), share(float64(o.Losses), float64(o.Commitments))
	return o
}

// share is 0 of nothing.
func share(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return decimal.Round(part / whole)
}
