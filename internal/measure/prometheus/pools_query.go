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

// splitQuery collects the hours of an expression that has a series for each pool.
type splitQuery struct {
	server     server
	expression string
	step       time.Duration
	// poolOf is false for a series that does not count.
	poolOf func(series kind) (poolKey, bool)
	// idleAsZero has the pools that count as 0 at a step where only other series have a value.
	idleAsZero []poolKey

	pools map[poolKey]*hourlyQuery
}

// steps is a series' value at each time.
type steps map[model.Time]model.SampleValue

func (q *splitQuery) fetchAll(ctx context.Context, start, end time.Time, longest time.Duration) error {
	q.pools = map[poolKey]*hourlyQuery{}
	for from, to := range periods(start, end, longestAt(q.step, longest)) {
		matrix, err := q.server.ask(ctx, q.expression, stepsBetween(from, to, q.step))
		if err != nil {
			return err
		}
		stepsOf, err := q.split(matrix)
		if err != nil {
			return err
		}
		for key, values := range stepsOf {
			if q.pools[key] == nil {
				q.pools[key] = &hourlyQuery{step: q.step, hours: usage.Hourly{}}
			}
			err := q.pools[key].add(byHour(values.inOrder(), from, to))
			if err != nil {
				return fmt.Errorf("%s: %w", key.instanceType, err)
			}
		}
	}
	return nil
}

func (q *splitQuery) split(matrix model.Matrix) (map[poolKey]steps, error) {
	stepsOf := map[poolKey]steps{}
	zeros := steps{}
	for _, series := range matrix {
		key, counts := q.poolOf(kindOf(series.Metric))
		if counts && stepsOf[key] == nil {
			stepsOf[key] = steps{}
		}
		for _, point := range series.Values {
			zeros[point.Timestamp] = 0
			if !counts {
				continue
			}
			if _, taken := stepsOf[key][point.Timestamp]; taken {
				return nil, fmt.Errorf("the query gives several series for one pool, such as %s: "+
					"reduce them with max over replicas, and then sum by (region, instance_type)", series.Metric)
			}
			stepsOf[key][point.Timestamp] = point.Value
		}
	}
	for _, key := range q.idleAsZero {
		filled := maps.Clone(zeros)
		maps.Copy(filled, stepsOf[key])
		stepsOf[key] = filled
	}
	return stepsOf, nil
}

func (s steps) inOrder() []model.SamplePair {
	var points []model.SamplePair
	for _, at := range slices.Sorted(maps.Keys(s)) {
		points = append(points, model.SamplePair{Timestamp: at, Value: s[at]})
	}
	return points
}

// first is the earliest whole hour of any pool. It is zero if there is none.
func (q *splitQuery) first() time.Time {
	var first time.Time
	for _, pool := range q.pools {
		if len(pool.hours) > 0 && (first.IsZero() || pool.hours.First().Before(first)) {
			first = pool.hours.First()
		}
	}
	return first
}

// dropUntoldRegions leaves out the pools that name no region. Where others name one, they could be anywhere.
func (q *splitQuery) dropUntoldRegions() (dropped bool) {
	before := len(q.pools)
	maps.DeleteFunc(q.pools, func(key poolKey, _ *hourlyQuery) bool { return key.region == "" })
	return len(q.pools) < before
}
