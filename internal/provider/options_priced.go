package provider

import (
	"cmp"
	"context"
	"fmt"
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
	History       *usage.History `json:"history"`
	HistoryRegion string         `json:"history_region"`
	Region        string         `json:"region"`
	Zone          string         `json:"availability_zone"`
	Held          []optionsHeld  `json:"held"`
	UseAccount    bool           `json:"use_account"`
}

type optionsHeld struct {
	InstanceType string     `json:"instance_type"`
	Count        float64    `json:"instance_count"`
	Start        *time.Time `json:"start_date"`
	End          *time.Time `json:"end_date"`
}

func (a pricedOptionsArgs) isPriced() bool { return !reflect.ValueOf(a).IsZero() }

// checkHistoryRegion goes by an argument, since a history does not say where it was measured.
func (a pricedOptionsArgs) checkHistoryRegion(region string) (caveats []string, err error) {
	switch {
	case a.History == nil, a.HistoryRegion == region:
		return nil, nil
	case a.HistoryRegion == "":
		return []string{fmt.Sprintf("The history is taken to be of %s, where the orders are. To have that checked, "+
			"set history_region to the region of its capacity_floor.", region)}, nil
	}
	return nil, fmt.Errorf("the history was measured for %s, and the orders would be in %s: "+
		"measure a floor there, or order in %[1]s", a.HistoryRegion, region)
}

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
	request.Caveats, err = args.checkHistoryRegion(region)
	if err != nil {
		return advice.Result{}, err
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
