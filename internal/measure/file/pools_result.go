package file

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// poolOutcome is what came of reading a pool to the end.
type poolOutcome struct {
	series usage.Series
	// err says why there is no series. isEmpty is set if that is only because no row has usage.
	err      error
	isEmpty  bool
	gpuTypes *gpuTypes
}

// stray is why rows belong to no pool, and completes "rows that ...".
type stray string

// strays counts the rows that belong to no pool.
type strays map[stray]*int

func (s strays) counterOf(why stray) *int {
	if s[why] == nil {
		s[why] = new(0)
	}
	return s[why]
}

func (s strays) caveats() []string {
	var caveats []string
	for _, why := range slices.Sorted(maps.Keys(s)) {
		if *s[why] > 0 {
			caveats = append(caveats,
				fmt.Sprintf("Rows that %s belong to no pool, and are left out (%s).", why, words.Count(*s[why], "row")))
		}
	}
	return caveats
}

// result gives errReadAgain while any pool waits for another pass.
func (a *allPools) result() (usage.Pools, error) {
	filterCaveats, err := a.reviewFilters()
	if err != nil {
		return usage.Pools{}, err
	}
	err = a.endPass()
	if err != nil {
		return usage.Pools{}, err
	}
	pools := usage.Pools{Caveats: slices.Concat(filterCaveats, a.strays.caveats(), a.modelCaveats())}
	for _, pool := range a.found {
		switch outcome := pool.outcome; {
		case pool.lacksItsModel():
		case outcome.isEmpty:
			pools.Caveats = append(pools.Caveats, fmt.Sprintf("%s has no floor: %v.", pool.InWords(), outcome.err))
		case outcome.err != nil:
			return usage.Pools{}, fmt.Errorf("%s: %w", pool.InWords(), outcome.err)
		default:
			pools.Each = append(pools.Each, usage.PoolSeries{
				Region: pool.Region, InstanceType: pool.InstanceTypes[0], Unit: pool.Unit, Series: outcome.series,
			})
		}
	}
	if len(pools.Each) == 0 {
		return usage.Pools{}, a.errNoPools(pools.Caveats)
	}
	return pools, nil
}

func (a *allPools) reviewFilters() ([]string, error) {
	// A bill's filters see only running instances, so to have none is the first cause.
	if a.readsBills() && !a.whole.bills.sawRunning() {
		return nil, nil
	}
	return a.whole.selection.review()
}

func (a *allPools) readsBills() bool { return a.whole.used == rowSum(a.whole.bills) }

// endPass ends the sums of the pools that were counted, on all cores.
func (a *allPools) endPass() error {
	var hours atomic.Int64
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, pool := range a.found {
		group.Go(func() error {
			if pool.reading != nil && hours.Load() <= MaxPoolHours {
				pool.end(a.whole)
			}
			if pool.outcome != nil && hours.Add(int64(len(pool.outcome.series.Hours))) > MaxPoolHours {
				return fmt.Errorf("the %d pools have over %d hours in all, which is the limit: "+
					"export a shorter period, or narrow the pools by type or region", len(a.found), MaxPoolHours)
			}
			return nil
		})
	}
	err := group.Wait()
	if err == nil && slices.ContainsFunc(a.found, func(pool *onePool) bool { return pool.outcome == nil }) {
		return errReadAgain
	}
	return err
}

// end leaves no outcome if the pool must be read again.
func (p *onePool) end(whole *reading) {
	own := p.reading
	p.reading = nil
	switch whole.used {
	case whole.bills:
		own.used = own.bills
	case whole.jobs:
		own.used = own.jobs
	default:
		own.used = own.samples
	}
	own.used.coverAs(whole)
	own.gpuTypes.othersHavePools = !p.isNamed
	own.notes, own.readAs, own.caveats = whole.notes, whole.readAs, whole.caveats
	series, err := own.result()
	if !errors.Is(err, errReadAgain) {
		p.outcome = &poolOutcome{series: series, err: err, isEmpty: own.used.isEmpty(), gpuTypes: own.gpuTypes}
		p.learnt = nil
	}
}

func (a *allPools) errNoPools(caveats []string) error {
	const mostCaveatsShown = 3
	hasTypeOrModel := func(pool *onePool) bool { return pool.isNamed || pool.outcome.gpuTypes.saw(gpuType.hasModel) }
	text := "no row passes every filter together: check where, and the types, region and zones that narrow the pools"
	switch {
	case a.readsBills() && a.whole.bills.isOnlyCoarse():
		return errCoarseBill
	case a.readsBills():
		text = "no line bills a running instance: check the bill's accounts and period, and what narrows the pools"
	case len(a.found) > 0 && !slices.ContainsFunc(a.found, hasTypeOrModel):
		return errNoTypes
	case len(a.found) > 0 || len(a.strays) > 0:
		text = "no pool has any usage"
	}
	for _, caveat := range caveats[:min(len(caveats), mostCaveatsShown)] {
		text += "\n" + caveat
	}
	return errors.New(text)
}
