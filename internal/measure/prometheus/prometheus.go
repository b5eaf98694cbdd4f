// Package prometheus reads usage from Prometheus, or from a server with its API.
//
// An hour in which the query has no value at some step is missing, which errs low. A dip between two steps is
// not seen, nor is an outage short enough for the server to fill with the sample before it. Those err high.
//
// A preset first takes a census of the server's series, and then writes its query for them:
//
//	where ──> region and resource ──> the pool's nodes ──> the lowest of each set of replicas ──> sum
package prometheus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// The defaults of a Spec.
const (
	DefaultStepSeconds  = 60
	DefaultTenantHeader = "X-Scope-OrgID"
)

const (
	longestStepSeconds = 900
	// longestQuery keeps a query well inside a server's limits on samples and time.
	longestQuery = 7 * 24 * time.Hour
	// A preset holds a series for each pod or GPU at each step, so it asks for less at once.
	longestPresetQuery = 24 * time.Hour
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
	// ClusterLabels tell clusters apart, so that a preset adds them up.
	ClusterLabels []string `json:"cluster_labels"`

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
	address, err := url.Parse(s.URL)
	if err == nil {
		host = address.Host
	}
	name := host + " " + s.Query + s.Preset + " " + where(s.Where).String()
	return strings.Join(strings.Fields(name), " ")
}

// NeedsRegion is false, since the query chooses what counts.
func (Spec) NeedsRegion() bool { return false }

// Read returns the hours from the server's first data in the window.
func (s Spec) Read(
	ctx context.Context, access awsconfig.Access, pool usage.Pool, window usage.Window,
) (usage.Series, error) {
	s = s.withEnvironment()
	sent := s.secrets()
	series, err := s.read(ctx, access, pool, window, sent)
	if err != nil {
		return usage.Series{}, errors.New(sent.redact(fmt.Sprintf("Prometheus (%s): %v", s.Name(), err)))
	}
	return series, nil
}

func (s Spec) read(
	ctx context.Context, access awsconfig.Access, pool usage.Pool, window usage.Window, sent *secrets,
) (usage.Series, error) {
	c, err := s.open(ctx, access, pool, window, sent)
	if err != nil {
		return usage.Series{}, err
	}
	planned := s.planQuery(c)
	if s.Preset != "" {
		planned, err = s.planPreset(ctx, s.newScope(c, pool))
		if err != nil {
			return usage.Series{}, err
		}
	}

	query := hourlyQuery{server: c.server, expression: planned.expression, step: s.step(), hours: usage.Hourly{}}
	err = query.fetchAll(ctx, planned.start, c.end, planned.longest)
	if err != nil {
		return usage.Series{}, err
	}
	if len(query.hours) == 0 {
		return usage.Series{}, errNoWholeHour
	}
	return s.series(&query, planned, query.hours.First(), c.end)
}

var errNoWholeHour = errors.New("the query has no whole hour of data in the window: " +
	"check its metric names and labels, the tenant, and the server's retention")

func (s Spec) step() time.Duration {
	return time.Duration(cmp.Or(s.StepSeconds, DefaultStepSeconds)) * time.Second
}

// open checks the arguments, and returns the server with the hours to ask it for.
func (s Spec) open(
	ctx context.Context, access awsconfig.Access, pool usage.Pool, window usage.Window, sent *secrets,
) (census, error) {
	step := cmp.Or(s.StepSeconds, DefaultStepSeconds)
	if step < 1 || step > longestStepSeconds || 3600%step != 0 {
		return census{}, fmt.Errorf("step_seconds is %d: use a divisor of an hour up to 900, such as 60 or 300", step)
	}
	queryErr := s.checkQuery(pool)
	start, end, spanErr := window.Span(access.Clock.Now().Add(-arrivalLag))
	err := errors.Join(queryErr, spanErr)
	if err != nil {
		return census{}, err
	}
	api, err := s.connect(ctx, access, sent)
	return census{server: server{api: api, secrets: sent}, start: start, end: end}, err
}

func (s Spec) planQuery(c census) plan {
	return plan{expression: s.Query, start: c.start, longest: longestQuery, readAs: "query " + s.Query}
}

// series gives a query's hours, from the first that the server has any data for.
func (s Spec) series(query *hourlyQuery, planned plan, first, end time.Time) (usage.Series, error) {
	// A preset starts where its exporters do, perhaps with a part hour. Later hours with no value are missing.
	firstWhole := planned.start.Add(time.Hour)
	if s.Preset != "" && first.After(firstWhole) {
		first = firstWhole
	}
	series, err := query.hours.Series(first, end, usage.Samples)
	series.ReadAs = planned.readAs
	series.Caveats = slices.Clone(planned.caveats)
	if query.partHours > 0 {
		series.Caveats = append(series.Caveats, s.partHoursCaveat(query.partHours))
	}
	return series, err
}

// plan is the PromQL that gives the pool's usage, with how to ask for it and what to say of it.
type plan struct {
	expression string
	start      time.Time
	// longest is the most time that one request may cover.
	longest time.Duration
	readAs  string
	caveats []string
}

func (s Spec) partHoursCaveat(hours int) string {
	caveat := fmt.Sprintf("The query has no value for part of %s, which count as missing.", words.Count(hours, "hour"))
	if s.Preset != "" {
		return caveat
	}
	return caveat + " If it vanishes when idle, make it give 0 then."
}
