// Package capacitymanager reads usage from EC2 Capacity Manager.
//
// It can err high, since it counts instances that ran but were idle, and cannot show a dip inside an hour.
package capacitymanager

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

const longestQuery = 90 * 24 * time.Hour

// Spec says what to count beyond the pool.
type Spec struct {
	// Region is where Capacity Manager is enabled, if that is not the pool's.
	Region      string   `json:"region"`
	AccountIDs  []string `json:"account_ids"`
	IncludeSpot bool     `json:"include_spot"`
}

// Kind names the source in results.
func (Spec) Kind() string { return "capacity_manager" }

// Name is the service.
func (Spec) Name() string { return "EC2 Capacity Manager" }

// NeedsRegion is true, since the service covers every region.
func (Spec) NeedsRegion() bool { return true }

// Read returns the hours that Capacity Manager has taken in.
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
	err := checkPool(pool)
	if err != nil {
		return usage.Series{}, err
	}
	hours := usage.Hourly{}
	span, err := s.eachPoint(ctx, access, pool, window, byType, func(p point, instances float64) error {
		units := instances * pool.UnitsPerInstance[p.instanceType]
		return hours.Add(time.Unix(p.at, 0), units, units)
	})
	if err != nil {
		return usage.Series{}, err
	}
	if !hasUsage(hours) {
		return usage.Series{}, fmt.Errorf(
			"it has no usage of %s in %s in the window: check the pool, its zones and account_ids",
			strings.Join(pool.InstanceTypes, " or "), pool.Region)
	}
	return s.series(hours, span, pool)
}

// span is the hours that were asked for.
type span struct {
	start, end        time.Time
	wholeOrganization bool
}

var byType = []types.GroupBy{"instance-type"}

// eachPoint visits the instances that ran in each hour of the window, for each group and kind of usage.
func (s Spec) eachPoint(
	ctx context.Context, access awsconfig.Access, pool usage.Pool, window usage.Window,
	groups []types.GroupBy, visit func(p point, instances float64) error,
) (span, error) {
	cfg, err := access.Config(ctx, awsconfig.EC2, cmp.Or(s.Region, pool.Region))
	if err != nil {
		return span{}, err
	}
	client := ec2.NewFromConfig(cfg)
	held, err := findCoverage(ctx, client, cfg.Region)
	if err != nil {
		return span{}, err
	}
	// AWS would pull a later end back without a word, and the hours after it would look idle.
	start, end, err := window.Span(held.latest)
	if err != nil {
		return span{}, err
	}
	if held.firstWholeHour.After(start) {
		start = held.firstWholeHour
	}

	for from := start; from.Before(end); from = from.Add(longestQuery) {
		to := from.Add(min(longestQuery, end.Sub(from)))
		input := s.input(pool, from, to)
		input.GroupBy = groups
		err := fetch(ctx, client, input, visit)
		if err != nil {
			return span{}, err
		}
	}
	return span{start: start, end: end, wholeOrganization: held.wholeOrganization}, nil
}

func (s Spec) series(hours usage.Hourly, asked span, pool usage.Pool) (usage.Series, error) {
	series, err := hours.Series(asked.start, asked.end, usage.HourlyMeans)
	series.ReadAs = s.readAs(pool)
	series.Caveats = []string{"Capacity Manager counts instances that ran, busy or not."}
	if !asked.wholeOrganization {
		series.Caveats = append(series.Caveats, "It covers this account only, not the organization.")
	}
	return series, err
}

// hasUsage takes hours of 0 for none, in case AWS answers a filter that matches nothing with them.
func hasUsage(hours usage.Hourly) bool {
	for _, hour := range hours {
		if hour.Mean > 0 {
			return true
		}
	}
	return false
}

func (s Spec) readAs(pool usage.Pool) string {
	kinds := "reserved and unreserved"
	if s.IncludeSpot {
		kinds = "reserved, unreserved and Spot"
	}
	text := fmt.Sprintf("%s instance-hours of %s", kinds, pool.InWords())
	if len(s.AccountIDs) > 0 {
		// The gate prints this even where the IDs are marked sensitive, so it gives only their number.
		text += "; " + words.Count(len(s.AccountIDs), "account")
	}
	return text
}

