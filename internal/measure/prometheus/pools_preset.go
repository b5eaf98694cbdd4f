package prometheus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// presetPools takes a census of the nodes, and then runs the preset once for all the types that it counts alike.
func (s Spec) presetPools(ctx context.Context, c census, within usage.Pool) (usage.Pools, error) {
	p := presets[s.Preset]
	if p.nodeSources == nil {
		return usage.Pools{}, fmt.Errorf("the series of %s do not tell instance types: measure one pool at a time, "+
			"or write a query that gives each series the label instance_type", s.Preset)
	}
	within.Unit = catalog.GPU
	found, caveats, err := s.newScope(c, within).findPools(ctx, p)
	if err != nil {
		return usage.Pools{}, err
	}
	groups, unsized := groupAlike(found, within)
	pools := usage.Pools{Caveats: caveats}
	if len(unsized) > 0 {
		pools.Caveats = append(pools.Caveats, fmt.Sprintf(
			"These types are left out, since their GPUs are not known: %s. Name them with --instance-types to ask AWS.",
			words.Some(distinct(unsized))))
	}
	for _, group := range groups {
		each, err := s.readGroup(ctx, c, group)
		if err != nil {
			return usage.Pools{}, fmt.Errorf("%s: %w", group.InWords(), err)
		}
		pools.Each = append(pools.Each, each...)
	}
	return pools, nil
}

// findPools lists the regions and types of the nodes that the selected GPUs were on.
func (s *scope) findPools(ctx context.Context, p preset) (found []poolKey, caveats []string, err error) {
	start, err := s.census.firstHour(ctx, p.exporter)
	if err != nil {
		return nil, nil, err
	}
	if start.IsZero() {
		return nil, nil, p.notScraped()
	}
	s.census.start = start
	err = s.applyWhere(ctx, p.series)
	if err != nil {
		return nil, nil, err
	}
	for _, source := range p.nodeSources(s) {
		labels := source.labels
		// A store of several regions adds this label to every series.
		source.labels.region = append(slices.Clone(labels.region), "region")
		described, err := source.describe(ctx, s.census, s.pool)
		if err != nil {
			return nil, nil, err
		}
		if len(described.found.values(labels.instanceType...)) > 0 {
			described.source.labels = labels
			found, caveats = described.pools()
			return found, caveats, nil
		}
	}
	return nil, nil, errors.New("no GPU is on a node whose labels tell its instance type: have kube-state-metrics " +
		"export them, with --metric-labels-allowlist=" +
		"nodes=[node.kubernetes.io/instance-type,topology.kubernetes.io/zone]")
}

// pools lists those that the nodes are in, within the pool that was asked for.
func (p poolNodes) pools() (found []poolKey, caveats []string) {
	labels := p.source.labels
	regionOf := func(node kind) string {
		regions := distinct(labels.regionsOf(kinds{node}))
		switch {
		case len(regions) == 1:
			return regions[0]
		case len(regions) == 0 && isAWSRegion(node["region"]):
			return node["region"]
		}
		return ""
	}
	someTellRegion := slices.ContainsFunc(p.found, func(node kind) bool { return regionOf(node) != "" })

	keys := map[poolKey]bool{}
	var leftOut []string
	for _, node := range p.found {
		types := node.values(labels.instanceType...)
		if len(types) != 1 {
			continue
		}
		key := poolKey{region: regionOf(node), instanceType: types[0]}
		inOtherZone := p.tells.zone && !p.inNamedZone(node)
		switch {
		case !key.isWithin(p.pool), inOtherZone:
		case key.region == "" && someTellRegion, p.inUnnamedLocalZone(node):
			leftOut = append(leftOut, key.instanceType)
		default:
			keys[key] = true
		}
	}
	if len(leftOut) > 0 {
		caveats = []string{fmt.Sprintf("Some nodes of %s are in a Local Zone, or name no region though others do. "+
			"They are left out.", words.Some(distinct(leftOut)))}
	}
	found = slices.SortedFunc(maps.Keys(keys), func(a, b poolKey) int {
		return cmp.Or(cmp.Compare(a.region, b.region), cmp.Compare(a.instanceType, b.instanceType))
	})
	return found, caveats
}

// groupAlike puts together the types of a region whose accelerators count the same way, as most do.
func groupAlike(found []poolKey, within usage.Pool) (groups []usage.Pool, unsized []string) {
	for _, key := range found {
		size := cmp.Or(within.UnitsPerInstance[key.instanceType], usage.SizeOf(key.instanceType, catalog.GPU))
		if size == 0 {
			unsized = append(unsized, key.instanceType)
			continue
		}
		alone := usage.Pool{
			InstanceTypes:    []string{key.instanceType},
			Region:           cmp.Or(key.region, within.Region),
			Zones:            within.Zones,
			Unit:             catalog.GPU,
			UnitsPerInstance: map[string]float64{key.instanceType: size},
		}
		at := slices.IndexFunc(groups, func(group usage.Pool) bool {
			return group.Region == alone.Region && group.Accelerators() == alone.Accelerators()
		})
		if at < 0 {
			groups = append(groups, alone)
			continue
		}
		groups[at].InstanceTypes = append(groups[at].InstanceTypes, key.instanceType)
		groups[at].UnitsPerInstance[key.instanceType] = size
	}
	return groups, unsized
}

func (s Spec) readGroup(ctx context.Context, c census, group usage.Pool) ([]usage.PoolSeries, error) {
	scope := s.newScope(c, group)
	scope.byType = true
	planned, err := s.planPreset(ctx, scope)
	if err != nil {
		return nil, err
	}
	query := splitQuery{server: c.server, expression: planned.expression, step: s.step()}
	query.poolOf = func(series kind) (poolKey, bool) {
		return poolKey{instanceType: series[typeLabel]}, slices.Contains(group.InstanceTypes, series[typeLabel])
	}
	for _, instanceType := range group.InstanceTypes {
		query.idleAsZero = append(query.idleAsZero, poolKey{instanceType: instanceType})
	}
	err = query.fetchAll(ctx, planned.start, c.end, planned.longest)
	if err != nil {
		return nil, err
	}
	return s.seriesOfPools(&query, planned, c, group)
}
