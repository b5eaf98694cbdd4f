package usage

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
)

const (
	historyPrefix = "h1:"
	// maxHistoryBytes is above the JSON of the longest window, and stops a small value from inflating without end.
	maxHistoryBytes = 16 << 20
	ignoredHour     = -1
)

// History is a measured window, as one data source hands it to another.
type History struct {
	Unit string
	// UnitsPerInstance is the size of each of the pool's instance types.
	UnitsPerInstance map[string]float64
	Start            time.Time
	// Hours that were skipped or excluded are not Present.
	Hours []Hour
}

// storedHistory is format 1. Users keep it in state, so a change needs a new prefix.
type storedHistory struct {
	Unit             string             `json:"unit"`
	UnitsPerInstance map[string]float64 `json:"units_per_instance"`
	Start            time.Time          `json:"start"`
	Means            []float64          `json:"means"`
	// Dips are each mean less its minimum, which is mostly 0 and so compresses well.
	Dips []float64 `json:"dips"`
}

// Means returns the hourly means of the hours that count.
func (h History) Means() []float64 {
	means := make([]float64, 0, len(h.Hours))
	for _, hour := range h.Hours {
		if hour.Present {
			means = append(means, hour.Mean)
		}
	}
	return means
}

// Floor is the least minimum of the hours that count.
func (h History) Floor() float64 {
	floor := math.Inf(1)
	for _, hour := range h.Hours {
		if hour.Present {
			floor = min(floor, hour.Min)
		}
	}
	return floor
}

// Instances gives the whole instances of each type that fit in a quantity. They are alternatives, not to be added.
func (h History) Instances(quantity float64) map[string]int64 {
	instances := map[string]int64{}
	for instanceType, units := range h.UnitsPerInstance {
		instances[instanceType] = int64(math.Floor(decimal.Round(quantity)/units + 1e-9))
	}
	return instances
}

// Encode returns the history as compact text.
func (h History) Encode() (string, error) {
	stored := storedHistory{Unit: h.Unit, UnitsPerInstance: h.UnitsPerInstance, Start: h.Start}
	for _, hour := range h.Hours {
		if !hour.Present {
			hour = Hour{Min: ignoredHour, Mean: ignoredHour}
		}
		stored.Means, stored.Dips = append(stored.Means, hour.Mean), append(stored.Dips, decimal.Round(hour.Mean-hour.Min))
	}
	var packed bytes.Buffer
	writer := zlib.NewWriter(&packed)
	if err := errors.Join(json.NewEncoder(writer).Encode(stored), writer.Close()); err != nil {
		return "", err
	}
	return historyPrefix + base64.RawURLEncoding.EncodeToString(packed.Bytes()), nil
}

// DecodeHistory reads what Encode wrote.
func DecodeHistory(text string) (History, error) {
	stored, err := unpack(strings.TrimSpace(text))
	if err != nil {
		return History{}, fmt.Errorf("this is not a history that this release can read (%w): pass the history of a capacity_floor, unchanged", err)
	}
	history := History{Unit: stored.Unit, UnitsPerInstance: stored.UnitsPerInstance, Start: stored.Start, Hours: make([]Hour, len(stored.Means))}
	for i, mean := range stored.Means {
		if mean != ignoredHour {
			history.Hours[i] = Hour{Min: decimal.Round(mean - stored.Dips[i]), Mean: mean, Present: true}
		}
	}
	if floor := history.Floor(); floor < 0 || math.IsInf(floor, 1) {
		return History{}, errors.New("the history has no usable hours: pass the history of a capacity_floor, unchanged")
	}
	return history, nil
}

// UnmarshalText lets a history be an argument.
func (h *History) UnmarshalText(text []byte) (err error) {
	*h, err = DecodeHistory(string(text))
	return err
}

func unpack(text string) (stored storedHistory, err error) {
	body, found := strings.CutPrefix(text, historyPrefix)
	if !found {
		return stored, fmt.Errorf("it does not start with %q", historyPrefix)
	}
	reader, err := zlib.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(body)))
	if err != nil {
		return stored, err
	}
	plain, err := io.ReadAll(io.LimitReader(reader, maxHistoryBytes))
	if err != nil {
		return stored, err
	}
	if err = json.Unmarshal(plain, &stored); err == nil && len(stored.Means) != len(stored.Dips) {
		err = errors.New("its lists differ in length")
	}
	return stored, err
}
