// Package usage turns samples and job records into an hourly history, and finds its floor.
package usage

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
)

// Limits on what a source may hold. They are far above real use.
const (
	MaxDays  = 20 * 366
	MaxValue = 1e9
)

const hourSeconds = 3600

// Resolution says how much a source can tell about the inside of an hour.
type Resolution string

// The resolutions, from the best to the worst.
const (
	Minimum     Resolution = "minimum"
	Samples     Resolution = "samples"
	HourlyMeans Resolution = "hourly_means"
)

// Hour is the demand in one UTC clock hour. The zero value is an hour with no data.
type Hour struct {
	Min, Mean float64
	Present   bool
}

// Series is the selected demand over every hour that the whole source covers.
type Series struct {
	Start      time.Time
	Hours      []Hour
	Resolution Resolution
	// Caveats are the doubts that reading the source raised.
	Caveats []string
}

// End is the end of the last hour.
func (s Series) End() time.Time { return s.Start.Add(time.Duration(len(s.Hours)) * time.Hour) }

// Fingerprint is equal for equal demand, whatever file or query it came from.
func (s Series) Fingerprint() string {
	var data []byte
	for i, hour := range s.Hours {
		if hour.Present {
			data = binary.AppendVarint(data, s.Start.Unix()/hourSeconds+int64(i))
			data = binary.AppendVarint(data, micros(hour.Mean))
		}
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

// CheckValue refuses what cannot be an amount of usage.
func CheckValue(value float64) error {
	switch {
	case math.IsNaN(value), math.IsInf(value, 0):
		return fmt.Errorf("%v is not an amount of usage", value)
	case value < 0:
		return fmt.Errorf("%v is negative, and usage cannot be", value)
	case value > MaxValue:
		return fmt.Errorf("%v is above the limit of %d", value, int(MaxValue))
	}
	return nil
}

// Hourly holds hours that a source has already summed, by their start in Unix seconds.
type Hourly map[int64]Hour

// Add adds to an hour.
func (h Hourly) Add(start time.Time, least, mean float64) error {
	if err := errors.Join(CheckValue(least), CheckValue(mean)); err != nil {
		return fmt.Errorf("the hour from %s: %w", stamp(start), err)
	}
	key := start.Truncate(time.Hour).Unix()
	h[key] = Hour{Min: h[key].Min + min(least, mean), Mean: h[key].Mean + mean, Present: true}
	return nil
}

// Series gives the hours from start up to end. With a zero start it begins at the first hour with data.
func (h Hourly) Series(start, end time.Time, resolution Resolution) (Series, error) {
	if start.IsZero() && len(h) == 0 {
		return Series{}, ErrNoData
	}
	if start.IsZero() {
		start = time.Unix(slices.Min(slices.Collect(maps.Keys(h))), 0)
	}
	series, err := newSeries(start.Unix()/hourSeconds, end.Unix()/hourSeconds, resolution)
	for i := range series.Hours {
		hour := h[series.Start.Unix()+int64(i)*hourSeconds]
		series.Hours[i] = Hour{Min: decimal.Round(hour.Min), Mean: decimal.Round(hour.Mean), Present: hour.Present}
	}
	return series, err
}

// newSeries makes the empty hours from first up to end, both counted from the Unix epoch.
func newSeries(first, end int64, resolution Resolution) (Series, error) {
	start := time.Unix(first*hourSeconds, 0).UTC()
	if end-first > MaxDays*24 {
		return Series{}, fmt.Errorf("the data runs from %s to %s, and the limit is %d days: look for a mistyped or placeholder date",
			start.Format(time.DateOnly), time.Unix(end*hourSeconds, 0).UTC().Format(time.DateOnly), MaxDays)
	}
	return Series{Start: start, Hours: make([]Hour, max(0, end-first)), Resolution: resolution}, nil
}

func micros(value float64) int64 { return int64(math.Round(value * 1e6)) }
