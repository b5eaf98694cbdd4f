package inventory

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/savingsplans"
	plantypes "github.com/aws/aws-sdk-go-v2/service/savingsplans/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/accounts"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

const (
	// queued is the state of a discount that is bought for a later date.
	queued = "queued"
	// plansRegion serves the Savings Plans of every commercial region.
	plansRegion = "us-east-1"
)

// endedDiscounts are the states in which a Savings Plan or a Reserved Instance will bill nothing more.
var endedDiscounts = []string{"retired", "payment-failed", "queued-deleted", "returned"}

// listSavingsPlans leaves out a plan that applies only in a region that was not asked for.
func listSavingsPlans(ctx context.Context, fleet *accounts.Fleet, account accounts.Account) ([]Holding, error) {
	region := fleet.Home
	if awsconfig.Commercial(region) {
		region = plansRegion
	}
	cfg, err := account.Access.Config(ctx, awsconfig.SavingsPlans, region)
	if err != nil {
		return nil, err
	}
	client := savingsplans.NewFromConfig(cfg)
	var listed []plantypes.SavingsPlan
	err = survey.FollowTokens(func(token *string) (*string, error) {
		page, err := client.DescribeSavingsPlans(ctx, &savingsplans.DescribeSavingsPlansInput{NextToken: token})
		if err != nil {
			return nil, err
		}
		listed = append(listed, page.SavingsPlans...)
		return page.NextToken, nil
	})
	if err != nil {
		return nil, err
	}

	named := fleet.NamedRegions()
	var plans []Holding
	for _, plan := range listed {
		only := aws.ToString(plan.Region)
		elsewhere := only != "" && len(named) > 0 && !slices.Contains(named, only)
		if !elsewhere && !slices.Contains(endedDiscounts, string(plan.State)) {
			plans = append(plans, savingsPlan(plan, account.ID))
		}
	}
	return plans, nil
}

func savingsPlan(plan plantypes.SavingsPlan, account string) Holding {
	planType := strings.Replace(string(plan.SavingsPlanType), "EC2Instance", "EC2 Instance", 1)
	h := Holding{
		ID:           aws.ToString(plan.SavingsPlanId),
		ARN:          aws.ToString(plan.SavingsPlanArn),
		Account:      account,
		Region:       aws.ToString(plan.Region),
		Kind:         SavingsPlan,
		State:        string(plan.State),
		InstanceType: aws.ToString(plan.Ec2InstanceFamily),
		Start:        parseTime(plan.Start),
		End:          parseTime(plan.End),
		Tags:         map[string]string{},
		Plan:         planWords(planType+" Savings Plan", plan.TermDurationInSeconds, string(plan.PaymentOption)),
	}
	maps.Copy(h.Tags, plan.Tags)
	// The commitment already has any upfront payment spread over the term.
	hourly, err := strconv.ParseFloat(aws.ToString(plan.Commitment), 64)
	if err != nil {
		return discount(h).unpriced("AWS gave no amount for its commitment")
	}
	return discount(h).committing(hourly, string(plan.Currency))
}

func parseTime(text *string) *time.Time {
	at, err := time.Parse(time.RFC3339, aws.ToString(text))
	if err != nil {
		return nil
	}
	return optionalTime(at)
}

func listReservedInstances(
	ctx context.Context, fleet *accounts.Fleet, account accounts.Account, region string,
) ([]Holding, error) {
	cfg, err := account.Access.Config(ctx, awsconfig.EC2, region)
	if err != nil {
		return nil, err
	}
	reply, err := ec2.NewFromConfig(cfg).DescribeReservedInstances(ctx, nil)
	if err != nil {
		return nil, err
	}
	var bought []Holding
	for _, listed := range reply.ReservedInstances {
		if slices.Contains(endedDiscounts, string(listed.State)) {
			continue
		}
		h := reservedInstances(listed, account.ID, region)
		h.ARN = fmt.Sprintf("arn:%s:ec2:%s:%s:reserved-instances/%s", fleet.Partition, region, account.ID, h.ID)
		bought = append(bought, h)
	}
	return bought, nil
}

func reservedInstances(listed ec2types.ReservedInstances, account, region string) Holding {
	zonal := listed.Scope == ec2types.ScopeAvailabilityZone
	scope := "Regional"
	if zonal {
		scope = "Zonal"
	}
	product := fmt.Sprintf("%s %s Reserved Instance", scope, listed.OfferingClass)
	seconds := aws.ToInt64(listed.Duration)
	h := Holding{
		ID:               aws.ToString(listed.ReservedInstancesId),
		Account:          account,
		Region:           region,
		Kind:             ReservedInstance,
		State:            string(listed.State),
		InstanceType:     string(listed.InstanceType),
		Platform:         strings.TrimSuffix(string(listed.ProductDescription), " (Amazon VPC)"),
		Tenancy:          string(listed.InstanceTenancy),
		Zone:             aws.ToString(listed.AvailabilityZone),
		ZoneID:           aws.ToString(listed.AvailabilityZoneId),
		ReservesCapacity: zonal,
		Count:            int(aws.ToInt32(listed.InstanceCount)),
		Start:            optionalTime(aws.ToTime(listed.Start)),
		End:              optionalTime(aws.ToTime(listed.End)),
		Tags:             map[string]string{},
		Plan:             planWords(product, seconds, string(listed.OfferingType)),
	}
	for _, tag := range listed.Tags {
		h.Tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	if seconds <= 0 {
		return discount(h).unpriced("AWS gave no length for its term")
	}

	// Every price is for one instance.
	hourly := float64(aws.ToFloat32(listed.UsagePrice))
	hourly += float64(aws.ToFloat32(listed.FixedPrice)) / (float64(seconds) / time.Hour.Seconds())
	for _, charge := range listed.RecurringCharges {
		hourly += aws.ToFloat64(charge.Amount)
	}
	return discount(h).committing(hourly*float64(h.Count), string(listed.CurrencyCode))
}

// discount adds what Savings Plans and Reserved Instances have in common.
func discount(h Holding) Holding {
	h.Name = h.Tags["Name"]
	h.UsedBy = []User{}
	h.IdleBilledTo = h.Account
	h.CommitmentEnd = h.End
	return h
}

func (h Holding) committing(hourly float64, currency string) Holding {
	if currency != "" && currency != "USD" {
		return h.unpriced("it is billed in " + currency + ", and the sums are in US dollars")
	}
	h.MonthlyCommitment = toCents(hourly * catalog.HoursPerMonth)
	return h.costing(0, 0)
}

func planWords(product string, seconds int64, payment string) string {
	const month = catalog.HoursPerMonth * time.Hour
	months := int(math.Round(float64(seconds) / month.Seconds()))
	// Reserved Instances from the Marketplace have terms of any number of months.
	term := words.Count(months, "month")
	if months%12 == 0 {
		term = words.Count(months/12, "year")
	}
	return fmt.Sprintf("%s, %s, %s", product, term, strings.ToLower(payment))
}
