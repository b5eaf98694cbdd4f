package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// PoolsSource is a Source that can tell pools apart.
type PoolsSource interface {
	// ReadPools returns the demand of each region and instance type. What within sets narrows them.
	ReadPools(ctx context.Context, access awsconfig.Access, within usage.Pool, window usage.Window) (usage.Pools, error)
}

// Pools is the floor of each region and instance type in a source, in that order.
type Pools struct {
	Each []Measurement `json:"pools"`
	// Caveats are about no one pool.
	Caveats []string `json:"caveats"`
}

// AllPools reads the chosen source once, and finds the floor of each of its pools.
func AllPools(
	ctx context.Context, access awsconfig.Access, choice Choice, within usage.Pool, window usage.Window,
) (Pools, error) {
	source, choiceErr := choice.Source()
	err := errors.Join(choiceErr, window.Validate(), checkUnitOfPools(within.Unit))
	if err != nil {
		return Pools{}, err
	}
	splitter, canSplit := source.(PoolsSource)
	if !canSplit {
		return Pools{}, fmt.Errorf("%s cannot tell pools apart: measure one pool at a time", source.Name())
	}
	within.UnitsPerInstance = map[string]float64{}
	if within.Unit != "" {
		within.UnitsPerInstance, err = unitsPerInstance(ctx, access, within)
		if err != nil {
			return Pools{}, err
		}
	}
	read, err := splitter.ReadPools(ctx, access, within, window)
	if err != nil {
		return Pools{}, err
	}

	now := access.Clock.Now()
	pools := Pools{Each: []Measurement{}, Caveats: append([]string{}, read.Caveats...)}
	var unsized []string
	for _, one := range read.Each {
		pool, series := inUnitAsked(one, within)
		measured, err := floorOf(source, series, pool, window, now)
		if err != nil {
			pools.Caveats = append(pools.Caveats, fmt.Sprintf("%s has no floor: %v.", pool.InWords(), err))
			continue
		}
		pools.Each = append(pools.Each, measured)
		if within.Unit != "" && pool.Unit != within.Unit {
			unsized = append(unsized, one.InstanceType)
		}
	}
	if len(pools.Each) == 0 {
		return Pools{}, noPoolError(source, pools.Caveats)
	}
	if len(unsized) > 0 {
		pools.Caveats = append(pools.Caveats, fmt.Sprintf(
			"These types have no known size in the unit %s, so they are counted in instances: %s.",
			within.Unit, words.Some(slices.Compact(slices.Sorted(slices.Values(unsized))))))
	}
	slices.SortFunc(pools.Each, func(a, b Measurement) int {
		return cmp.Or(cmp.Compare(a.Region, b.Region), slices.Compare(a.InstanceTypes, b.InstanceTypes))
	})
	return pools, nil
}

func checkUnitOfPools(unit catalog.Unit) error {
	if slices.Contains([]catalog.Unit{"", catalog.GPU, catalog.Instance, catalog.VCPU}, unit) {
		return nil
	}
	return fmt.Errorf("a floor in the unit %s pools every type, so it cannot be measured for each: "+
		"measure it without --all-pools", unit)
}

func noPoolError(source Source, caveats []string) error {
	const shown = 3
	text := source.Name() + ": no pool has usage in the window: check the window, and what narrows the pools"
	for _, caveat := range caveats[:min(shown, len(caveats))] {
		text += "\n" + caveat
	}
	return errors.New(text)
}

// inUnitAsked turns instances into GPUs or vCPUs where the type's size is known. It asks AWS for none.
func inUnitAsked(read usage.PoolSeries, within usage.Pool) (usage.Pool, usage.Series) {
	pool := usage.Pool{
		InstanceTypes:    []string{read.InstanceType},
		Region:           read.Region,
		Zones:            within.Zones,
		Unit:             cmp.Or(within.Unit, read.Unit),
		UnitsPerInstance: map[string]float64{},
	}
	series := read.Series
	size := cmp.Or(within.UnitsPerInstance[read.InstanceType], usage.SizeOf(read.InstanceType, pool.Unit))
	switch {
	case read.Unit == pool.Unit:
	case read.Unit == catalog.Instance && size > 0:
		series = scaled(series, size)
	default:
		pool.Unit = read.Unit
		size = usage.SizeOf(read.InstanceType, read.Unit)
	}
	if size > 0 {
		pool.UnitsPerInstance[read.InstanceType] = size
	}
	return pool, series
}

func scaled(series usage.Series, factor float64) usage.Series {
	series.Hours = slices.Clone(series.Hours)
	for i, hour := range series.Hours {
		series.Hours[i].Min = decimal.Round(hour.Min * factor)
		series.Hours[i].Mean = decimal.Round(hour.Mean * factor)
	}
	return series
}
