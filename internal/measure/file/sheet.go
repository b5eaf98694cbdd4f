package file

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// sheet is one open table, with all that is needed to read its rows.
type sheet struct {
	table
	layout
	filters []columnFilter
	times   times
	numbers numbers
	// bill is set for a CUR or FOCUS export.
	bill *billColumns
	// valueColumn is set if the amount is one cell with no arithmetic, and is otherwise none.
	valueColumn int

	close func()
}

func (r *reading) openSheet(ctx context.Context, path string, progress func(int64)) (*sheet, error) {
	content, err := open(ctx, path, progress)
	if err != nil {
		return nil, err
	}
	s, err := r.inspect(content)
	if err != nil {
		content.close()
		return nil, err
	}
	return s, nil
}

// inspect works out the format of a file and the role of each column.
func (r *reading) inspect(content text) (*sheet, error) {
	zone, err := time.LoadLocation(r.spec.TimeZone)
	// Local would give each machine a floor of its own.
	if err != nil || r.spec.TimeZone == "Local" {
		return nil, fmt.Errorf("time_zone %q is not known: use a name such as America/New_York", r.spec.TimeZone)
	}
	t, err := content.table()
	if err != nil {
		return nil, err
	}
	s := &sheet{
		table: t,
		times: times{zone: zone, origin: r.spec.TimeOrigin, dateOrder: r.spec.DateOrder},
		bill:  findBill(t),
		close: content.close,
	}
	s.filters, err = r.filtersFor(s)
	if err != nil {
		return nil, err
	}
	if s.bill != nil {
		s.layout = s.bill.layout()
	} else {
		s.layout, err = findLayout(t, r.spec, r.pool.Unit, columnsOf(s.filters))
		if err != nil {
			return nil, err
		}
	}
	s.valueColumn = s.value.onlyColumn()
	s.numbers = newNumbers(t, r.spec.DecimalSeparator, s.value.columns())
	return s, nil
}

func (r *reading) filtersFor(s *sheet) ([]columnFilter, error) {
	filters, err := r.selection.whereFilters(s.table, r.spec.Where)
	if err != nil {
		return nil, err
	}
	// A bill's lines are matched to the pool as they are read.
	if s.bill == nil {
		filters = r.selection.addPoolFilters(filters, s.table, r.pool)
	}
	choosesMeasure := slices.ContainsFunc(filters, func(f columnFilter) bool { return f.name == s.measureColumn })
	if s.measureColumn != "" && !choosesMeasure {
		return nil, fmt.Errorf(
			"the file holds several measures, which may overlap: name those to add up in where, by their %s",
			s.measureColumn)
	}
	return filters, nil
}

// cellsNeeded is the fewest cells of a row that is not cut short. A job's may lack its last, such as the end.
func (s *sheet) cellsNeeded() int {
	if s.holdsJobs() {
		return 0
	}
	return slices.Max(slices.Concat(s.timeColumns(), s.value.columns())) + 1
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

// amountIn finds nothing in a row that has no value.
func (s *sheet) amountIn(row []string) (amount float64, found bool, err error) {
	if s.valueColumn != none {
		count, isCount := smallCount(row[s.valueColumn])
		if isCount {
			return float64(count), true, nil
		}
	}
	return s.value.evaluate(&s.table, row, &s.numbers)
}
