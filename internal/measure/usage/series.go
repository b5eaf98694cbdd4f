package usage

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"time"
)

// Limits on what a source may hold. They are far above real use.
const (
	MaxDays  = 20 * 366
	MaxValue = 1e9
)

const hourSeconds = 3600

// ErrNoData means that the source has no sample or job at all.
var ErrNoData = errors.New("there is no usage data")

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
	// Covered is the part of an hour's spend that Savings Plans paid for, at On-Demand prices. Only a bill shows it.
	Covered float64
}

// Series is the selected demand over every hour that the whole source covers.
type Series struct {
	Start      time.Time
	Hours      []Hour
	Resolution Resolution
	// Caveats are the doubts that reading the source raised.
	Caveats []string
	// ReadAs says how the source was read, as in "Slurm jobs; GPUs from AllocTRES".
	ReadAs string
}

// newSeries makes the empty hours from first up to end, both counted in hours from the Unix epoch.
func newSeries(first, end int64, resolution Resolution) (Series, error) {
	start := time.Unix(first*hourSeconds, 0).UTC()
	if end-first > MaxDays*24 {
		last := time.Unix(end*hourSeconds, 0).UTC()
		return Series{}, fmt.Errorf(
			"the data runs from %s to %s, and the limit is %d days: look for a mistyped or placeholder date",
			start.Format(time.DateOnly), last.Format(time.DateOnly), MaxDays)
	}
	return Series{Start: start, Hours: make([]Hour, max(0, end-first)), Resolution: resolution}, nil
}

// End is the end of the last hour.
func (s Series) End() time.Time { return s.Start.Add(time.Duration(len(s.Hours)) * time.Hour) }

// Fingerprint is equal for equal demand, whatever file or query it came from.
func (s Series) Fingerprint() string {
	var data []byte
	for i, hour := range s.Hours {
		if hour.Present {
			data = binary.AppendVarint(data, s.Start.Unix()/hourSeconds+int64(i))
			data = binary.AppendVarint(data, millionths(hour.Mean))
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

func millionths(value float64) int64 { return int64(math.Round(value * 1e6)) }

func stamp(at time.Time) string { return at.UTC().Format(time.RFC3339) }
