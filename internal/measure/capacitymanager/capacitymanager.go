// Package capacitymanager reads usage from EC2 Capacity Manager.
package capacitymanager

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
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

// Read returns the hours that Capacity Manager has taken in.
func (s Spec) Read(ctx context.Context, access awsconfig.Access, pool usage.Pool, window usage.Window) (usage.Series, error) {
	series, err := s.read(ctx, access, pool, window)
	if err != nil {
		err = fmt.Errorf("%s: %w", s.Name(), awsconfig.Brief(err))
	}
	return series, err
}

func (s Spec) read(ctx context.Context, access awsconfig.Access, pool usage.Pool, window usage.Window) (series usage.Series, err error) {
	if len(pool.UnitsPerInstance) == 0 || pool.Region == "" {
		return series, errors.New("it covers every instance type and region: name the pool's instance types, its region and the unit")
	}
	if slices.ContainsFunc(pool.Zones, func(zone string) bool { return !strings.Contains(zone, "-az") }) {
		return series, errors.New("it knows zones only by ID: give the pool's zones as IDs, such as use1-az1")
	}
	cfg, err := access.Config(ctx, awsconfig.EC2, cmp.Or(s.Region, pool.Region))
	if err != nil {
		return series, err
	}
	client := ec2.NewFromConfig(cfg)
	status, err := client.GetCapacityManagerAttributes(ctx, nil)
	switch {
	case err != nil:
		return series, err
	case status.CapacityManagerStatus != "enabled":
		return series, fmt.Errorf("it is not enabled in %s: enable it, or set its region. It starts with only about two weeks of history", cfg.Region)
	case status.IngestionStatus != "ingestion-complete" || status.EarliestDatapointTimestamp == nil || status.LatestDatapointTimestamp == nil:
		return series, fmt.Errorf("its data is not ready (%s): the first load can take hours", status.IngestionStatus)
	}
	// AWS would pull a later end back without a word, and the hours after it would look idle.
	start, end, err := window.Span(*status.LatestDatapointTimestamp)
	if earliest := status.EarliestDatapointTimestamp.Add(time.Hour - time.Second).Truncate(time.Hour); earliest.After(start) {
		start = earliest
	}
	hours := usage.Hourly{}
	for from := start; from.Before(end) && err == nil; from = from.Add(longestQuery) {
		err = fetch(ctx, client, s.input(pool, from, from.Add(min(longestQuery, end.Sub(from)))), pool, hours)
	}
	if err == nil && len(hours) == 0 {
		err = fmt.Errorf("it has no usage of %s in %s in the window: check the pool", strings.Join(pool.InstanceTypes, " or "), pool.Region)
	}
	if err != nil {
		return series, err
	}
	series, err = hours.Series(start, end, usage.HourlyMeans)
	if series.Caveats = []string{"Capacity Manager counts instances that ran, busy or not."}; !aws.ToBool(status.OrganizationsAccess) {
		series.Caveats = append(series.Caveats, "It covers this account only, not the organization.")
	}
	return series, err
}

func (s Spec) input(pool usage.Pool, start, end time.Time) *ec2.GetCapacityManagerMetricDataInput {
	input := &ec2.GetCapacityManagerMetricDataInput{
		StartTime: &start, EndTime: &end, Period: new(int32(3600)), GroupBy: []types.GroupBy{"instance-type"},
		MetricNames: []types.Metric{"reserved-total-usage-hrs-inst", "unreserved-total-usage-hrs-inst"},
	}
	if s.IncludeSpot {
		input.MetricNames = append(input.MetricNames, "spot-total-usage-hrs-inst")
	}
	for dimension, values := range map[types.FilterByDimension][]string{
		"resource-region": {pool.Region}, "instance-type": pool.InstanceTypes, "availability-zone-id": pool.Zones, "account-id": s.AccountIDs,
	} {
		if len(values) > 0 {
			input.FilterBy = append(input.FilterBy, types.CapacityManagerCondition{DimensionCondition: &types.DimensionCondition{Dimension: dimension, Comparison: "in", Values: values}})
		}
	}
	return input
}

func fetch(ctx context.Context, client *ec2.Client, input *ec2.GetCapacityManagerMetricDataInput, pool usage.Pool, hours usage.Hourly) error {
	seen := map[string]bool{}
	for pages := ec2.NewGetCapacityManagerMetricDataPaginator(client, input); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return err
		}
		for _, result := range page.MetricDataResults {
			if result.Dimension == nil || result.Timestamp == nil {
				return errors.New("a point has no instance type or time")
			}
			instanceType := aws.ToString(result.Dimension.InstanceType)
			for _, metric := range result.MetricValues {
				key, units := fmt.Sprint(result.Timestamp.Unix(), instanceType, metric.Metric), aws.ToFloat64(metric.Value)*pool.UnitsPerInstance[instanceType]
				if !seen[key] {
					seen[key], err = true, errors.Join(err, hours.Add(*result.Timestamp, units, units))
				}
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
