package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
)

type optionsArgs struct {
	decide.Need
	pricedOptionsArgs
}

type optionsResult struct {
	decide.OptionsResult
	Count *int `json:"instance_count"`
	// These are null unless the options are priced.
	Region   *string          `json:"region"`
	Wait     *bool            `json:"wait"`
	Reasons  []string         `json:"reasons"`
	Demand   *advice.Demand   `json:"demand"`
	Holdings []advice.Holding `json:"holdings"`
	Options  []advice.Option  `json:"options"`
	Caveats  []string         `json:"caveats"`
}

func newOptionsDataSource() datasource.DataSource {
	return &dataSource[optionsArgs, optionsResult]{
		name:    "capacity_options",
		failure: "Could not weigh the options",
		read:    readOptions,
		description: "Tells you which way to buy can meet a need for capacity, and when to order it. If you give a " +
			"`history`, a rate or `use_account`, it also prices each way to hold AWS capacity and " +
			"recommends one, as `capacity advise` does. It buys nothing. See [Choose what to " +
			"buy](../guides/advice.md).",
		attributes: withPricedOptions(dataAttributes{
			"instance_type": required.text(
				"An AWS, Google or Azure type, such as `p5.48xlarge`, `a3-highgpu-8g` or `Standard_ND96isr_H100_v5`.",
				stringvalidator.LengthAtLeast(1)),
			"instance_count": echoed.whole(
				"How many instances you need. With a `history`, the default is its floor (the least used in "+
					"any hour) minus what you hold.",
				int64validator.AtLeast(1)),
			"start_date": required.time("When you need the instances."),
			"duration_days": required.whole(
				"For how many days you need them.", int64validator.AtLeast(1)),
			"reason": optional.text(
				"Why you need them: `growth`, `deadline`, `contention` (between your own workloads) or "+
					"`single_tenant`.",
				stringvalidator.OneOf(
					"growth", decide.ReasonDeadline, decide.ReasonContention, decide.ReasonSingleTenant)),

			"recommended": result.text(
				"The `product` of the best entry in `options`. If nothing is priced, it is the best entry in " +
					"`products`, or `none`, or `scheduler_quota` when the reason is `contention`."),
			"advice": result.text("What to do, in words."),
			"products": result.objects(
				"The products that the cloud sells, judged only by their limits on booking and not by price. "+
					"Those that can meet the need come first.", dataAttributes{
					"product":             result.text("The product's name, such as `aws_capacity_block`."),
					"feasible":            result.flag("Whether it can meet the need."),
					"guarantees_capacity": result.flag("Whether it holds capacity once granted."),
					"discount":            result.flag("Whether the product exists to lower the price."),
					"first_order_date": result.text(
						"The earliest time at which you can order it, from now on."),
					"recommended_order_date": result.text("The best time to order it."),
					"last_order_date":        result.text("The latest time at which you can order it."),
					"why_not": result.list(
						"The reasons why it cannot meet the need.", types.StringType),
					"note": result.text("How it is billed and granted."),
				}),
		}),
	}
}

func readOptions(ctx context.Context, env *environment, args optionsArgs) (optionsResult, error) {
	if args.Count == 0 && args.History == nil {
		return optionsResult{}, errors.New("set instance_count, or a history to take it from")
	}
	if !args.isPriced() {
		byLimits, err := decide.Options(args.Need, env.clock.Now())
		return optionsResult{OptionsResult: byLimits}, err
	}
	advised, err := adviseOn(ctx, env, args)
	if err != nil {
		return optionsResult{}, err
	}
	args.Count = advised.InstanceCount
	byLimits, err := decide.Options(args.Need, env.clock.Now())
	byLimits.Recommended = string(advised.Recommended)
	byLimits.Advice = advised.Advice
	return optionsResult{
		OptionsResult: byLimits,
		Count:         &advised.InstanceCount,
		Region:        &advised.Region,
		Wait:          &advised.Wait,
		Reasons:       advised.Reasons,
		Demand:        &advised.Demand,
		Holdings:      advised.Holdings,
		Options:       advised.Options,
		Caveats:       advised.Caveats,
	}, err
}
