package file

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// reading is one pass over the files of a Spec.
type reading struct {
	spec      Spec
	pool      usage.Pool
	selection selection
	samples   *sampleRowsSum
	jobs      *jobRowsSum
	bills     *billRowsSum

	sawSamples, sawJobs, sawBills bool
	notes                         int
}

// sheet is one table, with all that is needed to read its rows.
type sheet struct {
	table
	layout
	filters []boundFilter
	times   *times
	numbers *numbers
	// bareValue is the value's column if the value is that cell alone, and otherwise none.
	bareValue int
	// bill is set for a CUR or FOCUS export.
	bill *billColumns
}

func newReading(spec Spec, pool usage.Pool, sorting bool) *reading {
	return &reading{
		spec: spec, pool: pool, selection: selection{filters: map[string]*filter{}},
		samples: newSampleRowsSum(sorting, spec.StampedAtEnd), jobs: newJobRowsSum(), bills: newBillRowsSum(pool),
	}
}

func (r *reading) run(ctx context.Context, paths []string) (usage.Series, error) {
	starts := make([]int64, len(paths)+1)
	for i, path := range paths {
		starts[i+1] = starts[i]
		if info, err := os.Stat(path); err == nil {
			starts[i+1] += info.Size()
		}
	}
	for i, path := range paths {
		progress := func(read int64) {
			if r.spec.Progress != nil {
				r.spec.Progress(starts[i]+read, starts[len(paths)])
			}
		}
		if err := r.readFile(ctx, path, paths, progress); err != nil {
			return usage.Series{}, fmt.Errorf("%s: %w", path, err)
		}
	}
	series, err := r.result()
	if err != nil {
		return usage.Series{}, fmt.Errorf("%s: %w", r.spec.Path, err)
	}
	return series, nil
}

func (r *reading) result() (series usage.Series, err error) {
	caveats, err := r.selection.review()
	switch {
	case err != nil:
	case r.sawJobs && r.sawSamples, r.sawBills && (r.sawJobs || r.sawSamples):
		err = errors.New("the files mix job records, time series or bills: measure one kind at a time")
	case r.sawBills:
		series, err = r.bills.series()
	case r.sawJobs:
		series, err = r.jobs.series()
	default:
		series, err = r.samples.series()
	}
	if r.notes > 0 {
		caveats = append(caveats, fmt.Sprintf("Passed over %s of totals or remarks with no time.", words.Count(r.notes, "row")))
	}
	series.Caveats = append(caveats, series.Caveats...)
	return series, err
}

func (r *reading) readFile(ctx context.Context, path string, all []string, progress func(int64)) error {
	content, s, err := r.openSheet(ctx, path, progress)
	if err != nil {
		return err
	}
	defer content.Close()
	if err := r.settleDateOrder(ctx, s, all); err != nil {
		return err
	}
	add := r.samples.add
	switch {
	case s.bill != nil:
		r.sawBills, add = true, r.bills.add
	case s.jobs():
		r.sawJobs, add = true, r.jobs.add
	case r.samples.sameLabels(s):
		r.sawSamples = true
	default:
		return errors.New("its label columns differ from those of the file before it, so a series in both would count twice: set label_columns")
	}
	needed := slices.Max(slices.Concat(s.timeColumns(), s.value.columns()))
	when := s.timeColumns()[0]
	return s.eachRow(func(row []string, cells int) error {
		err := error(nil)
		if cells <= needed && !s.jobs() {
			err = fmt.Errorf("the row has %d of %d cells: complete it or remove it", cells, len(s.header))
		} else {
			err = add(s, row)
		}
		if err != nil && isNote(row, when) {
			r.notes++
			return nil
		}
		return err
	})
}

