package waste

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	optimizer "github.com/aws/aws-sdk-go-v2/service/computeoptimizer"
	"github.com/aws/aws-sdk-go-v2/service/computeoptimizer/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
)

func (c *check) askOptimizer(ctx context.Context) error {
	client, err := survey.Client(ctx, c.region, awsconfig.ComputeOptimizer, optimizer.NewFromConfig)
	if err != nil {
		return err
	}
	return cmp.Or(c.oversized(ctx, client), c.idle(ctx, client))
}

// Compute Optimizer returns errors inside a success.
func (c *check) partly(identifier, message *string) {
	c.Missed("Compute Optimizer", fmt.Errorf("it has no answer for %s: %s", aws.ToString(identifier), aws.ToString(message)))
}

func (c *check) oversized(ctx context.Context, client *optimizer.Client) error {
	return survey.Follow(func(token *string) (*string, error) {
		page, err := client.GetEC2InstanceRecommendations(ctx, &optimizer.GetEC2InstanceRecommendationsInput{MaxResults: new(int32(1000)), NextToken: token})
		if err != nil {
			return nil, err
		}
		for _, failure := range page.Errors {
			c.partly(failure.Identifier, failure.Message)
		}
		for _, item := range page.InstanceRecommendations {
			// It is spelt both Overprovisioned and OVER_PROVISIONED.
			if !strings.HasPrefix(strings.ToLower(string(item.Finding)), "over") || len(item.RecommendationOptions) == 0 {
				continue
			}
			best := slices.MinFunc(item.RecommendationOptions, func(a, b types.InstanceRecommendationOption) int { return cmp.Compare(a.Rank, b.Rank) })
			saving := cmp.Or(cmp.Or(best.SavingsOpportunity, &types.SavingsOpportunity{}).EstimatedMonthlySavings, &types.EstimatedMonthlySavings{})
			c.addOnce(survey.Finding{
				Kind: "compute_optimizer", Resource: resourceName(aws.ToString(item.InstanceArn), ""),
				Message: fmt.Sprintf("Compute Optimizer finds this %s too large for its work.", aws.ToString(item.CurrentInstanceType)),
				Remedy:  fmt.Sprintf("Move to %s.", aws.ToString(best.InstanceType)),
				Verify:  survey.Command(c.region.Name, "compute-optimizer get-ec2-instance-recommendations", "--instance-arns", aws.ToString(item.InstanceArn)),
			}.Costing(inDollars(&saving.Value, string(saving.Currency))))
		}
		return page.NextToken, nil
	})
}

func (c *check) idle(ctx context.Context, client *optimizer.Client) error {
	return survey.Follow(func(token *string) (*string, error) {
		page, err := client.GetIdleRecommendations(ctx, &optimizer.GetIdleRecommendationsInput{MaxResults: new(int32(100)), NextToken: token})
		if err != nil {
			return nil, err
		}
		for _, failure := range page.Errors {
			c.partly(failure.Identifier, failure.Message)
		}
		for _, item := range page.IdleRecommendations {
			saving := cmp.Or(cmp.Or(item.SavingsOpportunity, &types.IdleSavingsOpportunity{}).EstimatedMonthlySavings, &types.IdleEstimatedMonthlySavings{})
			c.addOnce(survey.Finding{
				Kind: "compute_optimizer", Resource: resourceName(aws.ToString(item.ResourceArn), aws.ToString(item.ResourceId)),
				Message: fmt.Sprintf("Compute Optimizer finds this %s %s.", item.ResourceType, strings.ToLower(string(item.Finding))),
				Remedy:  "Stop or delete it, if its owner agrees.",
				Verify:  survey.Command(c.region.Name, "compute-optimizer get-idle-recommendations", "--resource-arns", aws.ToString(item.ResourceArn)),
			}.Costing(inDollars(&saving.Value, string(saving.Currency))))
		}
		return page.NextToken, nil
	})
}
