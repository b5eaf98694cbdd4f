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
		return table{}, fmt.Errorf("the JSON is over the limit of %d MiB: sum the series in the query, or read the server directly", MaxJSONBytes>>20)
	}
	var answer savedAnswer
	if err := json.Unmarshal(raw, &answer); err != nil {
		return table{}, fmt.Errorf("this is not one answer of Prometheus or CloudWatch (%w): save each answer in a file of its own", err)
	}
	var (
		t    table
		rows [][]string
	)
	switch {
	case answer.Status != "":
		t, rows, err = answer.prometheus()
	case answer.MetricDataResults != nil:
		t, rows, err = answer.cloudWatch()
	default:
		err = errors.New("this JSON is not an answer of Prometheus's query_range or CloudWatch's get-metric-data: export one of those, or a CSV")
	}
	if err == nil && len(rows) == 0 {
		err = errors.New("the answer has no points: check the metric's name, its labels or dimensions, and the period")
	}
	if err != nil {
		return t, err
	}
	read := 0
	t.placeName, t.headerLine, t.next = "point", 1, func() ([]string, int, error) {
		if read++; read > len(rows) {
			return nil, 0, io.EOF
		}
		return rows[read-1], read, nil
	}
	return t.sampled()
}

func (a savedAnswer) prometheus() (t table, rows [][]string, err error) {
	switch {
	case a.Status != "success":
		return t, nil, fmt.Errorf("this is an error from Prometheus, not data: %s", a.Error)
	case len(a.Warnings) > 0:
		return t, nil, fmt.Errorf("the answer has warnings, so it may be partial (%s): query again", strings.Join(a.Warnings, "; "))
	case a.Data.ResultType != "matrix":
		return t, nil, fmt.Errorf("this is a %s at one instant, not a history: use query_range", a.Data.ResultType)
	}
	names, metrics := map[string]bool{}, map[string]bool{}
	for _, series := range a.Data.Result {
		metrics[series.Metric["__name__"]] = true
		for name := range series.Metric {
			names[name] = true
		}
	}
	labels := slices.Sorted(maps.Keys(names))
	if t.header = append([]string{"time", "value"}, labels...); len(metrics) > 1 {
		t.oneOf = "__name__"
	}
	for _, series := range a.Data.Result {
		for _, point := range series.Values {
			row := []string{string(point[0]), string(point[1])}
			for _, name := range labels {
				row = append(row, series.Metric[name])
			}
			rows = append(rows, row)
		}
	}
	return t, rows, nil
}

func (a savedAnswer) cloudWatch() (t table, rows [][]string, err error) {
	t.header = []string{"time", "value", "Id", "Label"}
	// The CLI joins pages, and only an ID's last page says whether it is whole.
	statuses := map[string]string{}
	for _, result := range a.MetricDataResults {
		if statuses[result.ID] = result.StatusCode; len(result.Timestamps) != len(result.Values) {
			return t, nil, fmt.Errorf("%s has %d timestamps and %d values: export it again", result.ID, len(result.Timestamps), len(result.Values))
		}
		for i, at := range result.Timestamps {
			rows = append(rows, []string{string(at), string(result.Values[i]), result.ID, result.Label})
		}
	}
	for id, status := range statuses {
		if status != "Complete" || a.NextToken != "" {
			return t, nil, fmt.Errorf("the answer for %s is %s, or has more pages: export all of it", id, status)
		}
	}
	if len(statuses) > 1 {
		t.oneOf = "Id"
	}
	return t, rows, nil
}
