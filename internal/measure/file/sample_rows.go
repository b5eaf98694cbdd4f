package file

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

type sampleSum interface {
	Cover(at int64)
	Add(series int, at int64, value float64) error
	Empty() bool
	Series() (usage.Series, error)
}

// sampleRowsSum adds up the rows of a time series.
type sampleRowsSum struct {
	// Rows labelled as a total are kept apart, and count only if there is nothing else.
	parts, totals sampleSum

	// shift puts a sample that is stamped on the hour in the hour before.
	shift int64

	// The time of the row before, which most rows share.
	timed      *sheet
	timeCell   string
	at, repeat int64

	labelNames []string
	known      map[string]*seriesID
	// latest is the series of the row before.
	latest *seriesID
	count  int
	key    []byte
	// passed holds the samples seen in an hour that local clocks go through twice.
	passed map[passage]int
}

type seriesID struct {
	number int
	total  bool
	// Series mostly come in the same order each time, so the one that followed last is tried first.
	next   *seriesID
	labels []string
}

type passage struct {
	series int
	at     int64
}

func newSampleRowsSum(sorting, stampedAtEnd bool) *sampleRowsSum {
	s := &sampleRowsSum{parts: usage.NewSampleSum(), totals: usage.NewSampleSum(), latest: &seriesID{}, known: map[string]*seriesID{}, passed: map[passage]int{}}
	if stampedAtEnd {
		s.shift = -1
	}
	if sorting {
		s.parts, s.totals = usage.NewSampleSorter(), usage.NewSampleSorter()
	}
	return s
}

// sameLabels puts a sheet's labels in order of name, and reports whether they are those of the sheets before it.
func (s *sampleRowsSum) sameLabels(sh *sheet) bool {
	slices.SortStableFunc(sh.labels, func(a, b int) int { return strings.Compare(plain(sh.header[a]), plain(sh.header[b])) })
	names := []string{}
	for _, column := range sh.labels {
		names = append(names, plain(sh.header[column]))
	}
	if s.labelNames == nil {
		s.labelNames = names
	}
	return slices.Equal(s.labelNames, names)
}

func (s *sampleRowsSum) add(sh *sheet, row []string) (err error) {
	if sh != s.timed || sh.clock != none || row[sh.time] != s.timeCell {
		at, repeat, err := sh.timeIn(row, sh.time)
		if err != nil {
			return err
		}
		s.timed, s.timeCell, s.at, s.repeat = sh, row[sh.time], at+s.shift, repeat+s.shift
		s.parts.Cover(s.at)
		s.totals.Cover(s.at)
	}
	at, repeat := s.at, s.repeat
	if !selects(sh.filters, row) {
		return nil
	}
	count, found := 0, false
	if sh.bareValue != none {
		count, found = smallCount(row[sh.bareValue])
	}
	value := float64(count)
	if !found {
		if value, found, err = sh.value.evaluate(&sh.table, row, sh.numbers); err != nil || !found {
			return err
		}
	}
	id := s.latest.next
	if !id.isOf(row, sh.labels) {
		s.key = appendKey(s.key[:0], row, sh.labels)
		if id, err = s.identify(s.key); err != nil {
			return err
		}
		s.latest.next = id
	}
	s.latest = id
	if repeat != at {
		seen := passage{id.number, at}
		if s.passed[seen]++; s.passed[seen]%2 == 0 {
			at = repeat
		}
	}
	if id.total {
		return s.totals.Add(id.number, at, value)
	}
	return s.parts.Add(id.number, at, value)
}

func (id *seriesID) isOf(row []string, labels []int) bool {
	if id == nil || len(id.labels) != len(labels) {
		return false
	}
	for i, column := range labels {
		if row[column] != id.labels[i] {
			return false
		}
	}
	return true
}

// identify numbers a series. Labels that differ only in case are one series.
func (s *sampleRowsSum) identify(key []byte) (*seriesID, error) {
	if id, found := s.known[string(key)]; found {
		return id, nil
	}
	spelled := string(key)
	folded := strings.ToLower(spelled)
	id, found := s.known[folded]
	if !found {
		if s.count == MaxSeries {
			return id, fmt.Errorf("there are over %d series, which is the limit: set label_columns to the columns that name a series", MaxSeries)
		}
		labels := strings.Split(spelled, "\x00")
		id = &seriesID{number: s.count, total: slices.ContainsFunc(labels, isTotal), labels: labels[:len(labels)-1]}
		s.count++
	}
	s.known[folded], s.known[spelled] = id, id
	return id, nil
}

func (s *sampleRowsSum) series() (usage.Series, error) {
	switch {
	case s.parts.Empty() && s.totals.Empty():
		return usage.Series{}, errors.New("no selected row has a value: check value_column and where")
	case s.parts.Empty():
		return s.totals.Series()
	}
	series, err := s.parts.Series()
	if !s.totals.Empty() {
		series.Caveats = append(series.Caveats, "Rows labelled as a total are left out, since they repeat their parts. To use them alone, select them with where.")
	}
	return series, err
}
