package file

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// sheet is one table, with all that is needed to read its rows. Each export's reader makes one.
type sheet struct {
	table
	layout
	filters    []columnFilter
	exclusions []exclusion
	gpuTypes   *gpuTypes
	times      times
	amount     amount
	// bill is set for a CUR or FOCUS export.
	bill *billColumns
	// split is set when all pools are read.
	split *split

	// kind is what the file was taken for, such as "Slurm jobs".
	kind    string
	caveats []string
}

// newSheet chooses a table's rows. The caller gives the columns their roles.
func (r *reading) newSheet(t table, kind string) (*sheet, error) {
	s, err := r.newSheetOfAllPools(t, kind)
	if err != nil {
		return nil, err
	}
	s.filters = r.selection.addPoolFilters(s.filters, t, r.pool)
	if r.pools != nil {
		s.split = r.findSplit(s)
	}
	s.chooseGPUTypesBy(t.gpuTypeColumns())
	return s, nil
}

// newSheetOfAllPools applies only where, and leaves it to the caller to match rows to the pool.
func (r *reading) newSheetOfAllPools(t table, kind string) (*sheet, error) {
	zone, err := time.LoadLocation(r.spec.TimeZone)
	// Local would give each machine a floor of its own.
	if err != nil || r.spec.TimeZone == "Local" {
		return nil, fmt.Errorf("time_zone %q is not known: use a name such as America/New_York", r.spec.TimeZone)
	}
	filters, err := r.selection.whereFilters(t, r.spec.Where)
	return &sheet{
		table:    t,
		layout:   emptyLayout(),
		filters:  filters,
		gpuTypes: r.gpuTypes,
		times: times{
			zone: zone, origin: r.spec.TimeOrigin, dateOrder: r.learnt.dateOrder, spelled: map[string]writtenTime{},
		},
		kind: kind,
	}, err
}

// chooseGPUTypesBy takes the first column of text, unless where has already chosen among the types.
func (s *sheet) chooseGPUTypesBy(candidates []int) {
	candidates = those(candidates, func(column int) bool { return !s.mostly(column, looksLikeNumber) })
	chosenByWhere := slices.ContainsFunc(candidates, s.filtersBy)
	if len(candidates) > 0 && (!chosenByWhere || s.split.isByModel()) {
		s.gpuType = candidates[0]
	}
}

// readAs says how the file is read, and which columns.
func (s *sheet) readAs() string {
	roles := []string{"amount from " + s.amount.name}
	add := func(role string, columns ...int) {
		columns = except(columns, []int{none})
		if len(columns) > 0 {
			roles = append(roles, role+" "+s.list(columns))
		}
	}
	add("time from", s.time, s.clock)
	add("start from", s.start)
	add("end from", s.end)
	if s.duration.name != "" {
		roles = append(roles, "duration from "+s.duration.name)
	}
	add("ID from", s.id)
	add("series by", s.labels...)
	return s.kind + ": " + strings.Join(roles, ", ")
}

// sieve names the columns that are read, and the tests that a row must pass.
func (s *sheet) sieve() sieve {
	switch {
	case s.bill != nil:
		return s.bill.sieve(columnsOf(s.filters))
	case s.holdsJobs():
		// Any cell may be what tells two jobs apart.
		return sieve{}
	}
	span := appendNew(s.timeColumns(), columnsOf(s.filters)...)
	others := slices.Concat(s.amount.columns, s.labels, s.split.columns(), s.excludingColumns(), []int{s.gpuType})
	others = except(others, []int{none})
	needed := sieve{columns: appendNew(slices.Clone(span), others...), span: span}
	for _, f := range s.filters {
		needed.tests = append(needed.tests, cellTest{column: f.column, passes: f.wants})
	}
	return needed
}

// cellsNeeded is the fewest cells of a row that is not cut short. A job's may lack its last, such as the end.
func (s *sheet) cellsNeeded() int {
	if s.holdsJobs() {
		return 0
	}
	return slices.Max(slices.Concat(s.timeColumns(), s.amount.columns)) + 1
}

func (s *sheet) timeIn(row []string, column int) (moment, error) {
	cell := row[column]
	if s.clock != none {
		cell += " " + row[s.clock]
		if looksLikeNumber(row[s.clock]) {
			cell += ":00"
		}
	}
	at, err := s.times.parse(cell)
	if err != nil {
		return moment{}, fmt.Errorf("column %q: %w", s.header[column], err)
	}
	return at, nil
}
