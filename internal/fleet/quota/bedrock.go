package quota

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	metrics "github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
)

const (
	tokensMetric    = "EstimatedTPMQuotaUsage"
	throttlesMetric = "InvocationThrottles"
	// idleShare is the most of a throttled profile's peak that another can use and be called idle.
	idleShare = 0.1
)

var (
	profilePrefix = regexp.MustCompile(`^(global|us|eu|apac|jp|au|ca|us-gov)\.`)
	geographies   = map[string]string{"us": "us.", "eu": "eu.", "ap": "apac."}
)

func (c *check) byMinute(ctx context.Context, name, modelID string) ([]float64, error) {
	metric := metrics.Metric{Namespace: new("AWS/Bedrock"), MetricName: &name, Dimensions: []metrics.Dimension{{Name: new("ModelId"), Value: &modelID}}}
	return c.values(ctx, metric, "Sum", time.Minute)
}

func (c *check) peakTokens(ctx context.Context, quotaName, modelID string) (float64, error) {
	if !strings.Contains(strings.ToLower(quotaName), "tokens per minute") {
		return 0, fmt.Errorf("model_id measures tokens per minute, and the quota is %q", quotaName)
	}
	tokens, err := c.byMinute(ctx, tokensMetric, modelID)
	if err == nil && len(tokens) == 0 {
		err = fmt.Errorf("CloudWatch has no tokens for %q in the last day: it is idle, or the ID is wrong", modelID)
	}
	c.Caveats = append(c.Caveats, "Bedrock holds max_tokens against the quota until a request ends, so it can throttle below this estimate.")
	return peak(tokens), err
}

func (c *check) throttledProfiles(ctx context.Context) error {
	client, err := survey.Client(ctx, c.region, awsconfig.CloudWatch, cloudwatch.NewFromConfig)
	if err != nil {
		return err
	}
	pages := cloudwatch.NewListMetricsPaginator(client, &cloudwatch.ListMetricsInput{Namespace: new("AWS/Bedrock"), MetricName: new(throttlesMetric)})
	return survey.Each(ctx, pages, func(page *cloudwatch.ListMetricsOutput) {
		for _, metric := range page.Metrics {
			if len(metric.Dimensions) == 1 && aws.ToString(metric.Dimensions[0].Name) == "ModelId" {
				c.Missed("Bedrock throttling", c.throttledProfile(ctx, aws.ToString(metric.Dimensions[0].Value)))
			}
		}
	})
}

func (c *check) throttledProfile(ctx context.Context, modelID string) error {
	throttles, err := c.byMinute(ctx, throttlesMetric, modelID)
	if err != nil || peak(throttles) == 0 {
		return err
	}
	found := survey.Finding{
		Kind: "throttled", Resource: modelID, Message: fmt.Sprintf("Up to %s calls a minute were throttled in the last day.", figure(peak(throttles))),
		Remedy: "Lower max_tokens, which is held against the quota, or ask for more.",
		Verify: survey.Command(c.region.Name, "cloudwatch get-metric-statistics", "--namespace", "AWS/Bedrock", "--metric-name", throttlesMetric,
			"--dimensions", "Name=ModelId,Value="+modelID, "--statistics", "Sum", "--period", "3600",
			"--start-time", c.region.Now().Add(-lookback).Format(time.RFC3339), "--end-time", c.region.Now().Format(time.RFC3339)),
	}
	idle, err := c.idleRoute(ctx, modelID)
	if idle != "" {
		found.Kind, found.Message = "idle_profile", found.Message+" Meanwhile "+idle+" sat idle."
		found.Remedy = "Each profile has its own quota. If the model offers that one, and your data may go where it routes, send some calls there."
	}
	c.Add(found)
	return err
}

// idleRoute names another inference profile of the same model that is hardly used.
func (c *check) idleRoute(ctx context.Context, modelID string) (string, error) {
	// Which model an application profile wraps is not in its name.
	if !strings.Contains(modelID, ".") || strings.HasPrefix(modelID, "arn:") {
		return "", nil
	}
	own, err := c.byMinute(ctx, tokensMetric, modelID)
	area, _, _ := strings.Cut(c.region.Name, "-")
	for _, prefix := range []string{geographies[area], "global."} {
		other := prefix + profilePrefix.ReplaceAllString(modelID, "")
		if err != nil || prefix == "" || other == modelID {
			continue
		}
		var tokens []float64
		if tokens, err = c.byMinute(ctx, tokensMetric, other); err == nil && peak(tokens) <= idleShare*peak(own) {
			return other, nil
		}
	}
	return "", err
}
