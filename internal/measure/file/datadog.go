package file

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var datadogAnswer = regexp.MustCompile(`"pointlist"\s*:|"res_type"\s*:|"timeseries_response"|\A\s*\{\s*"errors"\s*:`)

// datadogSeries is a series of version 1 of the API, which has its points, or of version 2, which does not.
type datadogSeries struct {
	Metric     string
	Expression string
	Scope      string
	TagSet     []string `json:"tag_set"`
	GroupTags  []string `json:"group_tags"`
	QueryIndex int      `json:"query_index"`
	Pointlist  [][2]*float64
	// Unit is the unit and what it is per. Either may be null.
	Unit []struct{ Family, Name string }
}

// datadogSheet reads a saved answer of a query for time series. Each tag is a column.
func (r *reading) datadogSheet(from source) (*sheet, error) {
	checkUnits := r.spec.ValueColumn == ""
	t, err := pointsTable(func(visit func(savedSeries) error) error {
		return walkDatadog(from, func(series datadogSeries) error {
			objection := series.objection()
			if checkUnits && objection != "" {
				return errNotACount(fmt.Sprintf(`the "value" of %q`, series.Metric), objection, r.pool.Unit)
			}
			return visit(series.saved())
		})
	})
	if err != nil {
		return nil, err
	}
	measure := "query_index"
	if len(t.cells(t.label("metric"))) > 1 {
		measure = "metric"
	}
	s, err := r.pointsSheet(t, "a Datadog answer", measure)
	if err != nil {
		return nil, err
	}
	r.checkMetrics(s, t.label("metric"), objectionToName)
	s.caveats = append(s.caveats, "By default Datadog averages the samples behind each point, so dips may not show, "+
		"unless the query has .rollup(min, 3600).")
	return s, cmp.Or(r.useLabels(s, s.labelsOfSeries), r.checkRows(s))
}

// overstatingRollup adds up the samples behind a point, or takes the highest.
var overstatingRollup = regexp.MustCompile(`\.rollup\(\s*['"]?(sum|count|max)\b[^)]*\)|\.as_count\(\)`)

// objection says why a series is no count of what was in use. It may be empty.
func (d datadogSeries) objection() string {
	rollup := overstatingRollup.FindString(d.Expression)
	if rollup != "" {
		return fmt.Sprintf("its query has %s: use .rollup(min, 3600)", rollup)
	}
	if len(d.Unit) == 0 {
		return ""
	}
	switch d.Unit[0].Family {
	case "percentage", "bytes", "time", "money", "temperature", "power", "frequency":
		return fmt.Sprintf("its unit is %s: export a count", d.Unit[0].Name)
	}
	return ""
}

func (d datadogSeries) saved() savedSeries {
	tags := append(d.TagSet, d.GroupTags...)
	if d.Scope != "" && d.Scope != "*" {
		tags = append(tags, strings.Split(d.Scope, ",")...)
	}
	series := savedSeries{labels: map[string]string{}}
	for _, tag := range tags {
		name, value, _ := strings.Cut(tag, ":")
		series.labels[name] = cmp.Or(value, name)
	}
	series.labels["metric"] = d.Metric
	series.labels["query_index"] = strconv.Itoa(d.QueryIndex)
	for _, point := range d.Pointlist {
		series.points = append(series.points, [2]scalar{numberCell(point[0]), numberCell(point[1])})
	}
	return series
}

// numberCell never has an exponent, which Datadog may give a time.
func numberCell(number *float64) scalar {
	if number == nil {
		return ""
	}
	return scalar(strconv.FormatFloat(*number, 'f', -1, 64))
}

func walkDatadog(from source, visit func(datadogSeries) error) error {
	var answer struct {
		Status        string
		Error, Errors scalar
		Series        items[datadogSeries]
		// Version 2 has the times once, and a list of values for each series.
		Data struct {
			Attributes struct {
				Series []datadogSeries
				Times  []*float64
				Values [][]*float64
			}
		}
	}
	reader := &answerReader{from: from}
	answer.Series = eachItem(reader, visit)
	err := decodeAnswer(reader, &answer)
	if err != nil {
		return err
	}
	complaint := strings.Trim(string(cmp.Or(answer.Error, answer.Errors)), "[] \n")
	if complaint != "" || answer.Status == "error" {
		return fmt.Errorf("this is an error from Datadog, not data: %.*s", longestName, complaint)
	}
	all := answer.Data.Attributes
	for i, series := range all.Series {
		if i >= len(all.Values) || len(all.Values[i]) != len(all.Times) {
			return fmt.Errorf("series %d does not have a value for each of the %d times: export it again",
				i+1, len(all.Times))
		}
		for point, at := range all.Times {
			series.Pointlist = append(series.Pointlist, [2]*float64{at, all.Values[i][point]})
		}
		err := visit(series)
		if err != nil {
			return err
		}
	}
	return nil
}
