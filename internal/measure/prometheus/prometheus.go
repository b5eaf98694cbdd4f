// Package prometheus reads usage from Prometheus, or from a server with its API. The server works out each hour.
package prometheus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	v1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

const (
	// chunk keeps a query well inside a server's limits on samples and time.
	chunk        = 7 * 24 * time.Hour
	queryTimeout = 3 * time.Minute
	// arrivalLag is how long the latest samples may take to be queryable.
	arrivalLag = 2 * time.Minute
)

// Spec says which server to ask, and what.
type Spec struct {
	URL string `json:"url"`
	// Query gives the pool's usage as one series. Preset names a ready-made one, which Where narrows.
	Query       string              `json:"query"`
	Preset      string              `json:"preset"`
	Where       map[string][]string `json:"where"`
	StepSeconds int                 `json:"step_seconds"`

	BearerToken  string `json:"bearer_token"`
	Username     string `json:"username"`
	Password     string `json:"password"`
	SigV4Region  string `json:"sigv4_region"`
	Tenant       string `json:"tenant"`
	TenantHeader string `json:"tenant_header"`
	CAFile       string `json:"ca_file"`
}

// Kind names the source in results.
func (Spec) Kind() string { return "prometheus" }

// Name is the server's host and the query, for a reviewer to judge.
func (s Spec) Name() string {
	host := "prometheus"
	if parsed, err := url.Parse(s.URL); err == nil {
		host = parsed.Host
	}
	return strings.Join(strings.Fields(host+" "+s.Query+s.Preset+" "+matchers(s.Where)), " ")
}

// Read returns the hours from the server's first data in the window.
func (s Spec) Read(ctx context.Context, access awsconfig.Access, pool usage.Pool, window usage.Window) (usage.Series, error) {
	series, err := s.withEnvironment().read(ctx, access, pool, window)
	if err != nil {
		return series, errors.New(s.withEnvironment().redact(fmt.Sprintf("Prometheus (%s): %v", s.Name(), err)))
	}
	return series, nil
}

func (s Spec) read(ctx context.Context, access awsconfig.Access, pool usage.Pool, window usage.Window) (usage.Series, error) {
	step := cmp.Or(s.StepSeconds, 60)
	if step < 1 || 3600%step != 0 || step > 900 {
		return usage.Series{}, fmt.Errorf("step_seconds is %d: use a divisor of an hour up to 900, such as 60 or 300", step)
	}
	expression, caveats, err := s.expression(pool)
	start, end, spanErr := window.Span(access.Clock.Now().Add(-arrivalLag))
	if err = errors.Join(err, spanErr); err != nil {
		return usage.Series{}, err
	}
	api, err := s.connect(ctx, access)
	if err != nil {
		return usage.Series{}, err
	}
	hours, partial := usage.Hourly{}, 0
	for from := start; from.Before(end); from = from.Add(chunk) {
		// A point describes the hour that ends at it.
		span := v1.Range{Start: from.Add(time.Hour), End: from.Add(min(chunk, end.Sub(from))), Step: time.Hour}
		var answers [3]map[model.Time]float64
		for i, function := range []string{"min", "avg", "count"} {
			// The offset makes the hour include its start and not its end, in versions 2 and 3 alike.
			if answers[i], err = ask(ctx, api, fmt.Sprintf("%s_over_time((%s\n)[1h:%ds] offset 1s)", function, expression, step), span); err != nil {
				return usage.Series{}, err
			}
		}
		for _, at := range slices.Sorted(maps.Keys(answers[2])) {
			if answers[2][at] < float64(3600/step) {
				// A part hour where the data begins is no gap.
				if len(hours) > 0 {
					partial++
				}
			} else if err := hours.Add(at.Time().Add(-time.Hour), answers[0][at], answers[1][at]); err != nil {
				return usage.Series{}, err
			}
		}
	}
	if len(hours) == 0 {
		return usage.Series{}, errors.New("the query has no whole hour of data in the window: check its metric names and labels, the tenant, and the server's retention")
	}
	series, err := hours.Series(time.Time{}, end, usage.Samples)
	if series.Caveats = caveats; partial > 0 {
		series.Caveats = append(series.Caveats, fmt.Sprintf("The query has no value for part of %s, which count as missing. If it vanishes when idle, make it give 0 then.", words.Count(partial, "hour")))
	}
	return series, err
}

func ask(ctx context.Context, api v1.API, query string, span v1.Range) (map[model.Time]float64, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	answer, warnings, _, err := api.QueryRange(ctx, query, span)
	if failure, ok := errors.AsType[*v1.Error](err); ok && failure.Detail != "" {
		err = fmt.Errorf("%w: %.200s", err, failure.Detail)
	}
	matrix, _ := answer.(model.Matrix)
	switch {
	case err != nil:
		return nil, err
	case len(warnings) > 0:
		return nil, fmt.Errorf("the answer may be partial, so it was not used: %s", strings.Join(warnings, "; "))
	case len(matrix) > 1:
		return nil, fmt.Errorf("the query gives %d series, such as %s: reduce it to one, with max over replicas and then sum", len(matrix), matrix[0].Metric)
	}
	points := map[model.Time]float64{}
	for _, series := range matrix {
		for _, point := range series.Values {
			points[point.Timestamp] = float64(point.Value)
		}
	}
	return points, nil
}
