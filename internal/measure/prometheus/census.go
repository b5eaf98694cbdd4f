package prometheus

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/common/model"
)

// census finds out which series a server has in a window, so that a preset can fit its query to them.
type census struct {
	server     server
	start, end time.Time
}

// ask gives the answer for each hour of the window. A series may be in it once for each week.
func (c census) ask(ctx context.Context, promQL string) (model.Matrix, error) {
	var all model.Matrix
	for from, to := range periods(c.start, c.end, longestQuery) {
		matrix, err := c.server.askHourly(ctx, promQL, from, to)
		if err != nil {
			return nil, err
		}
		all = append(all, matrix...)
	}
	return all, nil
}

// firstHour is the start of the first hour with any of the series. It is zero if there is none.
func (c census) firstHour(ctx context.Context, series selection) (time.Time, error) {
	for from, to := range periods(c.start, c.end, longestQuery) {
		matrix, err := c.server.askHourly(ctx, "count("+series.inHour()+")", from, to)
		if err != nil {
			return time.Time{}, err
		}
		if len(matrix) > 0 && len(matrix[0].Values) > 0 {
			return matrix[0].Values[0].Timestamp.Time().UTC().Add(-time.Hour), nil
		}
	}
	return time.Time{}, nil
}

// hoursWith counts the hours at whose start an expression has any series.
func (c census) hoursWith(ctx context.Context, expression string) (int, error) {
	// A census asks at the end of each hour, which is the start of the next.
	earlier := census{server: c.server, start: c.start.Add(-time.Hour), end: c.end.Add(-time.Hour)}
	matrix, err := earlier.ask(ctx, "count("+expression+")")
	hours := 0
	for _, series := range matrix {
		hours += len(series.Values)
	}
	return hours, err
}

// kindsBy gives each combination of some labels' values that an expression's series have.
func (c census) kindsBy(ctx context.Context, labels []string, expression string) (kinds, error) {
	return c.kindsOf(ctx, fmt.Sprintf("count by (%s) (%s)", labelList(distinct(labels)), expression))
}

// sample gives a few of an expression's series from each hour, since there may be millions.
func (c census) sample(ctx context.Context, expression string) (kinds, error) {
	return c.kindsOf(ctx, "topk(50, "+expression+")")
}

func (c census) kindsOf(ctx context.Context, promQL string) (kinds, error) {
	matrix, err := c.ask(ctx, promQL)
	var found kinds
	seen := map[string]bool{}
	for _, series := range matrix {
		if !seen[series.Metric.String()] {
			seen[series.Metric.String()] = true
			found = append(found, kindOf(series.Metric))
		}
	}
	// The same data must give the same query.
	slices.SortFunc(found, func(a, b kind) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	return found, err
}

// kind is the values of some labels, which one or more series have.
type kind map[string]string

func kindOf(metric model.Metric) kind {
	labels := kind{}
	for name, value := range metric {
		labels[string(name)] = string(value)
	}
	return labels
}

// values gives those that any of the labels has.
func (k kind) values(labels ...string) []string { return kinds{k}.values(labels...) }

type kinds []kind

// values gives those that any of the labels has, in order.
func (ks kinds) values(labels ...string) []string {
	var values []string
	for _, k := range ks {
		for _, label := range labels {
			if k[label] != "" {
				values = append(values, k[label])
			}
		}
	}
	return distinct(values)
}

func (ks kinds) labels() []string {
	var labels []string
	for _, k := range ks {
		labels = slices.AppendSeq(labels, maps.Keys(k))
	}
	return distinct(labels)
}

func (ks kinds) keep(wanted func(kind) bool) kinds {
	return slices.DeleteFunc(slices.Clone(ks), func(k kind) bool { return !wanted(k) })
}
