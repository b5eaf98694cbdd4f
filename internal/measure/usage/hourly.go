package usage

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
)

// Hourly holds hours that a source has already summed, by their start in Unix seconds.
type Hourly map[int64]Hour

// Add adds one series' minimum and mean to an hour.
func (h Hourly) Add(start time.Time, least, mean float64) error {
	err := errors.Join(CheckValue(least), CheckValue(mean))
	if err != nil {
		return fmt.Errorf("the hour from %s: %w", stamp(start), err)
	}
	key := start.Truncate(time.Hour).Unix()
	hour := h[key]
	hour.Min += min(least, mean)
	hour.Mean += mean
	hour.Present = true
	h[key] = hour
	return nil
}

// First is the start of the earliest hour. There must be one.
func (h Hourly) First() time.Time { return time.Unix(slices.Min(slices.Collect(maps.Keys(h))), 0) }

// Series gives the hours from start up to end. With a zero start it begins at the first hour with data.
func (h Hourly) Series(start, end time.Time, resolution Resolution) (Series, error) {
	if start.IsZero() {
		if len(h) == 0 {
			return Series{}, ErrNoData
		}
		start = h.First()
	}
	series, err := newSeries(start.Unix()/hourSeconds, end.Unix()/hourSeconds, resolution)
	if err != nil {
		return Series{}, err
	}
	for i := range series.Hours {
		hour := h[series.Start.Unix()+int64(i)*hourSeconds]
		series.Hours[i] = Hour{Min: decimal.Round(hour.Min), Mean: decimal.Round(hour.Mean), Present: hour.Present}
	}
	return series, nil
}
