package file

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

var (
	metricDataAnswer       = regexp.MustCompile(`"MetricDataResults"\s*:`)
	metricStatisticsAnswer = regexp.MustCompile(`"Datapoints"\s*:`)
)

// These are the labels of a series of get-metric-data.
const (
	metricID    = "Id"
	metricLabel = "Label"
)

// maxMetricIDs is far above the 500 that one call can ask for.
const maxMetricIDs = 100_000

// metricDataSheet reads a saved answer of get-metric-data.
func (r *reading) metricDataSheet(from source) (*sheet, error) {
	t, err := pointsTable(func(visit func(savedSeries) error) error { return walkMetricData(from, visit) })
	if err != nil {
		return nil, err
	}
	s, err := r.pointsSheet(t, "a CloudWatch answer", metricID)
	if err != nil {
		return nil, err
	}
	r.checkMetrics(s, t.label(metricLabel), objectionToLabel)
	err = r.useLabels(s, s.labelsOfSeries)
	// CloudWatch has no replicas.
	s.vagueLabels = nil
	return s, err
}

// overstatingStatistic ends a label, perhaps before the period.
var overstatingStatistic = regexp.MustCompile(`(?m) (Sum|SampleCount|Maximum)( \d+)?($|[,;"\r])`)

// objectionToLabel says why a metric of this label is no count of what was in use. It may be empty.
func objectionToLabel(label string, unit catalog.Unit) string {
	return cmp.Or(objectionToStatistic(label), objectionToName(label, unit))
}

func objectionToStatistic(labels string) string {
	statistic := overstatingStatistic.FindStringSubmatch(labels)
	if statistic == nil {
		return ""
	}
	return fmt.Sprintf("its statistic is %s, which overstates a floor: export the Minimum", statistic[1])
}

func walkMetricData(from source, visit func(savedSeries) error) error {
	type result struct {
		ID, Label, StatusCode string
		Timestamps, Values    []scalar
	}
	var answer struct {
		NextToken         string
		MetricDataResults items[result]
	}
	// The CLI joins pages, and only an ID's last page says whether it is whole.
	unfinished := map[string]string{}
	reader := &answerReader{from: from}
	answer.MetricDataResults = eachItem(reader, func(metric result) error {
		if len(metric.Timestamps) != len(metric.Values) {
			return fmt.Errorf("%s has %d timestamps and %d values: export it again",
				metric.ID, len(metric.Timestamps), len(metric.Values))
		}
		id := fmt.Sprintf("%.*s", longestName, metric.ID)
		delete(unfinished, id)
		if metric.StatusCode != "Complete" && len(unfinished) < maxMetricIDs {
			unfinished[id] = fmt.Sprintf("%.*s", longestName, metric.StatusCode)
		}
		series := savedSeries{labels: map[string]string{metricID: metric.ID, metricLabel: metric.Label}}
		for i, at := range metric.Timestamps {
			series.points = append(series.points, [2]scalar{at, metric.Values[i]})
		}
		return visit(series)
	})
	err := decodeAnswer(reader, &answer)
	switch {
	case err != nil:
		return err
	case len(unfinished) > 0:
		id := slices.Min(slices.Collect(maps.Keys(unfinished)))
		return fmt.Errorf("the answer for %s is %s, or has more pages: export all of it", id, unfinished[id])
	case answer.NextToken != "":
		return errors.New("the answer has more pages: export all of it")
	}
	return nil
}

// datapoint is one period of get-metric-statistics, with the statistics that were asked for.
type datapoint struct {
	Timestamp, Minimum, Average, Maximum, Sum, SampleCount, Unit scalar
}

var datapointColumns = []string{"Timestamp", "Minimum", "Average", "Maximum", "Sum", "SampleCount", "Unit"}

func (d datapoint) row() []string {
	return []string{
		string(d.Timestamp), string(d.Minimum), string(d.Average), string(d.Maximum), string(d.Sum),
		string(d.SampleCount), string(d.Unit),
	}
}

// metricStatisticsSheet reads a saved answer of get-metric-statistics.
func (r *reading) metricStatisticsSheet(from source) (*sheet, error) {
	metric, err := walkDatapoints(from, func([]string, int) error { return nil })
	if err != nil {
		return nil, err
	}
	t := table{header: datapointColumns, headerLine: 1, placeName: "point"}
	t.scan = func(_ sieve, visit visitRow) error {
		_, err := walkDatapoints(from, visit)
		return err
	}
	t, err = t.withPreview()
	if err != nil {
		return nil, err
	}
	if len(t.preview) == 0 {
		return nil, errNoPoints
	}
	s, err := r.newSheet(t, fmt.Sprintf("a CloudWatch answer for %q", metric))
	if err != nil {
		return nil, err
	}
	s.time = t.firstCalled("timestamp")
	if r.spec.ValueColumn != "" {
		s.amount, err = r.namedAmount(t)
	} else {
		s.amount, err = r.lowestStatistic(t, metric)
		s.doubtBounds(metric)
	}
	return s, err
}

// lowestStatistic takes the Minimum, or else the Average. The others would overstate the floor.
func (r *reading) lowestStatistic(t table, metric string) (amount, error) {
	objection := objectionToName(metric, r.pool.Unit)
	for _, unit := range t.cells(t.firstCalled("unit")) {
		if unit != "None" && unit != "Count" {
			objection = fmt.Sprintf("its unit is %s: export a count", unit)
		}
	}
	for _, statistic := range []string{"minimum", "average"} {
		column := t.firstCalled(statistic)
		if len(t.cells(column)) == 0 {
			continue
		}
		if objection != "" {
			return amount{}, errNotACount(fmt.Sprintf("the %q of %q", t.header[column], metric), objection, r.pool.Unit)
		}
		return r.columnAmount(t, column), nil
	}
	return amount{}, errors.New("the answer has no Minimum or Average, and other statistics overstate a floor: " +
		"export it with --statistics Minimum")
}

func walkDatapoints(from source, visit visitRow) (metric string, err error) {
	var answer struct {
		Label      string
		Datapoints items[datapoint]
	}
	reader, points := &answerReader{from: from}, 0
	answer.Datapoints = eachItem(reader, func(point datapoint) error {
		points++
		return visit(point.row(), points)
	})
	err = decodeAnswer(reader, &answer)
	return answer.Label, err
}
