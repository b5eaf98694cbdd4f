package file

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// route is where the rows go that agree in the columns of a split.
type route struct {
	// pools has several for a wide table, and for models of GPU, which each pool chooses among.
	pools []routedPool
	// strays counts the rows, if they belong to no pool.
	strays *int
}

type routedPool struct {
	*onePool
	// amount is set for a wide table.
	amount *amount
}

// router hands the samples or jobs of one sheet to their pools.
type router struct {
	*allPools
	columns []int
	// routes are by the hash of those columns' cells.
	routes      map[uint64]*route
	typeOfModel []string
}

// adderFor returns what takes a sheet's rows.
func (a *allPools) adderFor(s *sheet) (func(s *sheet, row []string) error, error) {
	if s.bill != nil {
		return newBillRouter(a, s.bill).add, nil
	}
	r := &router{allPools: a, routes: map[uint64]*route{}}
	r.columns = except(append(s.split.columns(), s.split.measure), []int{none})
	var err error
	switch {
	case s.split.isByModel():
		r.typeOfModel, err = a.typesByModel(s)
	case s.split.isWide() && s.split.wide[0].amount.in == nil:
		// Only a plain table has its amounts in columns of their own.
		err = errNoTypes
	}
	if err != nil {
		return nil, err
	}
	if s.holdsJobs() {
		return r.addJob, a.settleUnit(s)
	}
	return r.addSample, a.settleUnit(s)
}

func (r *router) addSample(s *sheet, row []string) error {
	err := r.whole.samples.cover(s, row)
	if err != nil {
		return err
	}
	pools, err := r.poolsOf(s, row)
	for _, pool := range pools {
		if err == nil && r.turnTo(pool, s, row) {
			samples := pool.reading.samples
			err = samples.count(s, row, r.whole.samples.previous.moment)
			err = r.afterRow(pool.onePool, samples.bytes(), err)
		}
	}
	return err
}

func (r *router) addJob(s *sheet, row []string) error {
	job, err := r.whole.jobs.cover(s, row)
	if err != nil {
		return err
	}
	pools, err := r.poolsOf(s, row)
	for _, pool := range pools {
		if err == nil && r.turnTo(pool, s, row) {
			jobs := pool.reading.jobs
			err = jobs.count(s, row, job)
			err = r.afterRow(pool.onePool, jobs.bytes(), err)
		}
	}
	return err
}

// turnTo makes the sheet read the row as a pool does, and reports whether that pool counts it.
func (r *router) turnTo(pool routedPool, s *sheet, row []string) bool {
	if pool.reading == nil {
		return false
	}
	s.gpuTypes, r.whole.gpuTypes = pool.reading.gpuTypes, pool.reading.gpuTypes
	if pool.amount != nil {
		s.amount = *pool.amount
	}
	return s.hasChosenGPUs(row)
}

func (r *router) poolsOf(s *sheet, row []string) ([]routedPool, error) {
	if !s.passesFilters(row) {
		return nil, nil
	}
	key := hashOf(row, r.columns)
	found := r.routes[key]
	if found == nil {
		var err error
		found, err = r.newRoute(s.split, row)
		if err != nil {
			return nil, err
		}
		if len(r.routes) < mostRemembered {
			r.routes[key] = found
		}
	}
	if found.strays != nil {
		*found.strays++
	}
	return found.pools, nil
}

func (r *router) newRoute(p *split, row []string) (*route, error) {
	name, why := p.nameOf(row, len(r.within.Zones) > 0)
	if why != "" {
		return &route{strays: r.strays.counterOf(why)}, nil
	}
	found := &route{}
	for _, candidate := range r.candidates(p, name) {
		candidate.pool.region = cmp.Or(candidate.pool.region, r.within.Region)
		if !isWithin(candidate.pool, r.within) {
			continue
		}
		pool, err := r.poolCalled(candidate.pool, cmp.Or(candidate.unit, r.within.Unit))
		if err != nil {
			return nil, err
		}
		pool.isNamed = pool.isNamed || !p.isByModel()
		err = pool.checkMeasure(cellIn(row, p.measure))
		if err != nil {
			return nil, err
		}
		routed := routedPool{onePool: pool}
		if p.isWide() {
			routed.amount = &candidate.amount
		}
		found.pools = append(found.pools, routed)
	}
	return found, nil
}

// candidates are the pools that may count a row, given what its cells name.
func (r *router) candidates(p *split, name poolName) []wideColumn {
	if name.instanceType != "" {
		return []wideColumn{{pool: name}}
	}
	candidates := slices.Clone(p.wide)
	for _, instanceType := range r.typeOfModel {
		candidates = append(candidates, wideColumn{pool: poolName{instanceType: instanceType}})
	}
	for i := range candidates {
		candidates[i].pool.region = cmp.Or(candidates[i].pool.region, name.region)
	}
	return candidates
}

func isWithin(name poolName, within usage.Pool) bool {
	isType := func(wanted string) bool { return strings.EqualFold(wanted, name.instanceType) }
	hasType := len(within.InstanceTypes) == 0 || slices.ContainsFunc(within.InstanceTypes, isType)
	return hasType && (within.Region == "" || strings.EqualFold(within.Region, name.region))
}

// checkMeasure refuses to add up two of CloudWatch's queries unasked.
func (p *onePool) checkMeasure(measure string) error {
	if p.measure != "" && measure != "" && p.measure != measure {
		return fmt.Errorf("%s has several measures, which may overlap: name those to add up in where, by their %s (%s)",
			p.InWords(), metricID, listSome([]string{p.measure, measure}))
	}
	p.measure = cmp.Or(p.measure, strings.Clone(measure))
	return nil
}
