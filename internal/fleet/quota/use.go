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
	// storageQuota captures the type of volume.
	storageQuota = regexp.MustCompile(`(?i)^Storage for .*\((\w+)\) volumes, in TiB$`)
	periodUnits  = map[types.PeriodUnit]time.Duration{
		types.PeriodUnitSecond: time.Second,
		types.PeriodUnitMinute: time.Minute,
		types.PeriodUnitHour:   time.Hour,
		types.PeriodUnitDay:    24 * time.Hour,
	}
)

func (c *check) readUse(ctx context.Context, f *Figures, quota *types.ServiceQuota, modelID string) (err error) {
	var used float64
	storage := storageQuota.FindStringSubmatch(f.QuotaName)
	switch {
	case modelID != "":
		used, err = c.peakTokens(ctx, f.QuotaName, modelID)
	case storage != nil && f.ServiceCode == "ebs":
		used, err = c.storedTiB(strings.ToLower(storage[1]))
	case quota.UsageMetric != nil && quota.UsageMetric.MetricName != nil:
		used, err = c.peakUse(ctx, quota)
	case f.ServiceCode == "bedrock":
		err = errors.New("Bedrock counts tokens by model: set model_id") //nolint:staticcheck // It starts with a name.
	default:
		err = fmt.Errorf("AWS publishes no metric for %q", f.QuotaName)
	}
	if err != nil {
		return err
	}
	f.Used = new(decimal.Round(used))
	return nil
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
	statistic := cmp.Or(aws.ToString(info.MetricStatisticRecommendation), "Maximum")
	isRate := statistic == "Sum"

	// A rate's limit is per quotaPeriod. CloudWatch's shortest period is a minute.
	quotaPeriod := time.Minute
	if isRate && quota.Period != nil {
		quotaPeriod = periodUnits[quota.Period.PeriodUnit] * time.Duration(aws.ToInt32(quota.Period.PeriodValue))
		if quotaPeriod == 0 || quotaPeriod > lookback {
			return 0, fmt.Errorf("a rate by the %s is not measured here", quota.Period.PeriodUnit)
		}
	}
	metricPeriod := max(quotaPeriod, time.Minute)
	if quotaPeriod < metricPeriod {
		c.Caveats = append(c.Caveats,
			"The rate is the mean of the busiest minute, so a burst within a second does not show.")
	}
	values, err := c.lastDayOf(ctx, metric, statistic, metricPeriod)
	if err != nil {
		return 0, err
	}
	// With no calls there is no count of calls. Any other metric that is empty is not known.
	if len(values) == 0 && !isRate {
		return 0, fmt.Errorf("CloudWatch has no data for %s in the last day", aws.ToString(info.MetricName))
	}
	return peak(values) * quotaPeriod.Seconds() / metricPeriod.Seconds(), nil
}

// peak is 0 of no values.
func peak(values []float64) float64 { return slices.Max(append(values, 0)) }

func (c *check) lastDayOf(
	ctx context.Context, metric metrics.Metric, statistic string, period time.Duration,
) ([]float64, error) {
	client, err := survey.Client(ctx, c.region, awsconfig.CloudWatch, cloudwatch.NewFromConfig)
	if err != nil {
		return nil, err
	}
	end := c.region.Now().Truncate(time.Minute)
	pages := cloudwatch.NewGetMetricDataPaginator(client, &cloudwatch.GetMetricDataInput{
		StartTime: new(end.Add(-lookback)),
		EndTime:   &end,
		MetricDataQueries: []metrics.MetricDataQuery{{
			Id:         new("use"),
			MetricStat: &metrics.MetricStat{Metric: &metric, Stat: &statistic, Period: new(int32(period.Seconds()))},
		}},
	})
	var values []float64
	var lastStatus metrics.StatusCode
	err = survey.EachPage(ctx, pages, func(page *cloudwatch.GetMetricDataOutput) {
		for _, result := range page.MetricDataResults {
			values = append(values, result.Values...)
			lastStatus = result.StatusCode
		}
	})
	if err != nil {
		return nil, err
	}
	if lastStatus != metrics.StatusCodeComplete {
		return nil, fmt.Errorf("CloudWatch's answer for %s is not complete (%s)",
			aws.ToString(metric.MetricName), lastStatus)
	}
	return values, nil
}
