package sandbox

import (
	"maps"
	"net/http"
	"path"
	"slices"
	"time"

	"github.com/aws/smithy-go/encoding/cbor"
)

var cloudWatchService = cborService(map[string]func(*Sandbox, *call) error{"GetMetricData": getMetricData, "ListMetrics": listMetrics})

func cborService(actions map[string]func(*Sandbox, *call) error) *service {
	return &service{
		parse: func(c *call) error {
			c.Action = path.Base(c.request.URL.Path)
			c.header.Set("Smithy-Protocol", "rpc-v2-cbor")
			c.header.Set("Content-Type", "application/cbor")
			return nil
		},
		actions: actions,
		fail: func(c *call, err *apiError) {
			c.reply = cbor.Encode(cbor.Map{"__type": cbor.String(err.code), "message": cbor.String(err.message)})
		},
		throttled: apiError{http.StatusBadRequest, "Throttling", "Rate exceeded"},
		internal:  apiError{http.StatusInternalServerError, "InternalServiceError", "An internal error has occurred."},
		denied:    apiError{http.StatusForbidden, "AccessDenied", "You are not authorized to perform this operation."},
	}
}

// field is the zero value where a path leads nowhere.
func field[T cbor.Value](value cbor.Value, keys ...string) T {
	for _, key := range keys {
		fields, _ := value.(cbor.Map)
		value = fields[key]
	}
	found, _ := value.(T)
	return found
}

func (s *Sandbox) findMetric(c *call, wanted cbor.Map) Metric {
	dimensions := map[string]string{}
	for _, dimension := range field[cbor.List](wanted, "Dimensions") {
		dimensions[string(field[cbor.String](dimension, "Name"))] = string(field[cbor.String](dimension, "Value"))
	}
	for _, m := range s.metricsIn(c) {
		if wanted["Namespace"] == cbor.String(m.Namespace) && wanted["MetricName"] == cbor.String(m.Name) && maps.Equal(dimensions, m.Dimensions) {
			return m
		}
	}
	return Metric{}
}

type metricPoint struct {
	query int
	at    int64
	value float64
}

func getMetricData(s *Sandbox, c *call) error {
	request, err := cbor.Decode(c.body)
	queries := field[cbor.List](request, "MetricDataQueries")
	if err != nil || len(queries) == 0 || len(queries) > 500 {
		return invalid("ValidationError", "A request has 1 to 500 queries, in CBOR.")
	}
	start, _ := cbor.AsTime(request.(cbor.Map)["StartTime"])
	end, _ := cbor.AsTime(request.(cbor.Map)["EndTime"])
	var points []metricPoint
	results := make([]cbor.Map, len(queries))
	for i, query := range queries {
		metric, period := s.findMetric(c, field[cbor.Map](query, "MetricStat", "Metric")), int64(field[cbor.Uint](query, "MetricStat", "Period"))
		results[i] = cbor.Map{"Id": field[cbor.String](query, "Id"), "StatusCode": cbor.String("Complete"), "Timestamps": cbor.List{}, "Values": cbor.List{}}
		if metric.Status != "" {
			results[i]["StatusCode"] = cbor.String(metric.Status)
		}
		// A period that is too fine for the start's age gives no points, and no error.
		if age := c.now.Sub(start); period < 60 || age > 15*day && period%300 != 0 || age > 63*day && period%3600 != 0 {
			continue
		}
		times, periods := metric.summarize(start, end, period)
		for _, at := range slices.Backward(times) {
			p := periods[at]
			value := map[cbor.String]float64{"Minimum": p.least, "Maximum": p.most, "Average": p.sum / p.count, "Sum": p.sum, "SampleCount": p.count}[field[cbor.String](query, "MetricStat", "Stat")]
			if c.now.Sub(time.Unix(at, 0)) <= 455*day {
				points = append(points, metricPoint{i, at, value})
			}
		}
	}
	points, next, err := page(s, points, string(field[cbor.String](request, "NextToken")), 100_800)
	for _, point := range points {
		result := results[point.query]
		result["Timestamps"] = append(field[cbor.List](result, "Timestamps"), &cbor.Tag{ID: 1, Value: cbor.Float64(point.at)})
		result["Values"] = append(field[cbor.List](result, "Values"), cbor.Float64(point.value))
	}
	reply, listed := cbor.Map{}, cbor.List{}
	for _, result := range results {
		if listed = append(listed, result); next != "" {
			result["StatusCode"], reply["NextToken"] = cbor.String("PartialData"), cbor.String(next)
		}
	}
	reply["MetricDataResults"] = listed
	c.reply = cbor.Encode(reply)
	return err
}

func listMetrics(s *Sandbox, c *call) error {
	request, err := cbor.Decode(c.body)
	listed := cbor.List{}
	for _, m := range s.metricsIn(c) {
		if field[cbor.String](request, "Namespace") == cbor.String(m.Namespace) && field[cbor.String](request, "MetricName") == cbor.String(m.Name) {
			dimensions := cbor.List{}
			for name, value := range m.Dimensions {
				dimensions = append(dimensions, cbor.Map{"Name": cbor.String(name), "Value": cbor.String(value)})
			}
			listed = append(listed, cbor.Map{"Namespace": cbor.String(m.Namespace), "MetricName": cbor.String(m.Name), "Dimensions": dimensions})
		}
	}
	c.reply = cbor.Encode(cbor.Map{"Metrics": listed})
	return err
}
