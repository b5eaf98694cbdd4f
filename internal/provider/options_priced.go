package provider

import (
	"cmp"
	"context"
	"reflect"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/market"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// pricedOptionsArgs are those of capacity_options that ask for the priced table.
type pricedOptionsArgs struct {
	advice.Rates
	History    *usage.History `json:"history"`
	Region     string         `json:"region"`
	Zone       string         `json:"availability_zone"`
	Held       []optionsHeld  `json:"held"`
	UseAccount bool           `json:"use_account"`
}

type optionsHeld struct {
	InstanceType string     `json:"instance_type"`
	Count        float64    `json:"instance_count"`
	Start        *time.Time `json:"start_date"`
	End          *time.Time `json:"end_date"`
}

func (a pricedOptionsArgs) isPriced() bool { return !reflect.ValueOf(a).IsZero() }

func adviseOn(ctx context.Context, env *environment, args optionsArgs) (advice.Result, error) {
	// A history in GPUs or vCPUs has the type's size from EC2, even if it is newer than the catalog.
	sizedByEC2 := args.History != nil && args.History.Unit != string(catalog.Instance) &&
		args.History.UnitsPerInstance[args.InstanceType] > 0
	err := decide.CheckInstanceType(args.InstanceType)
	if err != nil && !sizedByEC2 {
		return advice.Result{}, err
	}
	region, err := env.regionOr(ctx, cmp.Or(args.Region, advice.RegionOf(args.Zone)))
	if err != nil {
		return advice.Result{}, err
	}
	request := advice.Request{
		Pool:    advice.Pool{InstanceType: args.InstanceType, Region: region, Zone: args.Zone},
		History: args.History,
		Start:   args.Start,
		Days:    args.Days,
		Count:   args.Count,
		Reason:  args.Reason,
	}
	if args.Held != nil {
		request.HeldFrom = []string{"held"}
	}
	for _, held := range args.Held {
		request.Held = append(request.Held, advice.Holding{
			InstanceType: cmp.Or(held.InstanceType, args.InstanceType),
			Count:        held.Count,
			Start:        held.Start,
			End:          held.End,
			Source:       "held",
		})
	}
	err = args.AddTo(&request, func(argument string) string { return argument })
	if err == nil && args.UseAccount {
		request, err = market.Complete(ctx, env.access(), request)
	}
	if err != nil {
		return advice.Result{}, err
	}
	return advice.Advise(request, env.clock.Now())
}
