package prometheus

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	v1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// mostSteps is the most points that a server gives for a series in one answer.
const mostSteps = 11_000

// hourlyQuery collects the minimum and the mean of an expression in each hour.
//
// It asks for every step and works out the hours itself. The server would have to evaluate the expression three
// times for them: for the minimum, the mean and the number of steps.
type hourlyQuery struct {
	server     server
	expression string
	step       time.Duration

	hours usage.Hourly
	// partHours were left out, since the expression had no value at some of their steps.
	partHours int
}

// fetchAll covers a span with requests that are each at most so long.
func (q *hourlyQuery) fetchAll(ctx context.Context, start, end time.Time, longest time.Duration) error {
	for from, to := range periods(start, end, longestAt(q.step, longest)) {
		err := q.fetch(ctx, from, to)
		if err != nil {
			return err
		}
	}
	return nil
}

// longestAt shortens a request that would have too many steps.
func longestAt(step, longest time.Duration) time.Duration {
	return min(longest, (mostSteps * step).Truncate(time.Hour))
}

func (q *hourlyQuery) fetch(ctx context.Context, from, to time.Time) error {
	valuesByHour, err := q.ask(ctx, from, to)
	if err != nil {
		return err
	}
	return q.add(valuesByHour)
}

func (q *hourlyQuery) add(valuesByHour map[int64][]float64) error {
	stepsInAnHour := int(time.Hour / q.step)
	for _, start := range slices.Sorted(maps.Keys(valuesByHour)) {
		values := valuesByHour[start]
		if len(values) < stepsInAnHour {
			// A part hour where the data begins is no gap.
			if len(q.hours) > 0 {
				q.partHours++
			}
			continue
		}
		total := 0.0
		for _, value := range values {
			total += value
		}
		err := q.hours.Add(time.Unix(start, 0), slices.Min(values), total/float64(len(values)))
		if err != nil {
			return err
		}
	}
	return nil
}

// ask gives the values by the start of their hour, in Unix seconds.
func (q *hourlyQuery) ask(ctx context.Context, from, to time.Time) (map[int64][]float64, error) {
	matrix, err := q.server.ask(ctx, q.expression, stepsBetween(from, to, q.step))
	if err != nil || len(matrix) == 0 {
		return nil, err
	}
	if len(matrix) > 1 {
		return nil, fmt.Errorf(
			"the query gives %d series, such as %s: reduce it to one, with max over replicas and then sum",
			len(matrix), matrix[0].Metric)
	}
	return byHour(matrix[0].Values, from, to), nil
}

// stepsBetween stops a step short, since a range includes its end, which belongs to the next hour.
func stepsBetween(from, to time.Time, step time.Duration) v1.Range {
	return v1.Range{Start: from, End: to.Add(-step), Step: step}
}

// byHour gives the points' values by the start of their hour, in Unix seconds.
func byHour(points []model.SamplePair, from, to time.Time) map[int64][]float64 {
	valuesByHour := map[int64][]float64{}
	for _, point := range points {
		at := point.Timestamp.Time()
		// A cache in front of the server may round the range outwards.
		if !at.Before(from) && at.Before(to) {
			start := at.Truncate(time.Hour).Unix()
			valuesByHour[start] = append(valuesByHour[start], float64(point.Value))
		}
	}
	return valuesByHour
}
