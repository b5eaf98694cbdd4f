// Package measure measures a floor from wherever the usage is. Each package under it yields a series.
package measure

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// Source is somewhere that usage is recorded.
type Source interface {
	// Kind is the name of the source's argument, such as file.
	Kind() string
	// Name tells a reviewer which file or server it is. It holds no secret.
	Name() string
	Read(ctx context.Context, access awsconfig.Access, pool usage.Pool, window usage.Window) (usage.Series, error)
}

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
	Resolution         usage.Resolution `json:"resolution"`
	DataFingerprint    string           `json:"data_fingerprint"`
	Caveats            []string         `json:"caveats"`
	EncodedHistory     string           `json:"history"`

	History usage.History `json:"-"`
}

// The values of missing_hours.
const (
	MissingZero = "zero"
	MissingSkip = "skip"
)

// Measure reads a source and finds the pool's floor.
func Measure(ctx context.Context, access awsconfig.Access, choice Choice, pool usage.Pool, window usage.Window) (Measurement, error) {
	from, err := choice.source()
	if err = errors.Join(err, window.Validate()); err != nil {
		return Measurement{}, err
	}
	if pool, err = size(ctx, access, pool); err != nil {
		return Measurement{}, err
	}
	series, err := from.Read(ctx, access, pool, window)
	if err != nil {
		return Measurement{}, err
	}
	floor, err := usage.Measure(series, window)
	if err != nil {
		return Measurement{}, fmt.Errorf("%s: %w", from.Name(), err)
	}
	now := access.Clock.Now()
	history := usage.History{Unit: string(pool.Unit), UnitsPerInstance: pool.UnitsPerInstance, Start: floor.Start, Hours: floor.Demand}
	m := Measurement{
		InstanceTypes: append([]string{}, pool.InstanceTypes...), Region: pool.Region, Zones: append([]string{}, pool.Zones...),
		Unit: pool.Unit, UnitsPerInstance: pool.UnitsPerInstance, WindowDays: window.Days, MissingHours: MissingZero,
		Floor: floor.Value, FloorInstances: history.Instances(floor.Value), FloorWithoutLowest: floor.WithoutLowest, Mean: floor.Mean, Peak: floor.Peak,
		Hours: floor.Hours, HoursMissing: floor.HoursMissing, HoursSkipped: floor.HoursSkipped, HoursExcluded: floor.HoursExcluded,
		HoursIgnored: floor.HoursSkipped + floor.HoursExcluded, HoursAtFloor: floor.HoursAtFloor, LowestHours: floor.LowestHours,
		WindowStart: floor.Start, WindowEnd: floor.End, MeasuredAt: now.UTC().Truncate(time.Second),
		Source: from.Kind(), SourceName: from.Name(), Resolution: series.Resolution, DataFingerprint: series.Fingerprint(),
		Caveats: append([]string{}, floor.Caveats...), History: history,
	}
	if window.SkipMissing {
		m.MissingHours = MissingSkip
	}
	if floor.End.After(now.Add(time.Hour)) {
		m.Caveats = append(m.Caveats, "The window ends in the future. Check time_zone, and that the data holds no forecast or planned end.")
	}
	m.EncodedHistory, err = history.Encode()
	return m, err
}
