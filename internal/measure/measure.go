// Package measure finds a pool's floor from wherever its usage is recorded.
// Each source has a package beneath this one and yields a usage.Series. Package usage does the arithmetic.
package measure

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/prometheus"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// The values of missing_hours.
const (
	MissingZero = "zero"
	MissingSkip = "skip"
)

// Measurement is a floor with its evidence, under the names that capacity_floor gives them.
type Measurement struct {
	InstanceTypes    []string           `json:"instance_types"`
	Region           string             `json:"region"`
	Zones            []string           `json:"zones"`
	Unit             catalog.Unit       `json:"unit"`
	UnitsPerInstance map[string]float64 `json:"units_per_instance"`
	WindowDays       int                `json:"window_days"`
	MissingHours     string             `json:"missing_hours"`

	Floor              float64          `json:"floor"`
	FloorInstances     map[string]int64 `json:"floor_instances"`
	FloorWithoutLowest *float64         `json:"floor_without_lowest"`
	Mean               float64          `json:"mean"`
	Peak               float64          `json:"peak"`
	Hours              int              `json:"hours"`
	HoursMissing       int              `json:"hours_missing"`
	HoursSkipped       int              `json:"hours_skipped"`
	HoursExcluded      int              `json:"hours_excluded"`
	HoursIgnored       int              `json:"hours_ignored"`
	HoursAtFloor       int              `json:"hours_at_floor"`
	LowestHours        []time.Time      `json:"lowest_hours"`
	WindowStart        time.Time        `json:"window_start"`
	WindowEnd          time.Time        `json:"window_end"`
	MeasuredAt         time.Time        `json:"measured_at"`
	Source             string           `json:"source"`
	SourceName         string           `json:"source_name"`
	ReadAs             string           `json:"read_as"`
	Resolution         usage.Resolution `json:"resolution"`
	DataFingerprint    string           `json:"data_fingerprint"`
	Caveats            []string         `json:"caveats"`
	EncodedHistory     string           `json:"history"`

	// SuggestedExclusion is nil unless a few short outages set the floor.
	SuggestedExclusion *Suggestion `json:"suggested_exclusion"`

	Exclusions []usage.Exclusion `json:"-"`
	History    usage.History     `json:"-"`
}

// ReadAsInBrief leaves out a preset's PromQL, which would fill a screen.
func (m Measurement) ReadAsInBrief() string {
	if m.Source != (prometheus.Spec{}).Kind() {
		return m.ReadAs
	}
	return prometheus.InBrief(m.ReadAs)
}

// Floor reads the chosen source and finds the pool's floor.
func Floor(
	ctx context.Context, access awsconfig.Access, choice Choice, pool usage.Pool, window usage.Window,
) (Measurement, error) {
	source, choiceErr := choice.Source()
	err := errors.Join(choiceErr, window.Validate())
	if err != nil {
		return Measurement{}, err
	}
	err = checkGivesUnit(choice, source, pool.Unit)
	if err != nil {
		return Measurement{}, err
	}
	pool.UnitsPerInstance, err = unitsPerInstance(ctx, access, pool)
	if err != nil {
		return Measurement{}, err
	}
	series, err := source.Read(ctx, access, pool, window)
	if err != nil {
		return Measurement{}, err
	}
	return floorOf(source, series, pool, window, access.Clock.Now())
}

func floorOf(
	source Source, series usage.Series, pool usage.Pool, window usage.Window, now time.Time,
) (Measurement, error) {
	floor, err := usage.FindFloor(series, window)
	if err != nil {
		return Measurement{}, fmt.Errorf("%s: %w", source.Name(), err)
	}

	m := describe(pool, window, floor)
	m.MeasuredAt = now.UTC().Truncate(time.Second)
	m.Source = source.Kind()
	m.SourceName = source.Name()
	m.ReadAs = series.ReadAs
	m.Resolution = series.Resolution
	m.DataFingerprint = series.Fingerprint()
	if floor.End.After(now.Add(time.Hour)) {
		m.Caveats = append(m.Caveats,
			"The window ends in the future. Check time_zone, and that the data holds no forecast or planned end.")
	}
	m.EncodedHistory, err = m.History.Encode()
	return m, err
}

// describe leaves no list nil, so that JSON has [] and never null.
func describe(pool usage.Pool, window usage.Window, floor usage.Floor) Measurement {
	history := usage.History{
		Unit:             string(pool.Unit),
		UnitsPerInstance: pool.UnitsPerInstance,
		Start:            floor.Start,
		Hours:            floor.Demand,
	}
	missingHours := MissingZero
	if window.SkipMissing {
		missingHours = MissingSkip
	}
	return Measurement{
		InstanceTypes:    append([]string{}, pool.InstanceTypes...),
		Region:           pool.Region,
		Zones:            append([]string{}, pool.Zones...),
		Unit:             pool.Unit,
		UnitsPerInstance: pool.UnitsPerInstance,
		WindowDays:       window.Days,
		MissingHours:     missingHours,

		Floor:              floor.Value,
		FloorInstances:     history.Instances(floor.Value),
		FloorWithoutLowest: floor.WithoutLowest,
		Mean:               floor.Mean,
		Peak:               floor.Peak,
		Hours:              floor.Hours,
		HoursMissing:       floor.HoursMissing,
		HoursSkipped:       floor.HoursSkipped,
		HoursExcluded:      floor.HoursExcluded,
		HoursIgnored:       floor.HoursSkipped + floor.HoursExcluded,
		HoursAtFloor:       floor.HoursAtFloor,
		LowestHours:        floor.LowestHours,
		WindowStart:        floor.Start,
		WindowEnd:          floor.End,
		Caveats:            append([]string{}, floor.Caveats...),
		SuggestedExclusion: suggest(floor, history, window.Exclude),
		Exclusions:         window.Exclude,
		History:            history,
	}
}
