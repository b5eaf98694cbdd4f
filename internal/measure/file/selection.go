package file

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// mostOthersListed is how many of a column's values an error shows.
const mostOthersListed = 8

// filter keeps the rows that have a wanted value in one column, and remembers what it saw.
type filter struct {
	name   string
	wanted []string
	// fromPool is false for a filter that comes from where.
	fromPool bool

	// matched says of each wanted value whether a row had it.
	matched []bool
	others  []string
}

// columnFilter is a filter with its place in one file.
type columnFilter struct {
	*filter
	column int
}

func columnsOf(filters []columnFilter) []int {
	var columns []int
	for _, f := range filters {
		columns = append(columns, f.column)
	}
	return columns
}

// selection is the filters of a reading, by their column's bare name. They last across its files.
type selection map[string]*filter

func (s selection) filterOn(t table, column int, ifNew filter) columnFilter {
	key := t.bareName(column)
	if s[key] == nil {
		ifNew.name = t.header[column]
		ifNew.matched = make([]bool, len(ifNew.wanted))
		s[key] = &ifNew
	}
	return columnFilter{filter: s[key], column: column}
}

func (s selection) whereFilters(t table, where map[string][]string) ([]columnFilter, error) {
	var filters []columnFilter
	for _, name := range slices.Sorted(maps.Keys(where)) {
		column, err := t.column("where", name)
		switch {
		case err != nil:
			return nil, err
		case len(where[name]) == 0:
			return nil, fmt.Errorf("where gives no value for %q: list the values to keep, or leave it out", name)
		case slices.Contains(columnsOf(filters), column):
			return nil, fmt.Errorf("where names the column %q twice: put its values in one list", t.header[column])
		}
		filters = append(filters, s.filterOn(t, column, filter{wanted: where[name]}))
	}
	return filters, nil
}

// addPoolFilters drops rows of another instance type, region or zone unasked, since they are no evidence for the pool.
func (s selection) addPoolFilters(filters []columnFilter, t table, pool usage.Pool) []columnFilter {
	for _, kind := range poolColumns {
		wanted := kind.wanted(pool)
		if len(wanted) == 0 {
			continue
		}
		for _, column := range except(t.allColumns(), columnsOf(filters)) {
			if kind.fits(t, column) {
				filters = append(filters, s.filterOn(t, column, filter{wanted: wanted, fromPool: true}))
			}
		}
	}
	if ids := zoneIDsOfRegion(pool); len(ids) > 0 {
		for _, column := range except(t.placingZoneIDs(), columnsOf(filters)) {
			filters = append(filters, s.filterOn(t, column, filter{wanted: ids, fromPool: true}))
		}
	}
	return filters
}

// choosingColumns are those that decide whether a row counts, or for which pool.
func (s *sheet) choosingColumns() []int { return append(columnsOf(s.filters), s.split.columns()...) }

func (s *sheet) filtersBy(column int) bool { return slices.Contains(s.choosingColumns(), column) }

func (s *sheet) selects(row []string) bool { return s.passesFilters(row) && s.hasChosenGPUs(row) }

func (s *sheet) hasChosenGPUs(row []string) bool {
	return s.gpuType == none || s.gpuTypes.of(row[s.gpuType]).counts
}

// passesFilters asks every filter, even after one has said no, so that each sees all of its column.
func (s *sheet) passesFilters(row []string) bool {
	selected := true
	for _, f := range s.filters {
		if !f.keeps(row[f.column]) {
			selected = false
		}
	}
	return selected
}

// wants changes nothing, so that a sieve can ask it on any core.
func (f *filter) wants(cell string) bool {
	return slices.ContainsFunc(f.wanted, func(wanted string) bool { return f.matches(cell, wanted) })
}

func (f *filter) matches(cell, wanted string) bool {
	if strings.EqualFold(cell, wanted) {
		return true
	}
	return f.fromPool && (catalog.Spells(cell, wanted) || strings.EqualFold(catalog.RegionSpelling(cell), wanted))
}

func (f *filter) keeps(cell string) bool {
	for i, wanted := range f.wanted {
		if f.matches(cell, wanted) {
			f.matched[i] = true
			return true
		}
	}
	if len(f.others) < mostOthersListed && !slices.Contains(f.others, cell) {
		f.others = append(f.others, strings.Clone(cell))
	}
	return false
}

// review refuses a filter that matched nothing, which is more often a typing mistake than an idle fleet.
func (s selection) review() (caveats []string, err error) {
	for _, key := range slices.Sorted(maps.Keys(s)) {
		f := s[key]
		if !slices.Contains(f.matched, true) {
			return nil, f.matchedNothing()
		}
		caveats = append(caveats, f.caveats()...)
	}
	return caveats, nil
}

func (f *filter) matchedNothing() error {
	remedy := "correct where"
	if f.fromPool {
		remedy = "correct the pool, or name the rows that stand for it in where"
	}
	return fmt.Errorf("no row has %q in the column %q, whose values include %q: %s", f.wanted, f.name, f.others, remedy)
}

func (f *filter) caveats() []string {
	var caveats []string
	if f.fromPool && len(f.others) > 0 {
		caveats = append(caveats, fmt.Sprintf(
			"Only rows whose %s is %s count, since the others belong to another pool.",
			f.name, strings.Join(f.wanted, " or ")))
	}
	for i, wanted := range f.wanted {
		if !f.fromPool && !f.matched[i] {
			caveats = append(caveats, fmt.Sprintf("No row has %q in the column %s.", wanted, f.name))
		}
	}
	return caveats
}
