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

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// An hour with under this share of a series' usual samples had a gap.
const fullHourShare = 0.9

// points are one query's values, by Unix time.
type points map[int64]float64

// answers holds points by query ID, which merges pages.
type answers struct {
	// combinations has the dimensions of each series that was asked for, up to end.
	combinations [][]types.Dimension
	end          time.Time

	points   map[string]points
	messages []string
}

func (a *answers) fetch(ctx context.Context, client *cloudwatch.Client, input *cloudwatch.GetMetricDataInput) error {
	statuses := map[string]types.StatusCode{}
	pages := cloudwatch.NewGetMetricDataPaginator(client, input)
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return err
		}
		a.addMessages(page.Messages)
		for _, result := range page.MetricDataResults {
			id := aws.ToString(result.Id)
			a.addMessages(result.Messages)
			a.addPoints(id, result)
			// PartialData only says that more pages follow. Any other failure stands.
			undecided := statuses[id] == "" || statuses[id] == types.StatusCodePartialData
			if undecided || result.StatusCode != types.StatusCodeComplete {
				statuses[id] = result.StatusCode
			}
		}
	}
	for _, query := range input.MetricDataQueries {
		status := statuses[*query.Id]
		if status != types.StatusCodeComplete {
			return fmt.Errorf("the answer is not complete (%s), so it was not used %q", status, a.messages)
		}
	}
	return nil
}

func (a *answers) addMessages(messages []types.MessageData) {
	for _, message := range messages {
		text := fmt.Sprintf("CloudWatch says: %s (%s)", aws.ToString(message.Value), aws.ToString(message.Code))
		if !slices.Contains(a.messages, text) {
			a.messages = append(a.messages, text)
		}
	}
}

func (a *answers) addPoints(id string, result types.MetricDataResult) {
	if a.points[id] == nil {
		a.points[id] = points{}
	}
	for i := range min(len(result.Timestamps), len(result.Values)) {
		a.points[id][result.Timestamps[i].Unix()] = result.Values[i]
	}
}

var errNoPoint = errors.New("there is no point in the window. A mistyped name looks the same, " +
	"so check the namespace, the metric, the region and every dimension")

// sum adds up the series with these indexes.
func (a *answers) sum(indexes []int) (usage.Series, error) {
	hours := usage.Hourly{}
	hoursWithGap := map[int64]bool{}
	emptySeries := 0
	for _, i := range indexes {
		samples := a.points[queryID(i, sampleCount)]
		if len(samples) == 0 {
			emptySeries++
			continue
		}
		minimums := a.points[queryID(i, minimum)]
		usualSamples := slices.Sorted(maps.Values(samples))[len(samples)/2]
		for at, mean := range a.points[queryID(i, average)] {
			least := minimums[at]
			if samples[at] < fullHourShare*usualSamples {
				// The samples that are missing count as 0.
				least = 0
				mean = mean * samples[at] / usualSamples
				hoursWithGap[at] = true
			}
			err := hours.Add(time.Unix(at, 0), least, mean)
			if err != nil {
				return usage.Series{}, err
			}
		}
	}
	if len(hours) == 0 {
		return usage.Series{}, errNoPoint
	}
	// A part hour where the metric begins is no dip.
	first := hours.First().Unix()
	if hoursWithGap[first] && len(hours) > 1 {
		delete(hours, first)
		delete(hoursWithGap, first)
	}

	series, err := hours.Series(hours.First(), a.end, usage.Samples)
	series.Caveats = slices.Clone(a.messages)
	if len(indexes) > 1 {
		series.Caveats = append(series.Caveats, fmt.Sprintf(
			"The minimum is the sum of %d series' own, which may be below their minimum together. "+
				"%d of them have no data.", len(indexes), emptySeries))
	}
	if len(hoursWithGap) > 0 {
		series.Caveats = append(series.Caveats, fmt.Sprintf(
			"In %s a series has too few samples, so its minimum there counts as 0.",
			words.Count(len(hoursWithGap), "hour")))
	}
	return series, err
}