// isNote is true of a line of totals, and of a remark that stands alone on its line.
func isNote(row []string, timeColumn int) bool {
	if looksLikeTime(row[timeColumn]) || looksLikeNumber(row[timeColumn]) {
		return false
	}
	names, times, numbers := kinds(row)
	return isTotal(row[timeColumn]) || isTotal(row[0]) || names == 1 && times+numbers == 0 && !startsWithDigit(row[0])
}

func (r *reading) openSheet(ctx context.Context, path string, progress func(int64)) (text, *sheet, error) {
	content, err := open(ctx, path, progress)
	if err != nil {
		return text{}, nil, err
	}
	s, err := r.inspect(content)
	if err != nil {
		return text{}, nil, errors.Join(err, content.Close())
	}
	return content, s, nil
}

func (r *reading) inspect(content text) (*sheet, error) {
	zone, err := time.LoadLocation(r.spec.TimeZone)
	if err != nil || r.spec.TimeZone == "Local" {
		return nil, fmt.Errorf("time_zone %q is not known: use a name such as America/New_York", r.spec.TimeZone)
	}
	s := &sheet{times: &times{zone: zone, origin: r.spec.TimeOrigin, dateOrder: r.spec.DateOrder}}
	if s.table, err = content.table(); err != nil {
		return nil, err
	}
	if s.filters, err = r.selection.bind(s.table, r.spec.Where, r.pool); err != nil {
		return nil, err
	}
	var filtered []int
	for _, f := range s.filters {
		filtered = append(filtered, f.column)
	}
	if s.oneOf != "" && !slices.ContainsFunc(s.filters, func(f boundFilter) bool { return f.name == s.oneOf }) {
		return nil, fmt.Errorf("the file holds several measures, which may overlap: name those to add up in where, by their %s", s.oneOf)
	}
	if s.bill = findBill(s.table); s.bill != nil {
		s.layout = layout{time: s.bill.start, clock: none, start: none, end: none, value: formula{{columns: []int{s.bill.amount}, scale: 1}}}
	} else if s.layout, err = findLayout(s.table, r.spec, r.pool.Unit, filtered); err != nil {
		return nil, err
	}
	if s.bareValue = none; len(s.value) == 1 && len(s.value[0].columns) == 1 && s.value[0].scale == 1 && s.value[0].resource == "" {
		s.bareValue = s.value[0].columns[0]
	}
	s.numbers = newNumbers(s.table, r.spec.DecimalSeparator, s.value.columns())
	return s, nil
}

// settleDateOrder reads ahead for a day above 12, when dates put the year last.
func (r *reading) settleDateOrder(ctx context.Context, s *sheet, paths []string) error {
	cells := s.cells(s.timeColumns()[0])
	example := slices.IndexFunc(cells, func(cell string) bool { _, matters := dateOrderOf(cell); return matters })
	for _, path := range paths {
		if example < 0 || r.spec.DateOrder != "" {
			break
		}
		content, ahead, err := r.openSheet(ctx, path, nil)
		if err != nil {
			return err
		}
		columns := ahead.timeColumns()
		err = ahead.eachRow(func(row []string, _ int) error {
			for _, column := range columns {
				if r.spec.DateOrder, _ = dateOrderOf(row[column]); r.spec.DateOrder != "" {
					return errStop
				}
			}
			return nil
		})
		if err = errors.Join(err, content.Close()); err != nil {
			return err
		}
	}
	if s.times.dateOrder = r.spec.DateOrder; example >= 0 && r.spec.DateOrder == "" {
		return fmt.Errorf("%q can be read day first or month first, and no date in the data settles it: set date_order to dmy or mdy", cells[example])
	}
	return nil
}

func (s *sheet) timeIn(row []string, column int) (at, repeat int64, err error) {
	cell := row[column]
	if s.clock != none {
		if cell += " " + row[s.clock]; looksLikeNumber(row[s.clock]) {
			cell += ":00"
		}
	}
	if at, repeat, err = s.times.parse(cell); err != nil {
		err = fmt.Errorf("column %q: %w", s.header[column], err)
	}
	return at, repeat, err
}
