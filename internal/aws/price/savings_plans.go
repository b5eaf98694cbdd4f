package price

import (
	"context"
	"fmt"
	"math"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/savingsplans"
	"github.com/aws/aws-sdk-go-v2/service/savingsplans/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
)

type planRate struct {
	kind  string
	years int
	rate  float64
}

// addSavingsPlans matches the product's own usage type and operation, which keeps out other systems and idle reservation hours.
func (p *Prices) addSavingsPlans(ctx context.Context, access awsconfig.Access, l listing) error {
	cfg, err := access.Config(ctx, awsconfig.SavingsPlans, priceRegion)
	if err != nil {
		return err
	}
	usageType, operation := l.Product.Attributes["usagetype"], l.Product.Attributes["operation"]
	input := &savingsplans.DescribeSavingsPlansOfferingRatesInput{
		Products: []types.SavingsPlanProductType{"EC2"}, UsageTypes: []string{usageType}, Operations: []string{operation},
		Filters: []types.SavingsPlanOfferingRateFilterElement{{Name: "region", Values: []string{p.Region}}},
	}
	rates := map[string]planRate{}
	for client := savingsplans.NewFromConfig(cfg); ; {
		page, err := client.DescribeSavingsPlansOfferingRates(ctx, input)
		if err != nil {
			return err
		}
		for _, found := range page.SearchResults {
			rate, _ := strconv.ParseFloat(aws.ToString(found.Rate), 64)
			plan := found.SavingsPlanOffering
			if plan == nil || !(rate > 0) || aws.ToString(found.UsageType) != usageType || aws.ToString(found.Operation) != operation {
				continue
			}
			next := planRate{map[types.SavingsPlanType]string{"Compute": "compute_savings_plan", "EC2Instance": "instance_savings_plan"}[plan.PlanType], int(math.Round(float64(plan.DurationSeconds) / 3600 / hoursPerYear)), rate}
			name := optionName(next.kind, fmt.Sprint(next.years, "yr"), string(plan.PaymentOption))
			if earlier, twice := rates[name]; twice && earlier != next {
				return fmt.Errorf("%s has two rates, $%v and $%v", name, earlier.rate, rate)
			}
			if next.kind != "" {
				rates[name] = next
			}
		}
		if input.NextToken = page.NextToken; aws.ToString(page.NextToken) == "" {
			break
		}
	}
	for name, plan := range rates {
		p.add(name, plan.kind, plan.years, plan.rate, "no")
	}
	if len(rates) > 0 {
		p.Caveats = append(p.Caveats, "Savings Plan rates are as AWS lists them, and are taken to include any upfront part.")
	}
	return nil
}
