package file

import (
	"cmp"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

// The reasons for which a line that names an instance type belongs to no pool.
const (
	isSpot stray = "bill Spot"
	isIdle stray = "bill idle reservation hours"
)

// billRouter hands the lines of one bill to their pools.
type billRouter struct {
	*allPools
	// routes are by the hash of the cells in columns.
	columns []int
	routes  map[uint64]*billRoute
}

// billRoute is what the lines of one usage type and place are.
type billRoute struct {
	meaning lineMeaning
	// pool is found at the first line that counts, since a description alone may not be a running instance's.
	pool   *onePool
	strays *int
	placed bool
}

func newBillRouter(a *allPools, bill *billColumns) *billRouter {
	columns := except([]int{bill.usageType, bill.zone, bill.region}, []int{none})
	return &billRouter{allPools: a, columns: columns, routes: map[uint64]*billRoute{}}
}

func (r *billRouter) add(s *sheet, row []string) error {
	if !isUsageLine(row[s.bill.lineType]) {
		return r.noteIfUnknown(s, row)
	}
	when, err := r.whole.bills.cover(s, row)
	if err != nil {
		return err
	}
	to := r.routeOf(s.bill, row)
	kind := s.bill.kindOf(row, to.meaning)
	r.whole.bills.sawKind[kind] = true
	switch {
	case kind == spotLine:
		*r.strays.counterOf(isSpot)++
	case kind == idleReservationLine:
		*r.strays.counterOf(isIdle)++
	case kind == runningLine && s.passesFilters(row):
		return r.count(s, row, when, to)
	}
	return nil
}

// noteIfUnknown tells a pool of a line that only its unknown type keeps from counting.
func (r *billRouter) noteIfUnknown(s *sheet, row []string) error {
	if !s.bill.hasUnknownType(row) {
		return nil
	}
	to := r.routeOf(s.bill, row)
	if s.bill.kindOf(row, to.meaning) != runningLine || !s.passesFilters(row) {
		return nil
	}
	err := r.place(s.bill, row, to)
	if err == nil && to.pool != nil && to.pool.reading != nil {
		to.pool.isNamed = true
		to.pool.reading.bills.unknown.add(row[s.bill.lineType])
	}
	return err
}

func (r *billRouter) routeOf(bill *billColumns, row []string) *billRoute {
	key := hashOf(row, r.columns)
	found := r.routes[key]
	if found != nil {
		return found
	}
	found = &billRoute{meaning: bill.meaningOf(row[bill.usageType])}
	if len(bill.instanceTypes) > 0 && !slices.Contains(bill.instanceTypes, found.meaning.instanceType) {
		found.meaning = lineMeaning{}
	}
	if len(r.routes) < mostRemembered {
		r.routes[key] = found
	}
	return found
}

func (r *billRouter) count(s *sheet, row []string, when period, to *billRoute) error {
	if !to.placed {
		err := r.place(s.bill, row, to)
		if err != nil {
			return err
		}
	}
	if to.strays != nil {
		*to.strays++
	}
	if to.pool == nil || to.pool.reading == nil {
		return nil
	}
	bills := to.pool.reading.bills
	bills.sawKind[runningLine], to.pool.isNamed = true, true
	err := bills.count(s, row, when, to.meaning.unitsPerInstance)
	return r.afterRow(to.pool, bills.bytes(), err)
}

// place finds a route's pool. It has none if the lines are outside what was asked for.
func (r *billRouter) place(bill *billColumns, row []string, to *billRoute) (err error) {
	to.placed = true
	region := strings.ToLower(bill.placeOf(row, to.meaning, r.within))
	if len(r.within.Zones) > 0 && region != "" {
		if !slices.ContainsFunc(r.within.Zones, func(zone string) bool { return strings.EqualFold(zone, region) }) {
			return nil
		}
		region = cmp.Or(r.within.Region, regionIn(region), strings.ToLower(cellIn(row, bill.region)))
	}
	name := poolName{region: region, instanceType: to.meaning.instanceType}
	switch parent := regionIn(region); {
	case region == "":
		to.strays = r.strays.counterOf(hasNoRegion)
	case !isWithin(poolName{region: cmp.Or(parent, region), instanceType: name.instanceType}, r.within):
	case parent != "" && parent != region:
		to.strays = r.strays.counterOf(isLocal)
	case len(region) > longestName || len(name.instanceType) > longestName:
		to.strays = r.strays.counterOf(isOverlong)
	default:
		unit := r.within.Unit
		if r.sizeOf(name.instanceType, unit) == 0 {
			unit = catalog.Instance
		}
		to.meaning.unitsPerInstance = r.sizeOf(name.instanceType, unit)
		to.pool, err = r.poolCalled(name, unit)
	}
	return err
}

// regionIn is the region that the name of a zone starts with, or empty.
func regionIn(zone string) string {
	parts := regionOfZone.FindStringSubmatch(zone)
	if parts == nil {
		return ""
	}
	return strings.ToLower(parts[1])
}
