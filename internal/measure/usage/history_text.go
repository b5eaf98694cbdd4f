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
	// ignoredHour is the stored mean of an hour that was skipped or excluded.
	ignoredHour = -1
)

// storedHistory is format 1. Users keep it in state, so any change but an optional field needs a new prefix.
type storedHistory struct {
	Unit             string             `json:"unit"`
	UnitsPerInstance map[string]float64 `json:"units_per_instance"`
	Start            time.Time          `json:"start"`
	Means            []float64          `json:"means"`
	// Dips are each mean less its minimum, which is mostly 0 and so compresses well.
	Dips []float64 `json:"dips"`
	// Covered is by the hour's index, and has only the recent hours that Savings Plans covered.
	Covered map[int]float64 `json:"covered,omitempty"`
}

// Encode returns the history as compact text: JSON, compressed, in base 64.
func (h History) Encode() (string, error) {
	stored := storedHistory{Unit: h.Unit, UnitsPerInstance: h.UnitsPerInstance, Start: h.Start}
	for _, hour := range h.Hours {
		if !hour.Present {
			hour = Hour{Min: ignoredHour, Mean: ignoredHour}
		}
		stored.Means = append(stored.Means, hour.Mean)
		stored.Dips = append(stored.Dips, decimal.Round(hour.Mean-hour.Min))
	}
	stored.Covered = map[int]float64{}
	for i := max(0, len(h.Hours)-CoveredDays*24); i < len(h.Hours); i++ {
		if h.Hours[i].Covered > 0 {
			stored.Covered[i] = h.Hours[i].Covered
		}
	}
	var packed bytes.Buffer
	writer := zlib.NewWriter(&packed)
	err := errors.Join(json.NewEncoder(writer).Encode(stored), writer.Close())
	if err != nil {
		return "", err
	}
	return historyPrefix + base64.RawURLEncoding.EncodeToString(packed.Bytes()), nil
}

// DecodeHistory reads what Encode wrote.
func DecodeHistory(text string) (History, error) {
	const remedy = "pass the history of a capacity_floor, unchanged"
	stored, err := unpack(strings.TrimSpace(text))
	if err != nil {
		return History{}, fmt.Errorf("this is not a history that this release can read (%w): %s", err, remedy)
	}
	history := History{
		Unit:             stored.Unit,
		UnitsPerInstance: stored.UnitsPerInstance,
		Start:            stored.Start,
		Hours:            make([]Hour, len(stored.Means)),
	}
	for i, mean := range stored.Means {
		if mean != ignoredHour {
			history.Hours[i] = Hour{Min: decimal.Round(mean - stored.Dips[i]), Mean: mean, Present: true}
			history.Hours[i].Covered = stored.Covered[i]
		}
	}
	floor := history.Floor()
	if floor < 0 || math.IsInf(floor, 1) {
		return History{}, errors.New("the history has no usable hours: " + remedy)
	}
	return history, nil
}

// UnmarshalText lets a history be an argument.
func (h *History) UnmarshalText(text []byte) (err error) {
	*h, err = DecodeHistory(string(text))
	return err
}

func unpack(text string) (storedHistory, error) {
	body, found := strings.CutPrefix(text, historyPrefix)
	if !found {
		return storedHistory{}, fmt.Errorf("it does not start with %q", historyPrefix)
	}
	reader, err := zlib.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(body)))
	if err != nil {
		return storedHistory{}, err
	}
	plain, err := io.ReadAll(io.LimitReader(reader, maxHistoryBytes))
	if err != nil {
		return storedHistory{}, err
	}
	var stored storedHistory
	err = json.Unmarshal(plain, &stored)
	if err != nil {
		return storedHistory{}, err
	}
	if len(stored.Means) != len(stored.Dips) {
		return storedHistory{}, errors.New("its lists differ in length")
	}
	return stored, nil
}
