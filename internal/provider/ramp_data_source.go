package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
)

func newRampDataSource() datasource.DataSource {
	return &dataSource[decide.RampSpec, decide.RampResult]{
		name:    "capacity_ramp",
		failure: "Could not plan the ramp",
		read:    readRamp,
		description: "Plans how many instances you need in each month ahead, from today's demand and the growth " +
			"that you expect. It says what to add or release, and writes the request to send to AWS. See " +
			"[Plan for growth](../guides/sizing.md#plan-for-growth).",
		attributes: dataAttributes{
			"instance_type": required.text("Instance type.", validInstanceType),
			"start_date": required.time(
				"Any time in the plan's first month, which starts from today's demand. That month must not be " +
					"over."),
			"months": echoed.whole("Months to plan. Default 12.", int64validator.Between(1, 60)),
			"history": optional.text(
				"Your usage, as the `history` of a `capacity_floor`. Its last 30 days are taken as today's " +
					"demand. Without it, set `requests_per_second` and `gpu_seconds_per_request`."),
			"requests_per_second": optional.number(
				"Today's average requests per second, if you have no `history`."),
			"gpu_seconds_per_request": optional.number("The seconds of GPU time that one request takes."),
			"model_growth":            growthArgument("Monthly growth from larger models, as a share."),
			"data_growth": growthArgument(
				"Monthly growth from more data or traffic, as a share: 0.05 is 5%."),
			"inference_depth_growth": growthArgument("Monthly growth from more work per request, as a share."),
			"growth": echoed.text(
				"How the three growth rates combine. `linear` (default) adds the same amount each month. "+
					"`compound` multiplies them, month on month.",
				stringvalidator.OneOf(decide.LinearGrowth, decide.CompoundGrowth)),
			"peak_factor": echoed.number(
				"Peak demand divided by average demand. Default: measured from `history`, or else 1."),
			"headroom": optional.number(
				"Spare capacity to keep above the peak, as a share: 0.15 is 15%."),
			"target_utilization": optional.number(
				"The share of your capacity that should be busy at the peak. It is another way to give " +
					"`headroom`. If you set both, the one that keeps more spare applies."),
			"held": optional.objects("What is already reserved.", dataAttributes{
				"instance_count":  required.whole("Instances."),
				"expires":         optional.time("When they end. Default: never."),
				"committed_until": optional.time("When they can first be released. Default: at any time."),
			}),
			"earlier_forecast": optional.objects("The `schedule` of an earlier ramp, to compare with `history`.",
				dataAttributes{
					"month":  required.text("Year and month, as in `2026-03`."),
					"needed": required.whole("Instances that it forecast."),
				}),
			"slip_months": optional.whole(
				"How many months late the growth might come. `release_on_slip` shows what would then be idle."),
			"acceptable_regions": optional.list(
				"Regions to list in `request`, best first.", types.StringType),
			"acceptable_types": optional.list(
				"Instance types to list in `request`, best first.", types.StringType),
			"gpu_hours": optional.number(
				"The GPU-hours of a job that must finish within `deadline_days`. `deadline_instances` gives " +
					"the answer."),
			"deadline_days": optional.number("Days in which `gpu_hours` of work must finish."),

			"total_net_new": result.whole("Instances to add in all."),
			"deadline_instances": result.whole(
				"How many instances would finish `gpu_hours` within `deadline_days`."),
			"request": result.text(
				"The plan as text, to send to AWS as a request for capacity."),
			"flags": result.list(
				"Signs that the plan may be wrong, each explained in `caveats`: `stacked_buffers`, "+
					"`exponential_on_linear`, `growth_above_history`, `demand_falling`, `earlier_forecast_high` "+
					"and `earlier_forecast_low`.", types.StringType),
			"advice":        result.text("What to release and to add, in words."),
			"total_release": result.whole("Instances to release in all."),
			"releases": result.objects(
				"The held instances that you can release, because no later month of the plan needs them.",
				dataAttributes{
					"month":          result.text("When to release it."),
					"instance_count": result.whole("Instances."),
					"held_index":     result.whole("Which entry of `held`, from 0."),
				}),
			"history_growth": result.number(
				"How fast usage really grew each month, over up to 26 weeks, as a share of its last 30 days. " +
					"Null with under 8 weeks of history."),
			"review": result.objects(
				"`earlier_forecast` compared with real usage, for each month that `history` spans.", dataAttributes{
					"month":    result.text("Year and month."),
					"forecast": result.whole("Instances that were forecast."),
					"actual": result.whole(
						"Instances at the month's real peak, plus the same spare capacity."),
					"error": result.whole("`forecast` minus `actual`."),
				}),
			"caveats": caveatsResult,
			"schedule": result.objects("The plan, with one entry for each month.", dataAttributes{
				"month": result.text("Year and month."),
				"needed": result.whole(
					"Instances needed at the month's peak, including the spare capacity."),
				"held": result.whole(
					"Instances from the argument `held` that last to the end of the month."),
				"idle": result.whole(
					"Held instances that the month does not need, before any release."),
				"net_new": result.whole(
					"Instances to add for this month, beyond those held or added earlier."),
				"release_on_slip": result.whole(
					"How many of the added instances would be idle if the growth came `slip_months` late."),
			}),
		},
	}
}

// growthArgument is the one kind of number that may be negative.
func growthArgument(description string) schema.Attribute {
	return schema.Float64Attribute{Optional: true, MarkdownDescription: description + " Negative for a decline."}
}

func readRamp(_ context.Context, env *environment, spec decide.RampSpec) (decide.RampResult, error) {
	return decide.Ramp(spec, env.clock.Now())
}
