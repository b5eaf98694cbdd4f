package decide

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// forecastTolerance is how far an earlier forecast may be out before it is flagged.
const forecastTolerance = 0.15

// PlannedMonth is a month of an earlier ramp's schedule.
type PlannedMonth struct {
	Month  string `json:"month"`
	Needed int64  `json:"needed"`
}

// ReviewedMonth sets an earlier forecast beside what happened, in instances.
type ReviewedMonth struct {
	Month    string `json:"month"`
	Forecast int64  `json:"forecast"`
	// Actual is the month's peak with this ramp's buffer, which is how a forecast is stated.
	Actual int64 `json:"actual"`
	// Error is above 0 for a forecast that was too high.
	Error int64 `json:"error"`
}

// addReview compares the months of the earlier forecast that the history has whole.
func (r *RampResult) addReview(spec RampSpec) error {
	r.Review = []ReviewedMonth{}
	if len(spec.EarlierForecast) == 0 {
		return nil
	}
	if spec.History == nil {
		return errors.New("earlier_forecast needs a history to be compared with")
	}
	planned := map[time.Time]int64{}
	var starts []time.Time
	for _, month := range spec.EarlierForecast {
		start, err := time.Parse(monthLayout, month.Month)
		if err != nil {
			return fmt.Errorf("earlier_forecast: %q is not a month: write it like 2026-03", month.Month)
		}
		if slices.Contains(starts, start) {
			return fmt.Errorf("earlier_forecast has %s twice: give one forecast", month.Month)
		}
		planned[start] = month.Needed
		starts = append(starts, start)
	}

	slices.SortFunc(starts, time.Time.Compare)
	for _, start := range starts {
		demand := demandInMonth(*spec.History, start)
		if len(demand) == 0 {
			continue
		}
		peakInstances := slices.Max(demand) / spec.History.UnitsPerInstance[spec.InstanceType]
		actual := decimal.Ceil(peakInstances * spec.buffer())
		r.Review = append(r.Review, ReviewedMonth{
			Month:    start.Format(monthLayout),
			Forecast: planned[start],
			Actual:   actual,
			Error:    planned[start] - actual,
		})
	}
	r.flagReview()
	return nil
}

// demandInMonth is empty unless the history spans the month, since a part of it may miss the peak.
func demandInMonth(history usage.History, start time.Time) Demand {
	from := int(start.Sub(history.Start).Hours())
	until := int(start.AddDate(0, 1, 0).Sub(history.Start).Hours())
	if from < 0 || until > len(history.Hours) {
		return nil
	}
	return usage.History{Hours: history.Hours[from:until]}.Means()
}

// flagReview goes by the latest month, where an error in the growth has had longest to show.
func (r *RampResult) flagReview() {
	if len(r.Review) == 0 {
		r.Caveats = append(r.Caveats, "The history spans no whole month of earlier_forecast, so nothing was compared.")
		return
	}
	latest := r.Review[len(r.Review)-1]
	// One instance is only rounding.
	tolerance := max(1, forecastTolerance*float64(latest.Actual))
	compared := fmt.Sprintf("The earlier forecast for %s was %s, and %d were needed.",
		latest.Month, words.Count(int(latest.Forecast), "instance"), latest.Actual)
	switch {
	case float64(latest.Error) > tolerance:
		r.raise("earlier_forecast_high", compared+" Check that this one does not rest on the same hopes.")
	case float64(-latest.Error) > tolerance:
		r.raise("earlier_forecast_low", compared+" Check that this one has the growth that it missed.")
	}
}
