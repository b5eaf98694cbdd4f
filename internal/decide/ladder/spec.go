package ladder

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

const (
	day       = 24 * time.Hour
	dayHours  = 24
	weekHours = 7 * dayHours

	// DefaultTermDays is 26 weeks, which the gate allows. A Savings Plan runs for a year or for three.
	DefaultTermDays   = 182
	yearPlanDays      = 365
	threeYearPlanDays = 3 * yearPlanDays
	minTermDays       = 7
	maxTermDays       = 5 * 366

	// SpendUnit is On-Demand dollars an hour, which Savings Plans are bought against.
	SpendUnit = string(catalog.HourlySpend)
	cent      = 0.01
	// maxRate is far above any price, and keeps every sum of money finite.
	maxRate = 1e9
)

// Limit is the most that a ladder holds.
type Limit string

// The limits.
const (
	// FloorLimit holds no more than the floor, which the gate allows.
	FloorLimit Limit = "floor"
	// ForecastLimit holds up to the forecast, which saves more and needs a waiver above the floor.
	ForecastLimit Limit = "forecast"
)

// Spec is a ladder's terms, and what is known. Rates are per unit and hour.
type Spec struct {
	History       usage.History `json:"history"`
	OnDemandRate  float64       `json:"on_demand_rate"`
	CommittedRate float64       `json:"committed_rate"`
	TermDays      int           `json:"term_days"`
	Limit         Limit         `json:"limit"`
	Held          []Held        `json:"held"`
	// HeldDiscount is that of each held Savings Plan that states none of its own. It is 0 if it is not known.
	HeldDiscount float64 `json:"held_discount"`
	// MaxIgnoredHours is how many skipped or excluded hours the reviewers allow in a floor.
	MaxIgnoredHours int `json:"max_ignored_hours"`
	// HeldDoubts are reasons to think that Held is not all that is held. With any, there is no advice.
	HeldDoubts []string `json:"-"`
	// HistoryIsInPlan says that the gate will see the whole history's floor, and not only that of the last 90 days.
	HistoryIsInPlan bool `json:"-"`
}

func (s Spec) withDefaults() Spec {
	s.Limit = cmp.Or(s.Limit, FloorLimit)
	if s.countsSpend() {
		s.TermDays = cmp.Or(s.TermDays, yearPlanDays)
	}
	s.TermDays = cmp.Or(s.TermDays, DefaultTermDays)
	return s
}

// CheckTerm refuses a term that no ladder can be built from.
func CheckTerm(days int) error {
	if days < minTermDays || days > maxTermDays {
		return fmt.Errorf("the term must be from %d days, the time between purchases, to %d, and is %d: "+
			"write six months as %d", minTermDays, maxTermDays, days, DefaultTermDays)
	}
	return nil
}

func (s Spec) validate() error {
	for _, rate := range []float64{s.OnDemandRate, s.CommittedRate} {
		isPrice := rate > 0 && rate <= maxRate
		if !isPrice {
			return fmt.Errorf("a rate is a price above 0 for one unit and hour, not %v: "+
				"spread an upfront fee over the hours of its term", rate)
		}
	}
	if s.Limit != FloorLimit && s.Limit != ForecastLimit {
		return fmt.Errorf("the limit is floor or forecast, not %q", s.Limit)
	}
	if s.MaxIgnoredHours < 0 {
		return errors.New("the most hours to ignore cannot be negative")
	}
	if len(s.History.Hours) < floorHours {
		return fmt.Errorf("a ladder needs %d days of history, as the gate does, and there are %s: "+
			"measure a longer window. Its replay starts after %d",
			usage.DefaultWindowDays, words.Count(len(s.History.Hours)/dayHours, "day"), warmUpHours/dayHours)
	}
	err := s.checkDiscount(s.HeldDiscount)
	if err != nil {
		return err
	}
	for i, held := range s.Held {
		err = cmp.Or(s.checkHeld(held), s.checkDiscount(held.Discount))
		if err != nil {
			return fmt.Errorf("holding %d: %w", i+1, err)
		}
	}
	return CheckTerm(s.TermDays)
}

func (s Spec) countsSpend() bool { return s.History.Unit == SpendUnit }

// breakEven is the share of its hours in which a unit must be busy to pay.
func (s Spec) breakEven() float64 { return s.CommittedRate / s.OnDemandRate }

func (s Spec) term() time.Duration { return time.Duration(s.TermDays) * day }

func (s Spec) timeOf(hour int) time.Time {
	return s.History.Start.UTC().Add(time.Duration(hour) * time.Hour)
}

func (s Spec) dataEnd() time.Time { return s.timeOf(len(s.History.Hours)) }

// step is the least that can be bought: a cent of spend, the pool's smallest instance, or else one unit.
func (s Spec) step() float64 {
	switch {
	case s.countsSpend():
		return cent
	case len(s.History.UnitsPerInstance) > 0:
		return slices.Min(slices.Collect(maps.Values(s.History.UnitsPerInstance)))
	}
	return 1
}

// commitmentFor is the Savings Plan that covers so many On-Demand dollars an hour.
func (s Spec) commitmentFor(quantity float64) float64 { return roundDown(quantity*s.breakEven(), cent) }

// slack keeps a quotient that should be whole, and comes out just beside it, from moving by a step.
const slack = 1e-9

func roundDown(value, step float64) float64 {
	return decimal.Round(math.Floor(decimal.Round(value)/step+slack) * step)
}

func roundUp(value, step float64) float64 {
	return decimal.Round(max(0, math.Ceil(decimal.Round(value)/step-slack)) * step)
}
