package waste

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	hub "github.com/aws/aws-sdk-go-v2/service/costoptimizationhub"
	"github.com/aws/aws-sdk-go-v2/service/costoptimizationhub/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
)

// hubRegion serves the recommendations for every region.
const hubRegion = "us-east-1"

// The Hub's other actions are purchases, which are for the floor to size.
var hubActions = []types.ActionType{
	types.ActionTypeRightsize, types.ActionTypeStop, types.ActionTypeDelete, types.ActionTypeUpgrade, types.ActionTypeScaleIn, types.ActionTypeMigrateToGraviton,
}

func (c *check) askHub(ctx context.Context) error {
	cfg, err := c.region.Access.Config(ctx, awsconfig.CostOptimizationHub, hubRegion)
	if err != nil {
		return err
	}
	client := hub.NewFromConfig(cfg)
	enrolment, err := client.ListEnrollmentStatuses(ctx, &hub.ListEnrollmentStatusesInput{})
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(enrolment.Items, func(item types.AccountEnrollmentStatus) bool { return item.Status == types.EnrollmentStatusActive }) {
		return errors.New("the account is not enrolled: opt in, which is free, or skip the advisors")
	}
	input := &hub.ListRecommendationsInput{
		MaxResults: new(int32(1000)), Filter: &types.Filter{Regions: []string{c.region.Name}, AccountIds: []string{c.region.Account}, ActionTypes: hubActions},
	}
	return survey.Each(ctx, hub.NewListRecommendationsPaginator(client, input), func(page *hub.ListRecommendationsOutput) {
		for _, item := range page.Items {
			remedy := aws.ToString(item.ActionType)
			if to := aws.ToString(item.RecommendedResourceSummary); to != "" {
				remedy += " to " + to
			}
			c.addOnce(survey.Finding{
				Kind: "cost_optimization_hub", Resource: cmp.Or(resourceName(aws.ToString(item.ResourceArn), aws.ToString(item.ResourceId)), aws.ToString(item.RecommendationId)),
				Message: fmt.Sprintf("Cost Optimization Hub flags this %s (%s).", aws.ToString(item.CurrentResourceType), aws.ToString(item.CurrentResourceSummary)),
				Remedy:  remedy + ".", Verify: survey.Command(hubRegion, "cost-optimization-hub get-recommendation", "--recommendation-id="+aws.ToString(item.RecommendationId)),
			}.Costing(inDollars(item.EstimatedMonthlySavings, aws.ToString(item.CurrencyCode))))
		}
	})
}

func inDollars(saving *float64, currency string) (float64, error) {
	if saving == nil || currency != "USD" {
		return 0, errors.New("AWS gives no saving in US dollars")
	}
	return *saving, nil
}
