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

// hubRegion serves the recommendations for every commercial region.
const hubRegion = "us-east-1"

// The Hub's other actions are purchases, which are for the floor to size.
var hubActions = []types.ActionType{
	types.ActionTypeRightsize,
	types.ActionTypeStop,
	types.ActionTypeDelete,
	types.ActionTypeUpgrade,
	types.ActionTypeScaleIn,
	types.ActionTypeMigrateToGraviton,
}

func (c *check) askHub(ctx context.Context) error {
	// Credentials of another partition do not work in hubRegion, and must not be sent there.
	if !awsconfig.Commercial(c.region.Name) {
		c.Caveats = append(c.Caveats, "Cost Optimization Hub was not asked, since the region is outside commercial AWS.")
		return nil
	}
	cfg, err := c.region.Access.Config(ctx, awsconfig.CostOptimizationHub, hubRegion)
	if err != nil {
		return err
	}
	client := hub.NewFromConfig(cfg)
	enrolment, err := client.ListEnrollmentStatuses(ctx, &hub.ListEnrollmentStatusesInput{})
	if err != nil {
		return err
	}
	enrolled := slices.ContainsFunc(enrolment.Items, func(item types.AccountEnrollmentStatus) bool {
		return item.Status == types.EnrollmentStatusActive
	})
	if !enrolled {
		return errors.New("the account is not enrolled: opt in, which is free, or skip the advisors")
	}
	pages := hub.NewListRecommendationsPaginator(client, &hub.ListRecommendationsInput{
		MaxResults: new(int32(1000)),
		Filter: &types.Filter{
			Regions:     []string{c.region.Name},
			AccountIds:  []string{c.region.Account},
			ActionTypes: hubActions,
		},
	})
	return survey.EachPage(ctx, pages, func(page *hub.ListRecommendationsOutput) {
		for _, item := range page.Items {
			c.addOnce(hubFinding(item))
		}
	})
}

func hubFinding(item types.Recommendation) survey.Finding {
	id := aws.ToString(item.RecommendationId)
	remedy := aws.ToString(item.ActionType)
	recommended := aws.ToString(item.RecommendedResourceSummary)
	if recommended != "" {
		remedy += " to " + recommended
	}
	finding := survey.Finding{
		Kind:     "cost_optimization_hub",
		Resource: cmp.Or(resourceName(item.ResourceArn, item.ResourceId), id),
		Message: fmt.Sprintf("Cost Optimization Hub flags this %s (%s).",
			aws.ToString(item.CurrentResourceType), aws.ToString(item.CurrentResourceSummary)),
		Remedy: remedy + ".",
		Verify: survey.Command(hubRegion, "cost-optimization-hub get-recommendation", "--recommendation-id="+id),
	}
	return finding.WithCost(inDollars(item.EstimatedMonthlySavings, aws.ToString(item.CurrencyCode)))
}
