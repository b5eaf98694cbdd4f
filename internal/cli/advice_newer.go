package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// checkNewerUsage refuses a window that was ended before usage that would have changed the advice.
func (r usageRequest) checkNewerUsage(ctx context.Context, measured measure.Measurement, now time.Time) error {
	end := measured.WindowEnd
	if r.window.End.IsZero() || now.Sub(end) < time.Hour {
		return nil
	}
	latest, err := r.measureSince(ctx, end, now)
	if err != nil {
		return fmt.Errorf("the usage after --window-end could not be checked: %w", err)
	}
	if !latest.WindowEnd.After(end) {
		return nil
	}
	const remedy = "Leave out --window-end. If that was an outage, leave it out with --exclude"
	lowest, lowestAt := measured.Floor, time.Time{}
	for i, hour := range latest.History.Hours {
		at := latest.History.Start.Add(time.Duration(i) * time.Hour)
		if hour.Present && !at.Before(end) && hour.Min < lowest {
			lowest, lowestAt = hour.Min, at
		}
	}
	unit := string(measured.Unit)
	if !lowestAt.IsZero() {
		return fmt.Errorf("no advice, since --window-end hides newer usage: it fell to %s at %s, "+
			"under the window's floor of %s. %s",
			words.Amount(lowest, unit), lowestAt.Format(time.RFC3339), words.Amount(measured.Floor, unit), remedy)
	}
	wasFalling := decide.Demand(measured.History.Means()).Falling()
	if !wasFalling && decide.Demand(latest.History.Means()).Falling() {
		return fmt.Errorf("no advice, since --window-end hides newer usage, in which demand is falling. %s", remedy)
	}
	return nil
}

// measureSince measures up to the end of the source, and back to a time at the least. A forecast does not count.
func (r usageRequest) measureSince(ctx context.Context, since, now time.Time) (measure.Measurement, error) {
	daysSince := int(now.Sub(since).Hours()/24) + 1
	r.window.Days = min(usage.MaxDays, max(r.window.Days, daysSince))
	r.window.End = time.Time{}
	latest, err := r.measure(ctx)
	if err != nil || !latest.WindowEnd.After(now) {
		return latest, err
	}
	r.window.End = now
	return r.measure(ctx)
}
