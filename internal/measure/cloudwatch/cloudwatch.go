// Package cloudwatch reads usage from a CloudWatch metric.
package cloudwatch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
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
	period         = 3600
	queriesPerCall = 500
	arrivalLag     = 15 * time.Minute
	// An hour with under this share of a series' usual samples had a gap.
	fullHour = 0.9
)

var statistics = []string{"Minimum", "Average", "SampleCount"}

var namespaceCaveats = map[string]string{
	"AWS/EC2CapacityReservations": "A reservation's metrics stop at its size, so demand above that does not show.",
	"AWS/Usage":                   "AWS/Usage counts a whole class of instance types, and vanishes instead of reporting 0.",
	"AWS/AutoScaling":             "An Auto Scaling group counts nodes that ran, busy or not.",
	"ContainerInsights":           "Container Insights samples each node, so with ClusterName alone this is one node's usage, not the cluster's.",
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

func (s Spec) series() ([][]types.Dimension, error) {
	if s.Namespace == "" || s.MetricName == "" {
		return nil, errors.New("name the metric and its namespace")
	}
	all := [][]types.Dimension{nil}
	for _, name := range slices.Sorted(maps.Keys(s.Dimensions)) {
		values := slices.Compact(slices.Sorted(slices.Values(s.Dimensions[name])))
		if len(values) == 0 || len(all)*len(values) > MaxSeries {
			return nil, fmt.Errorf("each dimension needs a value, and together they may make at most %d series", MaxSeries)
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

func queryID(series, statistic int) string { return fmt.Sprintf("s%d_%d", series, statistic) }

// Read returns the hours from the metric's first point in the window.
func (s Spec) Read(ctx context.Context, access awsconfig.Access, pool usage.Pool, window usage.Window) (usage.Series, error) {
	series, err := s.read(ctx, access, pool, window)
	if err != nil {
		err = fmt.Errorf("%s: %w", s.Name(), awsconfig.Brief(err))
	}
	return series, err
}

func (s Spec) read(ctx context.Context, access awsconfig.Access, pool usage.Pool, window usage.Window) (usage.Series, error) {
	all, err := s.series()
	start, end, spanErr := window.Span(access.Clock.Now().Add(-arrivalLag))
	if err = errors.Join(err, spanErr); err != nil {
		return usage.Series{}, err
	}
	cfg, err := access.Config(ctx, awsconfig.CloudWatch, pool.Region)
	if err != nil {
		return usage.Series{}, err
	}
	var queries []types.MetricDataQuery
	for i, dimensions := range all {
		for j, statistic := range statistics {
			queries = append(queries, types.MetricDataQuery{Id: new(queryID(i, j)), MetricStat: &types.MetricStat{
				Metric: &types.Metric{Namespace: &s.Namespace, MetricName: &s.MetricName, Dimensions: dimensions}, Period: new(int32(period)), Stat: &statistic,
			}})
		}
	}
	got := answers{points: map[string]map[int64]float64{}}
	for batch := range slices.Chunk(queries, queriesPerCall) {
		if err := got.fetch(ctx, cloudwatch.NewFromConfig(cfg), &cloudwatch.GetMetricDataInput{MetricDataQueries: batch, StartTime: &start, EndTime: &end}); err != nil {
			return usage.Series{}, err
		}
	}
	series, err := got.sum(len(all), end)
	if caveat := namespaceCaveats[s.Namespace]; caveat != "" {
		series.Caveats = append(series.Caveats, caveat)
	}
	return series, err
}

// answers holds points by query and time, which merges pages.
type answers struct {
	points   map[string]map[int64]float64
	messages []string
}

func (a *answers) note(messages []types.MessageData) {
	for _, message := range messages {
		if text := fmt.Sprintf("CloudWatch says: %s (%s)", aws.ToString(message.Value), aws.ToString(message.Code)); !slices.Contains(a.messages, text) {
			a.messages = append(a.messages, text)
		}
	}
}

func (a *answers) fetch(ctx context.Context, client *cloudwatch.Client, input *cloudwatch.GetMetricDataInput) error {
	statuses := map[string]types.StatusCode{}
	for pages := cloudwatch.NewGetMetricDataPaginator(client, input); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return err
		}
		a.note(page.Messages)
		for _, result := range page.MetricDataResults {
			id := aws.ToString(result.Id)
			if a.note(result.Messages); a.points[id] == nil {
				a.points[id] = map[int64]float64{}
			}
			// PartialData only says that more pages follow. Any other failure stands.
			if statuses[id] == "" || statuses[id] == types.StatusCodePartialData || result.StatusCode != types.StatusCodeComplete {
				statuses[id] = result.StatusCode
			}
			for i := range min(len(result.Timestamps), len(result.Values)) {
				a.points[id][result.Timestamps[i].Unix()] = result.Values[i]
			}
		}
	}
	for _, query := range input.MetricDataQueries {
		if status := statuses[*query.Id]; status != types.StatusCodeComplete {
			return fmt.Errorf("the answer is not complete (%s), so it was not used %q", status, a.messages)
		}
	}
	return nil
}

func (a *answers) sum(count int, end time.Time) (usage.Series, error) {
	hours, empty, gaps := usage.Hourly{}, 0, map[int64]bool{}
	for i := range count {
		minimums, means, samples := a.points[queryID(i, 0)], a.points[queryID(i, 1)], a.points[queryID(i, 2)]
		if len(samples) == 0 {
			empty++
			continue
		}
		usual := slices.Sorted(maps.Values(samples))[len(samples)/2]
		for at, mean := range means {
			least := minimums[at]
			if samples[at] < fullHour*usual {
				least, mean, gaps[at] = 0, mean*samples[at]/usual, true
			}
			if err := hours.Add(time.Unix(at, 0), least, mean); err != nil {
				return usage.Series{}, err
			}
		}
	}
	if len(hours) == 0 {
		return usage.Series{}, errors.New("there is no point in the window. A mistyped name looks the same, so check the namespace, the metric, the region and every dimension")
	}
	// A part hour where the metric begins is no dip.
	if first := slices.Min(slices.Collect(maps.Keys(hours))); gaps[first] && len(hours) > 1 {
		delete(hours, first)
		delete(gaps, first)
	}
	series, err := hours.Series(time.Time{}, end, usage.Samples)
	if series.Caveats = a.messages; count > 1 {
		series.Caveats = append(series.Caveats, fmt.Sprintf("The minimum is the sum of %d series' own, which may be below their minimum together. %d of them have no data.", count, empty))
	}
	if len(gaps) > 0 {
		series.Caveats = append(series.Caveats, fmt.Sprintf("In %s a series has too few samples, so its minimum there counts as 0.", words.Count(len(gaps), "hour")))
	}
	return series, err
}
