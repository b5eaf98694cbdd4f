package file

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// Limits on reading all pools. They are far above real use.
const (
	MaxPools = 2000
	// MaxPoolHours is for the pools times the hours that the files cover.
	MaxPoolHours = 12_000_000
	// mostBytesHeld is for the sums of all pools together. Past it, some pools wait for another pass.
	mostBytesHeld = 400 << 20
)

// ReadPools returns the demand of each region and instance type, over all the hours that the files cover.
func (s Spec) ReadPools(
	ctx context.Context, _ awsconfig.Access, within usage.Pool, window usage.Window,
) (usage.Pools, error) {
	return s.readPools(ctx, within, window, mostBytesHeld)
}

func (s Spec) readPools(
	ctx context.Context, within usage.Pool, window usage.Window, mostBytes int,
) (usage.Pools, error) {
	err := s.validate()
	if err != nil {
		return usage.Pools{}, err
	}
	paths, err := s.paths()
	if err != nil {
		return usage.Pools{}, err
	}
	release := boundMemory()
	defer release()
	all := &allPools{within: within, byKey: map[poolName]*onePool{}, mostBytes: mostBytes}
	learnt := &lessons{dateOrder: s.DateOrder}
	for {
		all.beginPass(newReading(s, all.within, window, paths, learnt))
		pools, err := all.run(ctx)
		if !errors.Is(err, errReadAgain) {
			return pools, err
		}
	}
}

// allPools hands each row to the pool that it belongs to. Each pool has a reading of its own, which adds up its
// rows as if it were read alone. A pool that must be read again waits for the next pass, and the others go on.
type allPools struct {
	within usage.Pool
	// found is in the order of the files. byKey has their names in lower case.
	found []*onePool
	byKey map[poolName]*onePool

	// whole is this pass. It reads the times and applies the filters, once for all pools.
	whole *reading
	// counting is how many pools take rows in this pass, and bytes is what they hold.
	counting, bytes, mostBytes int
	strays                     strays
}

type poolName struct{ region, instanceType string }

// onePool lasts from pass to pass.
type onePool struct {
	usage.Pool
	learnt *lessons
	// isNamed is set once a file names its type. Until then only a model of GPU stands for it, which no row may have.
	isNamed bool
	// measure is the CloudWatch ID that its rows have.
	measure string

	// reading is nil once the pool takes no more rows in this pass.
	reading *reading
	bytes   int
	// outcome is nil until the pool has been read to the end.
	outcome *poolOutcome
}

func (a *allPools) beginPass(whole *reading) {
	whole.pools = a
	a.whole, a.counting, a.bytes, a.strays = whole, 0, 0, strays{}
	for _, pool := range a.found {
		if pool.outcome == nil {
			a.begin(pool)
		}
	}
}

func (a *allPools) begin(pool *onePool) {
	pool.reading = newReading(a.whole.spec, pool.Pool, a.whole.jobs.window, nil, pool.learnt)
	pool.bytes = 0
	a.counting++
}

func (a *allPools) run(ctx context.Context) (usage.Pools, error) {
	err := a.whole.readFiles(ctx)
	if err != nil {
		return usage.Pools{}, err
	}
	pools, err := a.result()
	if err != nil {
		return usage.Pools{}, fmt.Errorf("%s: %w", a.whole.spec.Path, err)
	}
	return pools, nil
}

// poolCalled finds a pool in any letter case, and begins it if it is new.
func (a *allPools) poolCalled(name poolName, unit catalog.Unit) (*onePool, error) {
	key := poolName{region: strings.ToLower(name.region), instanceType: strings.ToLower(name.instanceType)}
	if pool, known := a.byKey[key]; known {
		return pool, nil
	}
	if len(a.found) == MaxPools {
		return nil, fmt.Errorf("there are over %d pools, which is the limit, and the latest type is %q: check that "+
			"the columns hold instance types and regions, or narrow the pools by type or region",
			MaxPools, name.instanceType)
	}
	instanceType := strings.Clone(name.instanceType)
	pool := &onePool{learnt: &lessons{}, Pool: usage.Pool{
		InstanceTypes:    []string{instanceType},
		Region:           strings.Clone(name.region),
		Zones:            a.within.Zones,
		Unit:             unit,
		UnitsPerInstance: map[string]float64{},
	}}
	if size := a.sizeOf(instanceType, unit); size > 0 {
		pool.UnitsPerInstance[instanceType] = size
	}
	a.byKey[key] = pool
	a.found = append(a.found, pool)
	a.begin(pool)
	return pool, nil
}

// sizeOf is 0 where it is not known.
func (a *allPools) sizeOf(instanceType string, unit catalog.Unit) float64 {
	if unit != a.within.Unit {
		return usage.SizeOf(instanceType, unit)
	}
	return cmp.Or(a.within.UnitsPerInstance[instanceType], usage.SizeOf(instanceType, unit))
}

// afterRow deals with what came of counting a row for a pool.
func (a *allPools) afterRow(pool *onePool, bytes int, err error) error {
	if err != nil {
		return a.afterFault(pool, err)
	}
	a.bytes += bytes - pool.bytes
	pool.bytes = bytes
	if a.bytes > a.mostBytes {
		a.freeMemory()
	}
	return nil
}

func (a *allPools) afterFault(pool *onePool, err error) error {
	if !errors.Is(err, usage.ErrUnordered) {
		return fmt.Errorf("%s: %w", pool.InWords(), err)
	}
	pool.learnt.sorter = usage.NewSampleSorter()
	a.putOff(pool)
	if a.counting == 0 {
		return errReadAgain
	}
	return nil
}

// freeMemory puts off the pools that were found last. The first always goes on, so that every pass gets somewhere.
func (a *allPools) freeMemory() {
	for i := len(a.found) - 1; a.bytes > a.mostBytes && a.counting > 1; i-- {
		if a.found[i].reading != nil {
			a.putOff(a.found[i])
		}
	}
}

// putOff drops what a pool has added up, and leaves it to the next pass.
func (a *allPools) putOff(pool *onePool) {
	_ = pool.learnt.startOver()
	pool.reading = nil
	a.bytes -= pool.bytes
	a.counting--
}

// settleUnit takes the unit from the first sheet, if none was asked for. How a file is read depends on it.
func (a *allPools) settleUnit(s *sheet) error {
	if a.within.Unit != "" {
		return nil
	}
	if s.amount.unit == "" {
		return fmt.Errorf("the amount is %s, and nothing says what it counts: set the unit to gpu, instance or vcpu",
			s.amount.name)
	}
	a.within.Unit = s.amount.unit
	a.within.UnitsPerInstance = map[string]float64{}
	for _, instanceType := range a.within.InstanceTypes {
		if size := usage.SizeOf(instanceType, a.within.Unit); size > 0 {
			a.within.UnitsPerInstance[instanceType] = size
		}
	}
	return errReadAgain
}
