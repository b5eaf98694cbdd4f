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
	bedrockNamespace = "AWS/Bedrock"
	tokensMetric     = "EstimatedTPMQuotaUsage"
	throttlesMetric  = "InvocationThrottles"
	// idleShare is the most of a throttled profile's peak that another can use and be called idle.
	idleShare = 0.1
)

var (
	profilePrefix = regexp.MustCompile(`^(global|us|eu|apac|jp|au|ca|us-gov)\.`)
	// geographies are the prefixes of inference profiles, by the start of a region's name.
	geographies = map[string]string{"us": "us.", "eu": "eu.", "ap": "apac."}
)

func (c *check) byMinute(ctx context.Context, metricName, modelID string) ([]float64, error) {
	metric := metrics.Metric{
		Namespace:  new(bedrockNamespace),
		MetricName: &metricName,
		Dimensions: []metrics.Dimension{{Name: new("ModelId"), Value: &modelID}},
	}
	return c.lastDayOf(ctx, metric, "Sum", time.Minute)
}

func (c *check) peakTokens(ctx context.Context, quotaName, modelID string) (float64, error) {
	if !strings.Contains(strings.ToLower(quotaName), "tokens per minute") {
		return 0, fmt.Errorf("model_id measures tokens per minute, and the quota is %q", quotaName)
	}
	c.Caveats = append(c.Caveats,
		"Bedrock holds max_tokens against the quota until a request ends, so it can throttle below this estimate.")
	tokens, err := c.byMinute(ctx, tokensMetric, modelID)
	if err != nil {
		return 0, err
	}
	if len(tokens) == 0 {
		return 0, fmt.Errorf("CloudWatch has no tokens for %q in the last day: it is idle, or the ID is wrong", modelID)
	}
	return peak(tokens), nil
}

func (c *check) findAllThrottling(ctx context.Context) error {
	client, err := survey.Client(ctx, c.region, awsconfig.CloudWatch, cloudwatch.NewFromConfig)
	if err != nil {
		return err
	}
	input := &cloudwatch.ListMetricsInput{Namespace: new(bedrockNamespace), MetricName: new(throttlesMetric)}
	pages := cloudwatch.NewListMetricsPaginator(client, input)
	return survey.EachPage(ctx, pages, func(page *cloudwatch.ListMetricsOutput) {
		for _, metric := range page.Metrics {
			byModelAlone := len(metric.Dimensions) == 1 && aws.ToString(metric.Dimensions[0].Name) == "ModelId"
			if byModelAlone {
				modelID := aws.ToString(metric.Dimensions[0].Value)
				c.GapOnError("Bedrock throttling", c.findThrottling(ctx, modelID))
			}
		}
	})
}

func (c *check) findThrottling(ctx context.Context, modelID string) error {
	throttles, err := c.byMinute(ctx, throttlesMetric, modelID)
	if err != nil || peak(throttles) == 0 {
		return err
	}
	now := c.region.Now()
	finding := survey.Finding{
		Kind:     "throttled",
		Resource: modelID,
		Message:  fmt.Sprintf("Up to %s calls a minute were throttled in the last day.", number(peak(throttles))),
		Remedy:   "Lower max_tokens, which is held against the quota, or ask for more.",
		Verify: survey.Command(c.region.Name, "cloudwatch get-metric-statistics",
			"--namespace", bedrockNamespace,
			"--metric-name", throttlesMetric,
			"--dimensions", "Name=ModelId,Value="+modelID,
			"--statistics", "Sum",
			"--period", "3600",
			"--start-time", now.Add(-lookback).Format(time.RFC3339),
			"--end-time", now.Format(time.RFC3339)),
	}
	idle, err := c.idleProfile(ctx, modelID)
	if idle != "" {
		finding.Kind = "idle_profile"
		finding.Message += " Meanwhile " + idle + " sat idle."
		finding.Remedy = "Each profile has its own quota. " +
			"If the model offers that one, and your data may go where it routes, send some calls there."
	}
	c.Add(finding)
	return err
}

// idleProfile names another inference profile of the same model that is hardly used, if there is one.
func (c *check) idleProfile(ctx context.Context, modelID string) (string, error) {
	// Which model an application profile wraps is not in its name.
	isApplicationProfile := !strings.Contains(modelID, ".") || strings.HasPrefix(modelID, "arn:")
	if isApplicationProfile {
		return "", nil
	}
	own, err := c.byMinute(ctx, tokensMetric, modelID)
	if err != nil {
		return "", err
	}
	model := profilePrefix.ReplaceAllString(modelID, "")
	area, _, _ := strings.Cut(c.region.Name, "-")
	for _, prefix := range []string{geographies[area], "global."} {
		other := prefix + model
		if prefix == "" || other == modelID {
			continue
		}
		tokens, err := c.byMinute(ctx, tokensMetric, other)
		if err != nil {
			return "", err
		}
		if peak(tokens) <= idleShare*peak(own) {
			return other, nil
		}
	}
	return "", nil
}