func checkPool(pool usage.Pool) error {
	if !pool.Named() {
		return errors.New(
			"it covers every instance type and region: name the pool's instance types, its region and the unit")
	}
	return checkZones(pool.Zones)
}

func checkZones(zones []string) error {
	for _, zone := range zones {
		if !strings.Contains(zone, "-az") {
			return errors.New("it knows zones only by ID: give the pool's zones as IDs, such as use1-az1")
		}
	}
	return nil
}

// coverage is what Capacity Manager has taken in.
type coverage struct {
	firstWholeHour, latest time.Time
	wholeOrganization      bool
}

func findCoverage(ctx context.Context, client *ec2.Client, region string) (coverage, error) {
	status, err := client.GetCapacityManagerAttributes(ctx, nil)
	if err != nil {
		return coverage{}, err
	}
	if status.CapacityManagerStatus != "enabled" {
		return coverage{}, fmt.Errorf(
			"it is not enabled in %s: enable it, or set its region. It starts with only about two weeks of history",
			region)
	}
	hasPoints := status.EarliestDatapointTimestamp != nil && status.LatestDatapointTimestamp != nil
	if status.IngestionStatus != "ingestion-complete" || !hasPoints {
		return coverage{}, fmt.Errorf(
			"its data is not ready (%s): the first load can take hours", status.IngestionStatus)
	}
	return coverage{
		firstWholeHour:    status.EarliestDatapointTimestamp.Add(time.Hour - time.Second).Truncate(time.Hour),
		latest:            *status.LatestDatapointTimestamp,
		wholeOrganization: aws.ToBool(status.OrganizationsAccess),
	}, nil
}

func (s Spec) input(pool usage.Pool, start, end time.Time) *ec2.GetCapacityManagerMetricDataInput {
	input := &ec2.GetCapacityManagerMetricDataInput{
		StartTime:   &start,
		EndTime:     &end,
		Period:      new(int32(3600)),
		MetricNames: []types.Metric{"reserved-total-usage-hrs-inst", "unreserved-total-usage-hrs-inst"},
	}
	if s.IncludeSpot {
		input.MetricNames = append(input.MetricNames, "spot-total-usage-hrs-inst")
	}
	keep := func(dimension types.FilterByDimension, values ...string) {
		if len(values) > 0 {
			condition := &types.DimensionCondition{Dimension: dimension, Comparison: "in", Values: values}
			input.FilterBy = append(input.FilterBy, types.CapacityManagerCondition{DimensionCondition: condition})
		}
	}
	if pool.Region != "" {
		keep("resource-region", pool.Region)
	}
	keep("instance-type", pool.InstanceTypes...)
	keep("availability-zone-id", pool.Zones...)
	keep("account-id", s.AccountIDs...)
	return input
}

// point names one value, so that a value repeated on another page counts once.
type point struct {
	at                   int64
	region, instanceType string
	metric               types.Metric
}

func fetch(
	ctx context.Context, client *ec2.Client, input *ec2.GetCapacityManagerMetricDataInput,
	visit func(p point, instances float64) error,
) error {
	seen := map[point]bool{}
	pages := ec2.NewGetCapacityManagerMetricDataPaginator(client, input)
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return err
		}
		for _, result := range page.MetricDataResults {
			if result.Dimension == nil || result.Timestamp == nil {
				return errors.New("a point has no instance type or time")
			}
			for _, value := range result.MetricValues {
				key := point{
					at:           result.Timestamp.Unix(),
					region:       aws.ToString(result.Dimension.ResourceRegion),
					instanceType: aws.ToString(result.Dimension.InstanceType),
					metric:       value.Metric,
				}
				if seen[key] {
					continue
				}
				seen[key] = true
				err := visit(key, aws.ToFloat64(value.Value))
				if err != nil {
					return err
				}
			}
		}
	}
	return nil
}
