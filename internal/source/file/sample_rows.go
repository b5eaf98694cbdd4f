package file

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/usage"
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

	labelNames []string
	known      map[string]seriesID
	count      int
	key        []byte
	// passed holds the samples seen in an hour that local clocks go through twice.
	passed map[passage]int
}

type seriesID struct {
	number int
	total  bool
}

type passage struct {
	series int
	at     int64
}

func newSampleRowsSum(sorting, stampedAtEnd bool) *sampleRowsSum {
	s := &sampleRowsSum{parts: usage.NewSampleSum(), totals: usage.NewSampleSum(), known: map[string]seriesID{}, passed: map[passage]int{}}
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

func (s *sampleRowsSum) add(sh *sheet, row []string) error {
	at, repeat, err := sh.timeIn(row, sh.time)
	if err != nil {
		return err
	}
	at, repeat = at+s.shift, repeat+s.shift
	s.parts.Cover(at)
	s.totals.Cover(at)
	if !selects(sh.filters, row) {
		return nil
	}
	value, found, err := sh.value.evaluate(&sh.table, row, sh.numbers)
	if err != nil || !found {
		return err
	}
	s.key = appendKey(s.key[:0], row, sh.labels)
	id, err := s.identify(s.key)
	if err != nil {
		return err
	}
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

// identify numbers a series. Labels that differ only in case are one series.
func (s *sampleRowsSum) identify(key []byte) (seriesID, error) {
	if id, found := s.known[string(key)]; found {
		return id, nil
	}
	folded := strings.ToLower(string(key))
	id, found := s.known[folded]
	if !found {
		if s.count == MaxSeries {
			return id, fmt.Errorf("there are over %d series, which is the limit: set label_columns to the columns that name a series", MaxSeries)
		}
		id = seriesID{number: s.count, total: slices.ContainsFunc(strings.Split(folded, "\x00"), isTotal)}
		s.count++
	}
	s.known[folded], s.known[string(key)] = id, id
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
