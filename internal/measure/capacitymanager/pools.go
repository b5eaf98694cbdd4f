package capacitymanager

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

var byRegionAndType = []types.GroupBy{"resource-region", "instance-type"}

// ReadPools returns the instances that ran in each region and type, from one query for each 90 days.
func (s Spec) ReadPools(
	ctx context.Context, access awsconfig.Access, within usage.Pool, window usage.Window,
) (usage.Pools, error) {
	pools, err := s.readPools(ctx, access, within, window)
	if err != nil {
		return usage.Pools{}, fmt.Errorf("%s: %w", s.Name(), awsconfig.Brief(err))
	}
	return pools, nil
}

type poolKey struct{ region, instanceType string }

func (s Spec) readPools(
	ctx context.Context, access awsconfig.Access, within usage.Pool, window usage.Window,
) (usage.Pools, error) {
	err := checkZones(within.Zones)
	if err != nil {
		return usage.Pools{}, err
	}
	hoursOf := map[poolKey]usage.Hourly{}
	asked, err := s.eachPoint(ctx, access, within, window, byRegionAndType, func(p point, instances float64) error {
		key := poolKey{region: cmp.Or(p.region, within.Region), instanceType: p.instanceType}
		if hoursOf[key] == nil {
			hoursOf[key] = usage.Hourly{}
		}
		return hoursOf[key].Add(time.Unix(p.at, 0), instances, instances)
	})
	if err != nil {
		return usage.Pools{}, err
	}

	var pools usage.Pools
	hasUnnamed := false
	for key, hours := range hoursOf {
		if !hasUsage(hours) {
			continue
		}
		if key.region == "" || key.instanceType == "" {
			hasUnnamed = true
			continue
		}
		pool := usage.Pool{InstanceTypes: []string{key.instanceType}, Region: key.region, Zones: within.Zones}
		series, err := s.series(hours, asked, pool)
		if err != nil {
			return usage.Pools{}, err
		}
		pools.Each = append(pools.Each, usage.PoolSeries{
			Region: key.region, InstanceType: key.instanceType, Unit: catalog.Instance, Series: series,
		})
	}
	if hasUnnamed {
		pools.Caveats = []string{"Some usage has no region or instance type, and is left out."}
	}
	return pools, nil
}
