package file

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

// A table of points has these two columns, and then one for each label.
const (
	pointTime = iota
	pointValue
	firstLabel
)

const (
	maxLabels = 500
	// mostLabelValues of each label are enough to tell what the label is.
	mostLabelValues = 200
)

var errNoPoints = errors.New(
	"the answer has no points: check the metric's name, its labels or dimensions, and the period")

// savedSeries is one series of a metrics API. Its points are pairs of a time and a value.
type savedSeries struct {
	labels map[string]string
	points [][2]scalar
}

// walkSeries reads an answer from its start. It fails if the answer says that it is an error, or is partial.
type walkSeries func(visit func(savedSeries) error) error

// pointsTable has a row for each point. Its preview is made up, to show the different values of each label.
func pointsTable(walk walkSeries) (table, error) {
	values, firstPoint, err := surveyLabels(walk)
	if err != nil {
		return table{}, err
	}
	labels := slices.Sorted(maps.Keys(values))
	t := table{header: append([]string{"time", "value"}, labels...), headerLine: 1, placeName: "point"}
	for i := range mostLabelValues {
		row := make([]string, len(t.header))
		row[pointTime], row[pointValue] = string(firstPoint[0]), "0"
		for column, label := range labels {
			if i < len(values[label]) {
				row[firstLabel+column] = values[label][i]
			}
		}
		t.preview = append(t.preview, row)
	}
	t.scan = func(_ sieve, visit visitRow) error { return scanPoints(walk, labels, visit) }
	return t, nil
}

func surveyLabels(walk walkSeries) (values map[string][]string, firstPoint [2]scalar, err error) {
	values = map[string][]string{}
	hasPoints := false
	err = walk(func(series savedSeries) error {
		if len(series.points) == 0 {
			return nil
		}
		if !hasPoints {
			hasPoints, firstPoint = true, series.points[0]
		}
		for label, value := range series.labels {
			if len(values[label]) < mostLabelValues {
				values[label] = appendNew(values[label], strings.Clone(value[:min(len(value), longestName)]))
			}
			if len(values) > maxLabels || len(label) > longestName {
				return fmt.Errorf("the limit is %d labels, with names of %d bytes: sum the series in the query",
					maxLabels, longestName)
			}
		}
		return nil
	})
	if err == nil && !hasPoints {
		err = errNoPoints
	}
	return values, firstPoint, err
}

func scanPoints(walk walkSeries, labels []string, visit visitRow) error {
	row, points := make([]string, firstLabel+len(labels)), 0
	return walk(func(series savedSeries) error {
		for column, label := range labels {
			row[firstLabel+column] = series.labels[label]
		}
		for _, point := range series.points {
			points++
			row[pointTime], row[pointValue] = string(point[0]), string(point[1])
			err := visit(row, points)
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// label is the column of a label, by its exact name, or none.
func (t table) label(name string) int {
	column := slices.Index(t.header[firstLabel:], name)
	if column < 0 {
		return none
	}
	return firstLabel + column
}

// pointsSheet reads a table of points. Series whose measure label differs may overlap, so they are not added unasked.
func (r *reading) pointsSheet(t table, kind, measureLabel string) (*sheet, error) {
	if r.spec.namesJobColumns() {
		return nil, fmt.Errorf("this is %s, which has samples and no jobs: leave out the columns of jobs", kind)
	}
	s, err := r.newSheet(t, kind)
	if err != nil {
		return nil, err
	}
	measure := t.label(measureLabel)
	hasSeveral := measure != none && len(t.cells(measure)) > 1 && !s.filtersBy(measure)
	switch {
	case hasSeveral && s.split != nil && measureLabel == metricID:
		// CloudWatch gives each pool's query an ID of its own.
		s.split.measure = measure
	case hasSeveral:
		return nil, fmt.Errorf("the file holds several measures, which may overlap: "+
			"name those to add up in where, by their %s (%s)", measureLabel, listSome(t.cells(measure)))
	}
	s.time = pointTime
	s.amount = r.columnAmount(t, pointValue)
	if r.spec.ValueColumn != "" {
		s.amount, err = r.namedAmount(t)
	}
	return s, err
}

// chosenIn is the values of a label that where keeps.
func (s *sheet) chosenIn(label int) []string {
	if label == none {
		return nil
	}
	return slices.DeleteFunc(s.cells(label), func(value string) bool {
		return slices.ContainsFunc(s.filters, func(f columnFilter) bool { return f.column == label && !f.wants(value) })
	})
}

// checkMetrics refuses a point whose metric, which a label names, is no count of the unit. value_column overrules it.
func (r *reading) checkMetrics(s *sheet, metric int, objectionTo func(name string, unit catalog.Unit) string) {
	if metric == none || r.spec.ValueColumn != "" {
		return
	}
	if chosen := s.chosenIn(metric); len(chosen) == 1 {
		s.amount.name = "the values of " + strconv.Quote(chosen[0])
		s.amount.unit = unitOf(bareName(chosen[0]))
	}
	s.doubtBounds(s.chosenIn(metric)...)
	passed := ""
	s.amount = s.amount.adjusted(func(row []string, value float64) (float64, error) {
		if row[metric] != passed {
			objection := objectionTo(row[metric], r.pool.Unit)
			if objection != "" {
				return 0, errNotACount(fmt.Sprintf(`the "value" of %q`, row[metric]), objection, r.pool.Unit)
			}
			passed = row[metric]
		}
		return value, nil
	})
}

// labelsOfSeries are all the labels but those of replicas.
func (s *sheet) labelsOfSeries() []int {
	return except(s.allColumns()[firstLabel:], s.named(remarkName))
}
