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
	oversizedErr := c.findOversized(ctx, client)
	idleErr := c.findIdle(ctx, client)
	return cmp.Or(oversizedErr, idleErr)
}

// noteUnanswered takes an error that Compute Optimizer returned inside a success.
func (c *check) noteUnanswered(identifier, message *string) {
	err := fmt.Errorf("it has no answer for %s: %s", aws.ToString(identifier), aws.ToString(message))
	c.GapOnError("Compute Optimizer", err)
}

func (c *check) findOversized(ctx context.Context, client *optimizer.Client) error {
	return survey.FollowTokens(func(token *string) (*string, error) {
		input := &optimizer.GetEC2InstanceRecommendationsInput{MaxResults: new(int32(1000)), NextToken: token}
		page, err := client.GetEC2InstanceRecommendations(ctx, input)
		if err != nil {
			return nil, err
		}
		for _, failure := range page.Errors {
			c.noteUnanswered(failure.Identifier, failure.Message)
		}
		for _, item := range page.InstanceRecommendations {
			// It is spelt both Overprovisioned and OVER_PROVISIONED.
			oversized := strings.HasPrefix(strings.ToLower(string(item.Finding)), "over")
			if oversized && len(item.RecommendationOptions) > 0 {
				c.addOnce(c.oversizedFinding(item))
			}
		}
		return page.NextToken, nil
	})
}

func (c *check) oversizedFinding(item types.InstanceRecommendation) survey.Finding {
	best := slices.MinFunc(item.RecommendationOptions, func(a, b types.InstanceRecommendationOption) int {
		return cmp.Compare(a.Rank, b.Rank)
	})
	opportunity := cmp.Or(best.SavingsOpportunity, &types.SavingsOpportunity{})
	saving := cmp.Or(opportunity.EstimatedMonthlySavings, &types.EstimatedMonthlySavings{})
	finding := survey.Finding{
		Kind:     "compute_optimizer",
		Resource: resourceName(item.InstanceArn, nil),
		Message: fmt.Sprintf("Compute Optimizer finds this %s too large for its work.",
			aws.ToString(item.CurrentInstanceType)),
		Remedy: fmt.Sprintf("Move to %s.", aws.ToString(best.InstanceType)),
		Verify: survey.Command(c.region.Name, "compute-optimizer get-ec2-instance-recommendations",
			"--instance-arns", aws.ToString(item.InstanceArn)),
	}
	return finding.WithCost(inDollars(&saving.Value, string(saving.Currency)))
}

func (c *check) findIdle(ctx context.Context, client *optimizer.Client) error {
	return survey.FollowTokens(func(token *string) (*string, error) {
		input := &optimizer.GetIdleRecommendationsInput{MaxResults: new(int32(100)), NextToken: token}
		page, err := client.GetIdleRecommendations(ctx, input)
		if err != nil {
			return nil, err
		}
		for _, failure := range page.Errors {
			c.noteUnanswered(failure.Identifier, failure.Message)
		}
		for _, item := range page.IdleRecommendations {
			c.addOnce(c.idleFinding(item))
		}
		return page.NextToken, nil
	})
}

func (c *check) idleFinding(item types.IdleRecommendation) survey.Finding {
	opportunity := cmp.Or(item.SavingsOpportunity, &types.IdleSavingsOpportunity{})
	saving := cmp.Or(opportunity.EstimatedMonthlySavings, &types.IdleEstimatedMonthlySavings{})
	finding := survey.Finding{
		Kind:     "compute_optimizer",
		Resource: resourceName(item.ResourceArn, item.ResourceId),
		Message: fmt.Sprintf("Compute Optimizer finds this %s %s.",
			item.ResourceType, strings.ToLower(string(item.Finding))),
		Remedy: "Stop or delete it, if its owner agrees.",
		Verify: survey.Command(c.region.Name, "compute-optimizer get-idle-recommendations",
			"--resource-arns", aws.ToString(item.ResourceArn)),
	}
	return finding.WithCost(inDollars(&saving.Value, string(saving.Currency)))
}
