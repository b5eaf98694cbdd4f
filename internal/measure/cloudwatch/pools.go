package cloudwatch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

const typeDimension = "InstanceType"

// ReadPools returns a pool for each value that the dimension InstanceType is given, in one region.
func (s Spec) ReadPools(
	ctx context.Context, access awsconfig.Access, within usage.Pool, window usage.Window,
) (usage.Pools, error) {
	pools, err := s.readPools(ctx, access, within, window)
	if err != nil {
		return usage.Pools{}, fmt.Errorf("%s: %w", s.Name(), awsconfig.Brief(err))
	}
	return pools, nil
}

func (s Spec) readPools(
	ctx context.Context, access awsconfig.Access, within usage.Pool, window usage.Window,
) (usage.Pools, error) {
	instanceTypes := slices.Compact(slices.Sorted(slices.Values(s.Dimensions[typeDimension])))
	switch {
	case len(instanceTypes) == 0:
		return usage.Pools{}, errors.New("only the dimension " + typeDimension + " tells a metric's pools apart: " +
			"give its values, or measure one pool at a time")
	case within.Unit == "":
		return usage.Pools{}, errors.New("set the unit that the metric counts: gpu, instance or vcpu")
	}
	got, err := s.ask(ctx, access, within.Region, window)
	if err != nil {
		return usage.Pools{}, err
	}

	var pools usage.Pools
	var empty []string
	for _, instanceType := range instanceTypes {
		if len(within.InstanceTypes) > 0 && !slices.Contains(within.InstanceTypes, instanceType) {
			continue
		}
		series, err := s.sumOfType(got, instanceType)
		if errors.Is(err, errNoPoint) {
			empty = append(empty, instanceType)
			continue
		}
		if err != nil {
			return usage.Pools{}, fmt.Errorf("%s: %w", instanceType, err)
		}
		pools.Each = append(pools.Each, usage.PoolSeries{
			Region: within.Region, InstanceType: instanceType, Unit: within.Unit, Series: series,
		})
	}
	if len(pools.Each) == 0 {
		return usage.Pools{}, errNoPoint
	}
	if len(empty) > 0 {
		pools.Caveats = []string{fmt.Sprintf("These types have no point in the window: %s.", words.Some(empty))}
	}
	startTogether(pools.Each)
	return pools, nil
}

func (s Spec) sumOfType(got *answers, instanceType string) (usage.Series, error) {
	s.Dimensions = maps.Clone(s.Dimensions)
	s.Dimensions[typeDimension] = []string{instanceType}
	return s.sum(got, func(dimensions []types.Dimension) bool {
		return slices.ContainsFunc(dimensions, func(dimension types.Dimension) bool {
			return *dimension.Name == typeDimension && *dimension.Value == instanceType
		})
	})
}

// startTogether gives a type that began late the hours before it, as missing ones, since the metric was there.
func startTogether(pools []usage.PoolSeries) {
	earliest := slices.MinFunc(pools, func(a, b usage.PoolSeries) int { return a.Series.Start.Compare(b.Series.Start) })
	for i := range pools {
		series := &pools[i].Series
		before := make([]usage.Hour, series.Start.Sub(earliest.Series.Start)/time.Hour)
		series.Start = earliest.Series.Start
		series.Hours = slices.Concat(before, series.Hours)
	}
}
