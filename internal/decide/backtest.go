package decide

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// The defaults of a BacktestSpec.
const (
	DefaultLookbackDays = usage.DefaultWindowDays
	DefaultEveryDays    = 30
	DefaultPercentile   = 10
)

// A caller that has no prices can assume these rates, and add the caveat.
const (
	AssumedOnDemandRate  = 1
	AssumedCommittedRate = 0.75
	AssumedRatesCaveat   = "No rates were given, so this takes a 25% discount, and losses are in on-demand unit-hours."
)

// BacktestWindowDays takes in all of most sources.
const BacktestWindowDays = 5 * 365

// BacktestWindow lengthens a floor's window, since a backtest takes all the history that there is.
func BacktestWindow(window usage.Window) usage.Window {
	window.Days = max(window.Days, BacktestWindowDays)
	return window
}

// DefaultTermDays are the terms that a backtest tries unless it is given others.
func DefaultTermDays() []int { return []int{90, 180, 360} }

// planTermDays are the terms for which Savings Plans are sold.
func planTermDays() []int { return []int{365, 1095} }

// BacktestSpec is what to replay. A field that is zero has its default.
type BacktestSpec struct {
	History       usage.History `json:"history"`
	OnDemandRate  float64       `json:"on_demand_rate"`
	CommittedRate float64       `json:"committed_rate"`
	TermDays      []int         `json:"term_days"`
	LookbackDays  int           `json:"lookback_days"`
	EveryDays     int           `json:"every_days"`
	Percentile    float64       `json:"percentile"`
}

// BacktestResult has an outcome for each term, way of buying and rule.
type BacktestResult struct {
	TermDays     []int     `json:"term_days"`
	LookbackDays int       `json:"lookback_days"`
	EveryDays    int       `json:"every_days"`
	Percentile   float64   `json:"percentile"`
	Results      []Outcome `json:"results"`
	Caveats      []string  `json:"caveats"`
	// Recommended saved the most of what the gate allows, and is nil if none of that saved. Advice says so in words.
	Recommended *Outcome `json:"recommended"`
	Advice      string   `json:"advice"`
}

// Outcome sums the decisions of one rule and term.
type Outcome struct {
	Rule           Rule    `json:"rule"`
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

// Backtest replays every rule over every term that the history is long enough for.
func Backtest(spec BacktestSpec) (BacktestResult, error) {
	spec = spec.withDefaults()
	err := spec.validate()
	if err != nil {
		return BacktestResult{}, err
	}
	r := BacktestResult{
		TermDays:     spec.TermDays,
		LookbackDays: spec.LookbackDays,
		EveryDays:    spec.EveryDays,
		Percentile:   spec.Percentile,
		Caveats:      []string{},
	}
	for _, term := range spec.TermDays {
		r.addTerm(spec, term)
	}
	if len(r.Results) == 0 {
		return BacktestResult{}, fmt.Errorf(
			"%s Measure a longer window, or try a shorter term or lookback", r.Caveats[0])
	}
	if countsSpend(spec.History) {
		r.addPlanChoice()
	} else {
		r.addChoice()
	}
	if slices.ContainsFunc(spec.History.Hours, func(hour usage.Hour) bool { return !hour.Present }) {
		r.Caveats = append(r.Caveats,
			"Skipped and excluded hours count as 0, since a commitment is paid for in them too.")
	}
	return r, nil
}

func (s BacktestSpec) withDefaults() BacktestSpec {
	s.LookbackDays = cmp.Or(s.LookbackDays, DefaultLookbackDays)
	s.EveryDays = cmp.Or(s.EveryDays, DefaultEveryDays)
	s.Percentile = cmp.Or(s.Percentile, DefaultPercentile)
	if len(s.TermDays) == 0 && countsSpend(s.History) {
		s.TermDays = planTermDays()
	}
	if len(s.TermDays) == 0 {
		s.TermDays = DefaultTermDays()
	}
	return s
}

func (s BacktestSpec) validate() error {
	err := checkRates(s.OnDemandRate, s.CommittedRate)
	if err != nil {
		return err
	}
	days := append([]int{s.LookbackDays, s.EveryDays}, s.TermDays...)
	daysInRange := slices.Min(days) >= 1 && slices.Max(days) <= usage.MaxDays
	percentileInRange := s.Percentile > 0 && s.Percentile <= 100
	if !daysInRange || !percentileInRange {
		return errors.New("days must be from 1 to 20 years, and the percentile above 0 and at most 100")
	}
	return nil
}

func (r *BacktestResult) addTerm(spec BacktestSpec, termDays int) {
	decisions := len(spec.decisionHours(termDays))
	if decisions == 0 {
		r.Caveats = append(r.Caveats, fmt.Sprintf("A term of %d days needs %d days of history, and there are %d.",
			termDays, spec.LookbackDays+termDays, len(spec.History.Hours)/dayHours))
		return
	}
	daysFromFirstToLast := (decisions - 1) * spec.EveryDays
	if daysFromFirstToLast < 2*termDays {
		r.Caveats = append(r.Caveats,
			fmt.Sprintf("The terms of %d days mostly overlap, so they are little more than one observation.", termDays))
	}
	bestLadderSaving := decimal.Round(spec.bestLadderSaving(termDays))
	for _, tranches := range []bool{false, true} {
		for _, rule := range Rules {
			made := spec.Decisions(rule, termDays, tranches)
			outcome := Summarize(made, spec.OnDemandRate)
			if tranches {
				outcome.HindsightShare = share(totalSaving(made), bestLadderSaving)
			}
			outcome.Rule = rule
			outcome.TermDays = termDays
			outcome.Tranches = tranches
			r.Results = append(r.Results, outcome)
		}
	}
}

func totalSaving(decisions []Decision) float64 {
	saving := 0.0
	for _, d := range decisions {
		saving += d.Saving
	}
	return saving
}

// Summarize sums decisions, which may come from several fleets.
func Summarize(decisions []Decision, onDemandRate float64) Outcome {
	o := Outcome{Decisions: len(decisions)}
	saving := totalSaving(decisions)
	var hindsight, onDemand float64
	for _, d := range decisions {
		hindsight += d.HindsightSaving
		onDemand += d.OnDemandCost
		if d.Quantity > 0 {
			o.Commitments++
		}
		if decimal.Round(d.Saving) < 0 {
			o.Losses++
			o.WorstLoss = max(o.WorstLoss, decimal.Round(-d.Saving*onDemandRate))
		}
	}
	o.SavingShare = share(saving, onDemand)
	o.HindsightShare = share(saving, hindsight)
	o.LossShare = share(float64(o.Losses), float64(o.Commitments))
	return o
}
