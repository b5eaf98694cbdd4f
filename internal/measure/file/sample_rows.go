package file

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// mostRepeatedTimes bounds the memory for the hour that local clocks go through twice.
const mostRepeatedTimes = 1_000_000

// sampleSum is a usage.SampleSum or a usage.SampleSorter.
type sampleSum interface {
	Cover(at int64)
	CoverAs(whole *usage.SampleSum)
	Bytes() int
	Add(series int, at int64, value float64) error
	EndPass() (again bool, err error)
	Series() (usage.Series, error)
}

// sampleRows adds up the rows of a time series.
type sampleRows struct {
	sum sampleSum
	// inOrder is the sum, unless the samples have to be sorted.
	inOrder      *usage.SampleSum
	learnt       *lessons
	stampedAtEnd bool

	// labelNames and vagueLabels are those of the first file.
	labelNames  []string
	vagueLabels string
	index       seriesIndex
	// previous is the time of the row before. Most rows share it, and to parse a time is slow.
	previous rowTime
	// awaitingLater has the samples in an hour that local clocks go through twice, until their second comes.
	awaitingLater map[seriesTime]bool

	excluded excludedRows

	sawSelected, sawParts, sawTotals, sawTimeOfDay bool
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

func newSampleRows(learnt *lessons, stampedAtEnd bool) *sampleRows {
	// Samples in order need little memory, so they are held and sorted only once that has failed.
	inOrder := usage.NewSampleSum()
	var sum sampleSum = inOrder
	if learnt.sorter != nil {
		sum = learnt.sorter
	}
	return &sampleRows{
		sum:           sum,
		inOrder:       inOrder,
		learnt:        learnt,
		stampedAtEnd:  stampedAtEnd,
		index:         seriesIndex{byLabels: map[uint64]int32{}},
		awaitingLater: map[seriesTime]bool{},
		excluded:      excludedRows{},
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
		r.vagueLabels = s.list(s.vagueLabels)
	}
	if !slices.Equal(r.labelNames, names) {
		return errors.New("its label columns differ from those of the file before it, " +
			"so a series in both would count twice: set label_columns")
	}
	return nil
}

func (r *sampleRows) add(s *sheet, row []string) error {
	err := r.cover(s, row)
	if err != nil || !s.selects(row) {
		return err
	}
	return r.count(s, row, r.previous.moment)
}

// cover notes the time of a row, selected or not, and leaves it in previous.
func (r *sampleRows) cover(s *sheet, row []string) error {
	if r.previous.isOf(s, row) {
		return nil
	}
	return r.readTime(s, row)
}

// count adds a row that is selected.
func (r *sampleRows) count(s *sheet, row []string, when moment) error {
	r.sawSelected = true
	if r.excluded.takes(s, row) {
		return nil
	}
	amount, found, err := s.amount.in(row)
	if err != nil || !found {
		return err
	}
	number, err := r.index.numberOf(s, row, amount)
	if err != nil {
		return err
	}
	at := when.earlier
	if when.happensTwice() {
		at, err = r.chooseTime(number, when)
		if err != nil {
			return err
		}
	}
	series := &r.index.all[number]
	series.remember(at, amount)
	r.sawTotals = r.sawTotals || series.isTotal
	r.sawParts = r.sawParts || !series.isTotal
	isCopy := r.learnt.copies != nil && r.learnt.copies[number]
	// Rows labelled as a total count only if there is nothing else.
	if isCopy || series.isTotal != r.learnt.onlyTotals {
		return nil
	}
	return r.sum.Add(number, at, amount)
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
	r.sawTimeOfDay = r.sawTimeOfDay || s.clock != none || !isDateAlone(row[s.time])
	r.sum.Cover(at.earlier)
	return nil
}

// chooseTime gives a series' first sample at a repeated local time the earlier reading, and its second the later.
func (r *sampleRows) chooseTime(series int, at moment) (int64, error) {
	key := seriesTime{series: series, at: at.earlier}
	if r.awaitingLater[key] {
		delete(r.awaitingLater, key)
		return at.later, nil
	}
	if len(r.awaitingLater) == mostRepeatedTimes {
		return 0, fmt.Errorf("over %d rows are in an hour that local clocks go through twice, which is the limit: "+
			"export the times in UTC", mostRepeatedTimes)
	}
	r.awaitingLater[key] = true
	return at.earlier, nil
}

func (r *sampleRows) series() (usage.Series, error) {
	err := r.checkHasSamples()
	if err != nil {
		return usage.Series{}, err
	}
	err = r.learn()
	if err != nil {
		return usage.Series{}, err
	}
	series, err := r.sum.Series()
	series.Caveats = append(series.Caveats, r.excluded.caveats()...)
	if r.sawParts && r.sawTotals {
		series.Caveats = append(series.Caveats, "Rows labelled as a total are left out, "+
			"since they repeat their parts. To use them alone, select them with where.")
	}
	if len(r.learnt.copies) > 0 {
		series.Caveats = append(series.Caveats, fmt.Sprintf(
			"Series that are equal at every time and differ only in %s count once, as replicas (%d left out). "+
				"If they should add up, set label_columns.", r.vagueLabels, len(r.learnt.copies)))
	}
	return series, err
}

func (r *sampleRows) coverAs(whole *reading) {
	r.sum.CoverAs(whole.samples.inOrder)
	r.sawTimeOfDay = whole.samples.sawTimeOfDay
	r.vagueLabels = whole.samples.vagueLabels
}

// isEmpty is true with only totals of rows that are left out, too.
func (r *sampleRows) isEmpty() bool { return !r.sawParts && (!r.sawTotals || len(r.excluded) > 0) }

func (r *sampleRows) bytes() int {
	const bytesInSeries, bytesInAwaited = 80, 40
	return r.sum.Bytes() + len(r.index.all)*bytesInSeries + len(r.awaitingLater)*bytesInAwaited
}

func (r *sampleRows) checkHasSamples() error {
	switch {
	case !r.sawSelected:
		return errors.New("no row passes every filter together: check where and the pool")
	case r.isEmpty() && len(r.excluded) > 0:
		return r.excluded.errNothingElse()
	case r.isEmpty():
		return errors.New("no selected row has a value: check value_column and where")
	case !r.sawTimeOfDay:
		return errors.New("the times are dates with no time of day, so the data is coarser than hourly " +
			"and would hide the dips that set a floor: export it with a step of an hour or less")
	}
	return nil
}

// learn gives errReadAgain if this pass has shown that other rows count, or could not hold them all.
func (r *sampleRows) learn() error {
	if !r.sawParts && !r.learnt.onlyTotals {
		r.learnt.onlyTotals = true
		return r.learnt.startOver()
	}
	if r.learnt.copies == nil && r.vagueLabels != "" {
		copies := r.index.copies()
		if len(copies) > 0 {
			r.learnt.copies = copies
			return r.learnt.startOver()
		}
	}
	again, err := r.sum.EndPass()
	if again {
		return errReadAgain
	}
	return err
}
