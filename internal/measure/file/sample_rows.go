package file

import (
	"errors"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// sampleSum is a usage.SampleSum or a usage.SampleSorter.
type sampleSum interface {
	Cover(at int64)
	Add(series int, at int64, value float64) error
	Empty() bool
	Series() (usage.Series, error)
}

func streamSamples() sampleSum { return usage.NewSampleSum() }
func sortSamples() sampleSum   { return usage.NewSampleSorter() }

// sampleRows adds up the rows of a time series.
type sampleRows struct {
	// Rows labelled as a total are kept apart, and count only if there is nothing else.
	parts, totals sampleSum
	stampedAtEnd  bool

	// labelNames are those of the first file.
	labelNames []string
	index      seriesIndex
	// previous is the time of the row before. Most rows share it, and to parse a time is slow.
	previous rowTime
	// timesSeen counts the samples at each time in an hour that local clocks go through twice.
	timesSeen map[seriesTime]int
}

type rowTime struct {
	sheet               *sheet
	timeCell, clockCell string
	moment              moment
}

type seriesTime struct {
	series int
	at     int64
}

func newSampleRows(newSum func() sampleSum, stampedAtEnd bool) *sampleRows {
	return &sampleRows{
		parts:        newSum(),
		totals:       newSum(),
		stampedAtEnd: stampedAtEnd,
		index:        newSeriesIndex(),
		timesSeen:    map[seriesTime]int{},
	}
}

// matchLabels puts a sheet's labels in order of name, and checks that they are those of the sheets before it.
func (r *sampleRows) matchLabels(s *sheet) error {
	slices.SortStableFunc(s.labels, func(a, b int) int { return strings.Compare(s.bareName(a), s.bareName(b)) })
	names := []string{}
	for _, column := range s.labels {
		names = append(names, s.bareName(column))
	}
	if r.labelNames == nil {
		r.labelNames = names
	}
	if !slices.Equal(r.labelNames, names) {
		return errors.New("its label columns differ from those of the file before it, " +
			"so a series in both would count twice: set label_columns")
	}
	return nil
}

func (r *sampleRows) add(s *sheet, row []string) error {
	if !r.previous.isOf(s, row) {
		err := r.readTime(s, row)
		if err != nil {
			return err
		}
	}
	if !s.selects(row) {
		return nil
	}
	amount, found, err := s.amountIn(row)
	if err != nil || !found {
		return err
	}
	series, err := r.index.seriesOf(row, s.labels)
	if err != nil {
		return err
	}
	at := r.previous.moment.earlier
	if r.previous.moment.happensTwice() {
		at = r.chooseTime(series.number, r.previous.moment)
	}
	if series.isTotal {
		return r.totals.Add(series.number, at, amount)
	}
	return r.parts.Add(series.number, at, amount)
}

func (t *rowTime) isOf(s *sheet, row []string) bool {
	if t.sheet != s || t.timeCell != row[s.time] {
		return false
	}
	return s.clock == none || t.clockCell == row[s.clock]
}

func (r *sampleRows) readTime(s *sheet, row []string) error {
	at, err := s.timeIn(row, s.time)
	if err != nil {
		return err
	}
	if r.stampedAtEnd {
		// One second puts a sample that is stamped on the hour in the hour before.
		at.earlier--
		at.later--
	}
	r.previous = rowTime{sheet: s, timeCell: row[s.time], moment: at}
	if s.clock != none {
		r.previous.clockCell = row[s.clock]
	}
	r.parts.Cover(at.earlier)
	r.totals.Cover(at.earlier)
	return nil
}

// chooseTime gives a series' first sample at a repeated local time the earlier reading, and its second the later.
func (r *sampleRows) chooseTime(series int, at moment) int64 {
	key := seriesTime{series: series, at: at.earlier}
	r.timesSeen[key]++
	if r.timesSeen[key]%2 == 0 {
		return at.later
	}
	return at.earlier
}

func (r *sampleRows) series() (usage.Series, error) {
	switch {
	case r.parts.Empty() && r.totals.Empty():
		return usage.Series{}, errors.New("no selected row has a value: check value_column and where")
	case r.parts.Empty():
		return r.totals.Series()
	}
	series, err := r.parts.Series()
	if !r.totals.Empty() {
		series.Caveats = append(series.Caveats, "Rows labelled as a total are left out, "+
			"since they repeat their parts. To use them alone, select them with where.")
	}
	return series, err
}
