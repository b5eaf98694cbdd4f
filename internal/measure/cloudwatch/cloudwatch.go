// Package cloudwatch reads usage from a CloudWatch metric.
//
// Two guesses err low. The minimums of several series are added, as if all dipped at once. And since some metrics
// vanish instead of reporting 0, an hour with too few samples has a minimum of 0. A shorter gap is not seen,
// and errs high.
package cloudwatch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

const (
	// MaxSeries is how many combinations of dimensions can be added up.
	MaxSeries = 2000
	// Only hourly points reach back 90 days. A shorter period would silently give none.
	periodSeconds  = 3600
	queriesPerCall = 500
	// arrivalLag is how long the latest samples may take to be queryable.
	arrivalLag = 15 * time.Minute
)

// The statistics that are asked for, of each series.
const (
	minimum = iota
	average
	sampleCount
)

var statisticNames = []string{minimum: "Minimum", average: "Average", sampleCount: "SampleCount"}

var namespaceCaveats = map[string]string{
	"AWS/EC2CapacityReservations": "A reservation's metrics stop at its size, so demand above that does not show.",

	"AWS/Usage":       "AWS/Usage counts a whole class of instance types, and vanishes instead of reporting 0.",
	"AWS/AutoScaling": "An Auto Scaling group counts nodes that ran, busy or not.",
	"ContainerInsights": "Container Insights samples each node, " +
		"so with ClusterName alone this is one node's usage, not the cluster's.",
}

// Spec names a metric. Each combination of its dimensions' values is a series, and the series are added up.
type Spec struct {
	Namespace  string              `json:"namespace"`
	MetricName string              `json:"metric_name"`
	Dimensions map[string][]string `json:"dimensions"`
}

// Kind names the source in results.
func (Spec) Kind() string { return "cloudwatch" }

// Name is the metric.
func (s Spec) Name() string { return fmt.Sprintf("CloudWatch %s %s", s.Namespace, s.MetricName) }

// NeedsRegion is true, since the metric is read in the pool's region.
func (Spec) NeedsRegion() bool { return true }

// Read returns the hours from the metric's first point in the window.
func (s Spec) Read(
	ctx context.Context, access awsconfig.Access, pool usage.Pool, window usage.Window,
) (usage.Series, error) {
	series, err := s.read(ctx, access, pool, window)
	if err != nil {
		return usage.Series{}, fmt.Errorf("%s: %w", s.Name(), awsconfig.Brief(err))
	}
	return series, nil
}

func (s Spec) read(
	ctx context.Context, access awsconfig.Access, pool usage.Pool, window usage.Window,
) (usage.Series, error) {
	got, err := s.ask(ctx, access, pool.Region, window)
	if err != nil {
		return usage.Series{}, err
	}
	return s.sum(got, func([]types.Dimension) bool { return true })
}

func (s Spec) ask(ctx context.Context, access awsconfig.Access, region string, window usage.Window) (*answers, error) {
	combinations, specErr := s.combinations()
	start, end, spanErr := window.Span(access.Clock.Now().Add(-arrivalLag))
	err := errors.Join(specErr, spanErr)
	if err != nil {
		return nil, err
	}
	cfg, err := access.Config(ctx, awsconfig.CloudWatch, region)
	if err != nil {
		return nil, err
	}
	client := cloudwatch.NewFromConfig(cfg)
	got := &answers{combinations: combinations, end: end, points: map[string]points{}}
	for batch := range slices.Chunk(s.queries(combinations), queriesPerCall) {
		input := &cloudwatch.GetMetricDataInput{MetricDataQueries: batch, StartTime: &start, EndTime: &end}
		err := got.fetch(ctx, client, input)
		if err != nil {
			return nil, err
		}
	}
	return got, nil
}

// sum adds up the series whose dimensions count.
func (s Spec) sum(got *answers, counts func([]types.Dimension) bool) (usage.Series, error) {
	var indexes []int
	for i, dimensions := range got.combinations {
		if counts(dimensions) {
			indexes = append(indexes, i)
		}
	}
	series, err := got.sum(indexes)
	series.ReadAs = s.readAs()
	if namespaceCaveats[s.Namespace] != "" {
		series.Caveats = append(series.Caveats, namespaceCaveats[s.Namespace])
	}
	return series, err
}

func (s Spec) readAs() string {
	text := "hourly Minimum and Average of " + s.MetricName
	for _, name := range slices.Sorted(maps.Keys(s.Dimensions)) {
		values := slices.Compact(slices.Sorted(slices.Values(s.Dimensions[name])))
		text += fmt.Sprintf("; %s %s", name, words.Some(values))
	}
	return text
}

// combinations gives the dimensions of each series.
func (s Spec) combinations() ([][]types.Dimension, error) {
	if s.Namespace == "" || s.MetricName == "" {
		return nil, errors.New("name the metric and its namespace")
	}
	all := [][]types.Dimension{nil}
	for _, name := range slices.Sorted(maps.Keys(s.Dimensions)) {
		values := slices.Compact(slices.Sorted(slices.Values(s.Dimensions[name])))
		if len(values) == 0 || len(all)*len(values) > MaxSeries {
			return nil, fmt.Errorf(
				"each dimension needs a value, and together they may make at most %d series", MaxSeries)
		}
		var longer [][]types.Dimension
		for _, shorter := range all {
			for _, value := range values {
				longer = append(longer, append(slices.Clone(shorter), types.Dimension{Name: &name, Value: &value}))
			}
		}
		all = longer
	}
	return all, nil
}

func (s Spec) queries(combinations [][]types.Dimension) []types.MetricDataQuery {
	var queries []types.MetricDataQuery
	for series, dimensions := range combinations {
		metric := &types.Metric{Namespace: &s.Namespace, MetricName: &s.MetricName, Dimensions: dimensions}
		for statistic, name := range statisticNames {
			queries = append(queries, types.MetricDataQuery{
				Id:         new(queryID(series, statistic)),
				MetricStat: &types.MetricStat{Metric: metric, Period: new(int32(periodSeconds)), Stat: &name},
			})
		}
	}
	return queries
}

func queryID(series, statistic int) string { return fmt.Sprintf("s%d_%d", series, statistic) }
