package prometheus

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// ReadPools returns the demand of each region and instance type that the series' labels tell.
func (s Spec) ReadPools(
	ctx context.Context, access awsconfig.Access, within usage.Pool, window usage.Window,
) (usage.Pools, error) {
	s = s.withEnvironment()
	sent := s.secrets()
	pools, err := s.readPools(ctx, access, within, window, sent)
	if err != nil {
		return usage.Pools{}, errors.New(sent.redact(fmt.Sprintf("Prometheus (%s): %v", s.Name(), err)))
	}
	return pools, nil
}

func (s Spec) readPools(
	ctx context.Context, access awsconfig.Access, within usage.Pool, window usage.Window, sent *secrets,
) (usage.Pools, error) {
	c, err := s.open(ctx, access, within, window, sent)
	switch {
	case err != nil:
		return usage.Pools{}, err
	case s.Preset != "":
		return s.presetPools(ctx, c, within)
	case within.Unit == "":
		return usage.Pools{}, errors.New("set the unit that the query counts: gpu, instance or vcpu")
	case len(within.Zones) > 0:
		return usage.Pools{}, errors.New("zones cannot narrow your own query: put them in the query, " +
			"and measure one pool at a time")
	}
	return s.queryPools(ctx, c, within)
}

// ownLabels are those by which a series of the user's own query names its pool.
func ownLabels() placeLabels {
	labels := kubernetesLabels("", "label_")
	labels.region = append(labels.region, "region")
	return labels
}

// queryPools reads a query that gives a series for each pool.
func (s Spec) queryPools(ctx context.Context, c census, within usage.Pool) (usage.Pools, error) {
	labels := ownLabels()
	unplaced := map[string]bool{}
	someTellRegion := false
	planned := s.planQuery(c)
	query := splitQuery{server: c.server, expression: planned.expression, step: s.step()}
	query.poolOf = func(series kind) (poolKey, bool) {
		types := series.values(labels.instanceType...)
		regions := distinct(labels.regionsOf(kinds{series}))
		if len(types) != 1 || len(regions) > 1 {
			unplaced[strings.TrimPrefix(fmt.Sprint(series), "map")] = true
			return poolKey{}, false
		}
		key := poolKey{instanceType: types[0]}
		if len(regions) == 1 {
			key.region = regions[0]
			someTellRegion = true
		}
		return key, key.isWithin(within)
	}
	err := query.fetchAll(ctx, planned.start, c.end, planned.longest)
	if err != nil {
		return usage.Pools{}, err
	}
	if len(query.pools) == 0 && len(unplaced) > 0 {
		return usage.Pools{}, errors.New("no series of the query has an instance type: " +
			"end it with sum by (region, instance_type)")
	}

	var pools usage.Pools
	if someTellRegion && query.dropUntoldRegions() {
		pools.Caveats = append(pools.Caveats, "Some series name no region, though others do. They are left out.")
	}
	if len(unplaced) > 0 {
		named := words.Some(slices.Sorted(maps.Keys(unplaced)))
		pools.Caveats = append(pools.Caveats, "Series that do not name one type and region are left out: "+named+".")
	}
	pools.Each, err = s.seriesOfPools(&query, planned, c, within)
	return pools, err
}

// seriesOfPools starts every pool where the first does, since the server was there to record the others.
func (s Spec) seriesOfPools(query *splitQuery, planned plan, c census, within usage.Pool) ([]usage.PoolSeries, error) {
	first := query.first()
	if first.IsZero() {
		return nil, errNoWholeHour
	}
	var each []usage.PoolSeries
	for key, hours := range query.pools {
		series, err := s.series(hours, planned, first, c.end)
		if err != nil {
			return nil, err
		}
		pool := usage.PoolSeries{Region: key.region, InstanceType: key.instanceType, Unit: within.Unit, Series: series}
		if pool.Region == "" {
			pool.Region = within.Region
		}
		each = append(each, pool)
	}
	return each, nil
}

// poolKey has no region where no label tells it.
type poolKey struct{ region, instanceType string }

func (k poolKey) isWithin(within usage.Pool) bool {
	inRegion := within.Region == "" || k.region == "" || k.region == within.Region
	ofType := len(within.InstanceTypes) == 0 || slices.Contains(within.InstanceTypes, k.instanceType)
	return inRegion && ofType
}
