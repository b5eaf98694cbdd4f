// Package market fills in what a request for advice leaves to AWS: prices, block offers and what is held.
// It only reads. What it cannot read becomes a caveat, and is never taken for zero in silence.
package market

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/price"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// PriceList is the Source of the on-demand rate that AWS gave.
const PriceList = "AWS's price list"

// longestWait is for all calls together. Advice is still worth having without them.
const longestWait = 45 * time.Second

// HasCredentials reports whether any are configured, without fetching them. The SDK's last resort is an EC2 instance's
// role, which takes seconds to rule out anywhere else, so that does not count.
func HasCredentials(ctx context.Context, access awsconfig.Access, region string) (bool, error) {
	cfg, err := access.Config(ctx, awsconfig.EC2, region)
	if err != nil {
		return false, err
	}
	source, isTraced := cfg.Credentials.(aws.CredentialProviderSource)
	return isTraced && !slices.Equal(source.ProviderSources(), []aws.CredentialSource{aws.CredentialSourceIMDS}), nil
}

// Complete asks AWS for what the request lacks, and for nothing that it has.
func Complete(ctx context.Context, access awsconfig.Access, request advice.Request) (advice.Request, error) {
	// A request that will be refused is not worth a call.
	_, err := advice.BlockSearches(request, access.Clock.Now())
	if err != nil {
		return request, err
	}
	asking, cancel := context.WithTimeout(ctx, longestWait)
	defer cancel()
	lacksHoldings := len(request.HeldFrom) == 0
	steps := []struct {
		needed  bool
		ask     func(context.Context, awsconfig.Access, *advice.Request) error
		without string
		// doubts is where the failure goes. Without the holdings, the count may be too high.
		doubts *[]string
	}{
		{
			lacksHoldings, addReservations,
			"The account's reservations could not be read, and are not counted", &request.Warnings,
		},
		{
			lacksHoldings, addReservedInstances,
			"The account's Reserved Instances could not be read, and are not counted", &request.Warnings,
		},
		{request.Prices.OnDemand.InstanceHour == 0, addPrices, "AWS's prices could not be read", &request.Caveats},
		{
			request.Prices.Block.InstanceHour == 0, addOffers,
			"AWS's offers of blocks could not be read", &request.Caveats,
		},
	}
	for _, step := range steps {
		if !step.needed {
			continue
		}
		err := step.ask(asking, access, &request)
		if err != nil {
			*step.doubts = append(*step.doubts, fmt.Sprintf("%s: %v.", step.without, awsconfig.Brief(err)))
		}
	}
	if lacksHoldings && len(request.HeldFrom) > 0 && request.History != nil {
		request.Warnings = append(request.Warnings, "Only what this account holds, or has been shared, is counted. "+
			"If the usage covers other accounts too, count theirs with an inventory, or the advice is too high.")
	}
	return request, ctx.Err()
}

func reservationsIn(ctx context.Context, access awsconfig.Access, region string) (*reservation.Client, error) {
	cfg, err := access.Config(ctx, awsconfig.EC2, region)
	if err != nil {
		return nil, err
	}
	return reservation.New(cfg, "", access.Clock), nil
}

func addOffers(ctx context.Context, access awsconfig.Access, request *advice.Request) error {
	searches, err := advice.BlockSearches(*request, access.Clock.Now())
	if err != nil || len(searches) == 0 {
		return err
	}
	client, err := reservationsIn(ctx, access, request.Pool.Region)
	if err != nil {
		return err
	}
	answers := make([][]advice.Offer, len(searches))
	for i, wanted := range searches {
		search := reservation.Search{
			InstanceType:  request.Pool.InstanceType,
			Count:         wanted.Count,
			Days:          wanted.Days,
			EarliestStart: wanted.EarliestStart,
		}
		offers, err := client.Offers(ctx, search)
		if err != nil {
			return err
		}
		for _, offer := range offers {
			if search.Fits(offer) {
				answers[i] = append(answers[i],
					advice.Offer{Zone: offer.Zone, Start: offer.Start, End: offer.End, Fee: offer.Fee})
			}
		}
	}
	request.Prices.Offers = answers
	return nil
}

// addPrices leaves alone a product that the user gave a rate for.
func addPrices(ctx context.Context, access awsconfig.Access, request *advice.Request) error {
	product := price.Product{InstanceType: request.Pool.InstanceType, Region: request.Pool.Region}
	if request.IsSingleTenant() {
		product.Tenancy = "dedicated"
	}
	listed, err := price.Look(ctx, access, product, 0)
	if err != nil {
		return err
	}
	prices := &request.Prices
	prices.OnDemand = advice.Rate{InstanceHour: listed.OnDemandRate, Source: PriceList}
	if len(prices.SavingsPlans) == 0 {
		prices.SavingsPlans = append(terms(listed, "compute_savings_plan", advice.ComputePlan),
			terms(listed, "instance_savings_plan", advice.InstancePlan)...)
	}
	if len(prices.ReservedInstances) == 0 {
		prices.ReservedInstances = terms(listed, "reserved_instance", "")
	}
	request.Caveats = append(request.Caveats, listed.Caveats...)
	return nil
}

// payments are AWS's names for the ends of the options' names. Paying part upfront lies between these two.
var payments = map[string]string{"no_upfront": advice.NoUpfront, "all_upfront": "All Upfront"}

// terms leaves out convertible Reserved Instances, which cost more for a freedom that is not priced here.
func terms(listed price.Prices, kind, planType string) []advice.Term {
	var found []advice.Term
	for _, name := range slices.Sorted(maps.Keys(listed.Options)) {
		option := listed.Options[name]
		if option.Kind != kind || strings.Contains(name, "convertible") {
			continue
		}
		rate := advice.Rate{InstanceHour: option.InstanceRate, Source: "AWS's price list (" + name + ")"}
		for ending, payment := range payments {
			if strings.HasSuffix(name, ending) {
				found = append(found,
					advice.Term{Rate: rate, Years: option.TermMonths / 12, PlanType: planType, Payment: payment})
			}
		}
	}
	return found
}
