package file

import (
	"fmt"
	"slices"
	"strings"
)

// seriesIndex numbers the series of a file by their labels. Labels that differ only in case are one series.
type seriesIndex struct {
	byLabels map[string]*labelledSeries
	count    int
	// latest is the series of the row before.
	latest *labelledSeries
	// key is a buffer that each look-up reuses.
	key []byte
}

type labelledSeries struct {
	number  int
	labels  []string
	isTotal bool
	// next is the series that came after this one last time.
	next *labelledSeries
}

func newSeriesIndex() seriesIndex {
	return seriesIndex{byLabels: map[string]*labelledSeries{}, latest: &labelledSeries{}}
}

func (x *seriesIndex) seriesOf(row []string, labelColumns []int) (*labelledSeries, error) {
	// Series mostly come in the same order at each time, and a guess that is right spares the map.
	guess := x.latest.next
	if guess != nil && guess.hasLabels(row, labelColumns) {
		x.latest = guess
		return guess, nil
	}
	series, err := x.lookUp(row, labelColumns)
	if err != nil {
		return nil, err
	}
	x.latest.next = series
	x.latest = series
	return series, nil
}

func (s *labelledSeries) hasLabels(row []string, labelColumns []int) bool {
	if len(s.labels) != len(labelColumns) {
		return false
	}
	for i, column := range labelColumns {
		if row[column] != s.labels[i] {
			return false
		}
	}
	return true
}

func (x *seriesIndex) lookUp(row []string, labelColumns []int) (*labelledSeries, error) {
	x.key = appendKey(x.key[:0], row, labelColumns)
	series := x.byLabels[string(x.key)]
	if series != nil {
		return series, nil
	}
	asWritten := string(x.key)
	inLowerCase := strings.ToLower(asWritten)
	series = x.byLabels[inLowerCase]
	if series == nil {
		if x.count == MaxSeries {
			return nil, fmt.Errorf(
				"there are over %d series, which is the limit: set label_columns to the columns that name a series",
				MaxSeries)
		}
		// The labels are cut from the key, since the row's own cells would keep a whole block of the file in memory.
		labels := strings.Split(asWritten, "\x00")
		labels = labels[:len(labels)-1]
		series = &labelledSeries{number: x.count, labels: labels, isTotal: slices.ContainsFunc(labels, isTotal)}
		x.count++
	}
	x.byLabels[asWritten] = series
	x.byLabels[inLowerCase] = series
	return series, nil
}
