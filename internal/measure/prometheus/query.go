package prometheus

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/prometheus/common/model"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// hourlyQuery collects the minimum and the mean of an expression in each hour.
type hourlyQuery struct {
	server      server
	expression  string
	stepSeconds int

	hours usage.Hourly
	// partHours were left out, since the expression had no value at some of their steps.
	partHours int
}

// points are values by the end of the hour that they describe.
type points map[model.Time]float64

func (q *hourlyQuery) fetch(ctx context.Context, from, to time.Time) error {
	minimums, err := q.ask(ctx, "min_over_time", from, to)
	if err != nil {
		return err
	}
	means, err := q.ask(ctx, "avg_over_time", from, to)
	if err != nil {
		return err
	}
	steps, err := q.ask(ctx, "count_over_time", from, to)
	if err != nil {
		return err
	}
	stepsInAnHour := float64(3600 / q.stepSeconds)
	for _, end := range slices.Sorted(maps.Keys(steps)) {
		if steps[end] < stepsInAnHour {
			// A part hour where the data begins is no gap.
			if len(q.hours) > 0 {
				q.partHours++
			}
			continue
		}
		err := q.hours.Add(end.Time().Add(-time.Hour), minimums[end], means[end])
		if err != nil {
			return err
		}
	}
	return nil
}

func (q *hourlyQuery) ask(ctx context.Context, function string, from, to time.Time) (points, error) {
	// The line break ends any comment in the expression.
	// The offset makes the hour include its start and not its end, in versions 2 and 3 alike.
	promQL := fmt.Sprintf("%s((%s\n)[1h:%ds] offset 1s)", function, q.expression, q.stepSeconds)
	matrix, err := q.server.askHourly(ctx, promQL, from, to)
	if err != nil {
		return nil, err
	}
	if len(matrix) > 1 {
		return nil, fmt.Errorf(
			"the query gives %d series, such as %s: reduce it to one, with max over replicas and then sum",
			len(matrix), matrix[0].Metric)
	}
	found := points{}
	for _, series := range matrix {
		for _, point := range series.Values {
			found[point.Timestamp] = float64(point.Value)
		}
	}
	return found, nil
}
