package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	decidereport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/market"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
)

// advised is advice with what it rests on.
type advised struct {
	result   advice.Result
	measured measure.Measurement
	// usage can measure the same source again, as over a longer window.
	usage usageRequest
	// zones are those that the usage is limited to.
	zones   []string
	pricing decidereport.Pricing
}

func (a advised) isMeasured() bool { return a.measured.Hours > 0 }

// advise gathers the usage, prices, offers and holdings, and advises on them. It needs no instance type and no region.
// If it fails with an *advice.WeakEvidenceError, measured and usage are still set.
func (f *adviceFlags) advise(cmd *cobra.Command, args []string, env Env) (advised, error) {
	ctx := cmd.Context()
	request, err := f.need(cmd, env.Now())
	if err != nil {
		return advised{}, err
	}
	settings, approved := readAdviceSettings(f.settings)
	a, err := f.measure(cmd, args, env, &request, approved)
	if err != nil {
		return a, err
	}
	err = cmp.Or(f.addCount(&request), f.addRates(&request), f.addHeld(cmd, &request))
	if err != nil {
		return a, err
	}
	err = f.addFiles(ctx, &request, settings, a.measured, env.Now())
	if err != nil {
		return a, err
	}
	request, err = f.askAWS(ctx, a.usage.access, request)
	if err != nil {
		return a, err
	}
	if request.Prices.OnDemand.InstanceHour == 0 {
		request.Caveats = append(request.Caveats, "For totals, give --on-demand-rate, or configure AWS credentials. "+
			"With an EC2 instance's role, add --account on.")
	}
	a.zones = request.Pool.Zones
	a.pricing = pricingOf(request)
	a.result, err = advice.Advise(request, env.Now())
	if weak, isWeak := errors.AsType[*advice.WeakEvidenceError](err); isWeak && len(settings) == 0 {
		weak.Weaknesses = append(weak.Weaknesses, howToApprove(a.measured)...)
	}
	return a, err
}

func pricingOf(request advice.Request) decidereport.Pricing {
	rate := request.Prices.OnDemand
	pricing := decidereport.Pricing{InstanceRate: rate.InstanceHour, IsListed: rate.Source == market.PriceList}
	if request.History != nil {
		pricing.UnitsPerInstance = advice.UnitsPerInstance(request.History, request.Pool.InstanceType)
	}
	return pricing
}

// addFiles adds the settings and the inventories.
func (f *adviceFlags) addFiles(
	ctx context.Context, request *advice.Request, settings []gate.Input, measured measure.Measurement, now time.Time,
) error {
	if len(settings) == 0 {
		return f.addInventories(request, now, decide.MostAgeDays)
	}
	if request.Pool.InstanceType == "" || request.Pool.Region == "" {
		return errors.New("--settings are for a pool: add --instance-types and --region")
	}
	r, err := f.reviewers(ctx, settings, measured, now)
	if err != nil {
		return err
	}
	return cmp.Or(f.addInventories(request, now, r.limits.MaxAgeDays), r.addTo(ctx, request))
}

// need is all of the request that can be refused before any usage is read.
func (f *adviceFlags) need(cmd *cobra.Command, now time.Time) (advice.Request, error) {
	request := advice.Request{Start: f.start, Days: f.days, Count: f.count, Reason: f.reason, TakenNames: f.takenNames}
	if f.start.IsZero() {
		request.Start = now.UTC().Truncate(24*time.Hour).AddDate(0, 0, 1)
	}
	pool := &f.usage.pool
	// Measuring then refuses a type that EC2 does not know, so one that is newer than the catalog can pass.
	asksEC2ForSize := f.account == accountOn && f.usage.unit != "" && f.usage.unit != string(catalog.Instance)
	for _, instanceType := range pool.InstanceTypes {
		err := decide.CheckInstanceType(instanceType)
		if err != nil && !asksEC2ForSize {
			return request, err
		}
		request.Pool.InstanceType = cmp.Or(request.Pool.InstanceType, instanceType)
	}
	if len(pool.Zones) > 0 {
		request.Pool.Zone = pool.Zones[0]
		pool.Region = cmp.Or(pool.Region, advice.RegionOf(pool.Zones[0]))
	}
	request.Pool.Region = pool.Region
	request.Pool.Zones = pool.Zones
	return request, cmp.Or(checkAmounts(cmd), request.CheckNeed(now))
}

func (f *adviceFlags) addCount(request *advice.Request) error {
	if f.quantity == 0 {
		return nil
	}
	size := advice.UnitsPerInstance(request.History, request.Pool.InstanceType)
	// The limit keeps the conversion in range. Advice refuses a count far below it.
	request.Count = int(decimal.Floor(min(f.quantity/size, 1e9)))
	if request.Count == 0 {
		return fmt.Errorf("--quantity %v is less than one instance: give at least %s", f.quantity, words.Number(size))
	}
	return nil
}

func (f *adviceFlags) addRates(request *advice.Request) error {
	rates, err := f.givenRates()
	if err != nil {
		return err
	}
	return rates.AddTo(request, flagFor)
}

func (f *adviceFlags) askAWS(
	ctx context.Context, access awsconfig.Access, request advice.Request,
) (advice.Request, error) {
	if f.account == accountOff || request.Pool.InstanceType == "" || request.Pool.Region == "" {
		return request, nil
	}
	if f.account == accountAuto {
		configured, err := market.HasCredentials(ctx, access, request.Pool.Region)
		if err != nil {
			return request, fmt.Errorf("%w; to advise from the flags alone, add --account off", err)
		}
		if !configured {
			return request, nil
		}
	}
	return market.Complete(ctx, access, request)
}
