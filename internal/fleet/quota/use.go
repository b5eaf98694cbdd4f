package quota

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	metrics "github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"
	"github.com/aws/aws-sdk-go-v2/service/servicequotas/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
)

// lookback is how far back a peak is looked for.
const lookback = 24 * time.Hour

var (
	storageQuota = regexp.MustCompile(`(?i)^Storage for .*\((\w+)\) volumes, in TiB$`)
	periodUnits  = map[types.PeriodUnit]time.Duration{
		types.PeriodUnitSecond: time.Second, types.PeriodUnitMinute: time.Minute, types.PeriodUnitHour: time.Hour, types.PeriodUnitDay: 24 * time.Hour,
	}
)

func (c *check) readUse(ctx context.Context, s *Standing, quota *types.ServiceQuota, modelID string) (err error) {
	var used float64
	storage := storageQuota.FindStringSubmatch(s.QuotaName)
	switch {
	case modelID != "":
		used, err = c.peakTokens(ctx, s.QuotaName, modelID)
	case storage != nil && s.ServiceCode == "ebs":
		used, err = c.storedTiB(strings.ToLower(storage[1]))
	case quota.UsageMetric != nil && quota.UsageMetric.MetricName != nil:
		used, err = c.peakUse(ctx, quota)
	case s.ServiceCode == "bedrock":
		err = errors.New("Bedrock counts tokens by model: set model_id") //nolint:staticcheck // It starts with a name.
	default:
		err = fmt.Errorf("AWS publishes no metric for %q", s.QuotaName)
	}
	if err == nil {
		s.Used = new(decimal.Round(used))
	}
	return err
}

func (c *check) storedTiB(volumeType string) (float64, error) {
	volumes, err := c.region.Volumes()
	gib := 0
	for _, volume := range volumes {
		if volume.Type == volumeType {
			gib += volume.GiB
		}
	}
	return float64(gib) / 1024, err
}

func (c *check) peakUse(ctx context.Context, quota *types.ServiceQuota) (float64, error) {
	info := quota.UsageMetric
	metric := metrics.Metric{Namespace: info.MetricNamespace, MetricName: info.MetricName}
	for name, value := range info.MetricDimensions {
		metric.Dimensions = append(metric.Dimensions, metrics.Dimension{Name: &name, Value: &value})
	}
	statistic, per := cmp.Or(aws.ToString(info.MetricStatisticRecommendation), "Maximum"), time.Minute
	if statistic == "Sum" && quota.Period != nil {
		if per = periodUnits[quota.Period.PeriodUnit] * time.Duration(aws.ToInt32(quota.Period.PeriodValue)); per == 0 || per > lookback {
			return 0, fmt.Errorf("a rate by the %s is not measured here", quota.Period.PeriodUnit)
		}
	}
	period := max(per, time.Minute)
	values, err := c.values(ctx, metric, statistic, period)
	// With no calls there is no count of calls. Any other metric that is empty is not known.
	if err == nil && len(values) == 0 && statistic != "Sum" {
		err = fmt.Errorf("CloudWatch has no data for %s in the last day", aws.ToString(info.MetricName))
	}
	if per < period {
		c.Caveats = append(c.Caveats, "The rate is the mean of the busiest minute, so a burst within a second does not show.")
	}
	return peak(values) * per.Seconds() / period.Seconds(), err
}

func peak(values []float64) float64 { return slices.Max(append(values, 0)) }

func (c *check) values(ctx context.Context, metric metrics.Metric, statistic string, period time.Duration) (values []float64, err error) {
	client, err := survey.Client(ctx, c.region, awsconfig.CloudWatch, cloudwatch.NewFromConfig)
	if err != nil {
		return nil, err
	}
	end := c.region.Now().Truncate(time.Minute)
	input := &cloudwatch.GetMetricDataInput{StartTime: new(end.Add(-lookback)), EndTime: &end, MetricDataQueries: []metrics.MetricDataQuery{{
		Id: new("use"), MetricStat: &metrics.MetricStat{Metric: &metric, Stat: &statistic, Period: new(int32(period.Seconds()))},
	}}}
	var status metrics.StatusCode
	err = survey.Each(ctx, cloudwatch.NewGetMetricDataPaginator(client, input), func(page *cloudwatch.GetMetricDataOutput) {
		for _, result := range page.MetricDataResults {
			values, status = append(values, result.Values...), result.StatusCode
		}
	})
	if err == nil && status != metrics.StatusCodeComplete {
		err = fmt.Errorf("CloudWatch's answer for %s is not complete (%s)", aws.ToString(metric.MetricName), status)
	}
	return values, err
}
