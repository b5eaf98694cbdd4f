package athena

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

type poolName struct{ region, instanceType string }

// ReadPools returns the hours of each region and instance type, from one query.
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
	bill, err := s.ask(ctx, access, s.ofInstances(within), within.Region, window)
	if err != nil {
		return usage.Pools{}, err
	}
	if len(bill.lines) == 0 {
		return usage.Pools{}, errors.New("no line bills a running instance in the window: " +
			"check what narrows the pools, and that the table's partitions are loaded")
	}
	linesOf, caveats := byPool(bill.lines, len(within.Zones) > 0)
	pools := usage.Pools{Caveats: caveats}
	inOrder := func(a, b poolName) int {
		return cmp.Or(cmp.Compare(a.region, b.region), cmp.Compare(a.instanceType, b.instanceType))
	}
	for _, name := range slices.SortedFunc(maps.Keys(linesOf), inOrder) {
		pool := poolCalled(name, within)
		series, err := s.seriesOf(pool, linesOf[name], bill)
		if err != nil {
			return usage.Pools{}, fmt.Errorf("%s: %w", pool.InWords(), err)
		}
		pools.Each = append(pools.Each,
			usage.PoolSeries{Region: name.region, InstanceType: name.instanceType, Unit: pool.Unit, Series: series})
	}
	return pools, nil
}

// byPool also names the types of the lines that belong to no pool.
func byPool(lines []line, zonesAreNamed bool) (linesOf map[poolName][]line, caveats []string) {
	linesOf = map[poolName][]line{}
	unplaced, local := map[string]bool{}, map[string]bool{}
	for _, l := range lines {
		name := poolName{region: l.region(), instanceType: l.instanceType}
		switch {
		case name.region == "":
			unplaced[l.instanceType] = true
		case l.isLocal() && !zonesAreNamed:
			local[l.instanceType] = true
		default:
			linesOf[name] = append(linesOf[name], l)
		}
	}
	note := func(why string, types map[string]bool) {
		if len(types) > 0 {
			caveats = append(caveats, fmt.Sprintf("Lines that %s belong to no pool, and are left out (%s).",
				why, words.Some(slices.Sorted(maps.Keys(types)))))
		}
	}
	note("name no zone", unplaced)
	note("are of a Local Zone, which zones does not name,", local)
	return linesOf, caveats
}

// poolCalled counts in instances where the type has no known size in the unit asked for.
func poolCalled(name poolName, within usage.Pool) usage.Pool {
	unit := within.Unit
	size := cmp.Or(within.UnitsPerInstance[name.instanceType], usage.SizeOf(name.instanceType, unit))
	if size == 0 {
		unit, size = catalog.Instance, 1
	}
	return usage.Pool{
		InstanceTypes:    []string{name.instanceType},
		Region:           name.region,
		Zones:            within.Zones,
		Unit:             unit,
		UnitsPerInstance: map[string]float64{name.instanceType: size},
	}
}
