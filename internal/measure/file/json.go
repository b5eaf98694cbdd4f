package file

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

func isJSON(head []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")) }

// savedAnswer is what Prometheus's query_range or CloudWatch's GetMetricData answered.
type savedAnswer struct {
	Status, Error string
	Warnings      []string
	Data          struct {
		ResultType string
		Result     []struct {
			Metric map[string]string
			// Values are pairs of a time and a value.
			Values [][2]scalar
		}
	}

	NextToken         string
	MetricDataResults []struct {
		ID, Label, StatusCode string
		Timestamps, Values    []scalar
	}
}

// scalar is a number or a string, as text.
type scalar string

func (s *scalar) UnmarshalJSON(raw []byte) error {
	*s = scalar(bytes.Trim(raw, `"`))
	return nil
}

func jsonTable(content text) (table, error) {
	raw, err := io.ReadAll(io.LimitReader(content, MaxJSONBytes+1))
	if err != nil {
		return table{}, err
	}
	if len(raw) > MaxJSONBytes {
		return table{}, fmt.Errorf(
			"the JSON is over the limit of %d MiB: sum the series in the query, or read the server directly",
			MaxJSONBytes>>20)
	}
	var answer savedAnswer
	err = json.Unmarshal(raw, &answer)
	if err != nil {
		return table{}, fmt.Errorf(
			"this is not one answer of Prometheus or CloudWatch (%w): save each answer in a file of its own", err)
	}
	switch {
	case answer.Status != "":
		return answer.prometheusTable()
	case answer.MetricDataResults != nil:
		return answer.cloudWatchTable()
	}
	return table{}, errors.New("this JSON is not an answer of Prometheus's query_range or " +
		"CloudWatch's get-metric-data: export one of those, or a CSV")
}

func (a savedAnswer) prometheusTable() (table, error) {
	switch {
	case a.Status != "success":
		return table{}, fmt.Errorf("this is an error from Prometheus, not data: %s", a.Error)
	case len(a.Warnings) > 0:
		return table{}, fmt.Errorf("the answer has warnings, so it may be partial (%s): query again",
			strings.Join(a.Warnings, "; "))
	case a.Data.ResultType != "matrix":
		return table{}, fmt.Errorf("this is a %s at one instant, not a history: use query_range", a.Data.ResultType)
	}
	labelNames, metrics := map[string]bool{}, map[string]bool{}
	for _, series := range a.Data.Result {
		metrics[series.Metric["__name__"]] = true
		for name := range series.Metric {
			labelNames[name] = true
		}
	}
	labels := slices.Sorted(maps.Keys(labelNames))
	var rows [][]string
	for _, series := range a.Data.Result {
		for _, point := range series.Values {
			at, value := point[0], point[1]
			row := []string{string(at), string(value)}
			for _, name := range labels {
				row = append(row, series.Metric[name])
			}
			rows = append(rows, row)
		}
	}
	t := table{header: append([]string{"time", "value"}, labels...)}
	if len(metrics) > 1 {
		t.measureColumn = "__name__"
	}
	return t.withPoints(rows)
}

func (a savedAnswer) cloudWatchTable() (table, error) {
	var rows [][]string
	// The CLI joins pages, and only an ID's last page says whether it is whole.
	statuses := map[string]string{}
	for _, result := range a.MetricDataResults {
		statuses[result.ID] = result.StatusCode
		if len(result.Timestamps) != len(result.Values) {
			return table{}, fmt.Errorf("%s has %d timestamps and %d values: export it again",
				result.ID, len(result.Timestamps), len(result.Values))
		}
		for i, at := range result.Timestamps {
			rows = append(rows, []string{string(at), string(result.Values[i]), result.ID, result.Label})
		}
	}
	for id, status := range statuses {
		if status != "Complete" || a.NextToken != "" {
			return table{}, fmt.Errorf("the answer for %s is %s, or has more pages: export all of it", id, status)
		}
	}
	t := table{header: []string{"time", "value", "Id", "Label"}}
	if len(statuses) > 1 {
		t.measureColumn = "Id"
	}
	return t.withPoints(rows)
}

func (t table) withPoints(rows [][]string) (table, error) {
	if len(rows) == 0 {
		return table{}, errors.New(
			"the answer has no points: check the metric's name, its labels or dimensions, and the period")
	}
	given := 0
	t.headerLine = 1
	t.placeName = "point"
	t.preview = rows[:min(len(rows), previewRows)]
	t.next = func() ([]string, int, error) {
		if given == len(rows) {
			return nil, 0, io.EOF
		}
		given++
		return rows[given-1], given, nil
	}
	return t, nil
}
