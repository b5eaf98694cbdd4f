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
		name:        "capacity_ramp",
		failure:     "Could not plan the ramp",
		read:        readRamp,
		description: "Turns demand and its drivers into instances to add or release each month, and a request for AWS.",
		attributes: dataAttributes{
			"instance_type": required.text("Instance type.", validInstanceType),
			"start_date": required.time(
				"A time in the first month, which has today's demand. That month must not be over."),
			"months": echoed.whole("Months to plan. Default 12.", int64validator.Between(1, 60)),
			"history": optional.text(
				"The `history` of a `capacity_floor`, whose last 30 days are today's demand. Or give the next two."),
			"requests_per_second":     optional.number("Mean rate of requests."),
			"gpu_seconds_per_request": optional.number("GPU time of one."),
			"model_growth":            growthArgument("Monthly growth from larger models, as a share."),
			"data_growth":             growthArgument("Monthly growth from more data or traffic."),
			"inference_depth_growth":  growthArgument("Monthly growth from more work per request."),
			"growth": echoed.text("`linear` (default) adds the three. `compound` multiplies them, month on month.",
				stringvalidator.OneOf(decide.LinearGrowth, decide.CompoundGrowth)),
			"peak_factor":        echoed.number("Peak over mean. Default: the history's, or 1."),
			"headroom":           optional.number("Buffer above the peak, as a share."),
			"target_utilization": optional.number("Another way to state the buffer. Only the larger is applied."),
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
			"slip_months":        optional.whole("A delay in the growth, for `release_on_slip`."),
			"acceptable_regions": optional.list("For the request, best first.", types.StringType),
			"acceptable_types":   optional.list("For the request, best first.", types.StringType),
			"gpu_hours":          optional.number("Work to finish within `deadline_days`."),
			"deadline_days":      optional.number("Days to finish it in."),

			"total_net_new":      result.whole("Instances to add in all."),
			"deadline_instances": result.whole("The reservation that finishes `gpu_hours` in time."),
			"request":            result.text("The ramp as text for AWS."),
			"flags": result.list("Any of `stacked_buffers`, `exponential_on_linear`, `growth_above_history`, "+
				"`demand_falling`, `earlier_forecast_high` and `earlier_forecast_low`.", types.StringType),
			"advice":        result.text("What to release and to add, in words."),
			"total_release": result.whole("Instances to release in all."),
			"releases": result.objects("What is held, and needed in no later month of the plan.", dataAttributes{
				"month":          result.text("When to release it."),
				"instance_count": result.whole("Instances."),
				"held_index":     result.whole("Which entry of `held`, from 0."),
			}),
			"history_growth": result.number(
				"The history's monthly growth over up to 26 weeks, as a share of its last 30 days. " +
					"Null under 8 weeks."),
			"review": result.objects("Each month of `earlier_forecast` that the history spans.", dataAttributes{
				"month":    result.text("Year and month."),
				"forecast": result.whole("Instances that were forecast."),
				"actual":   result.whole("Instances at the month's peak, with the buffer."),
				"error":    result.whole("`forecast` less `actual`."),
			}),
			"caveats": caveatsResult,
			"schedule": result.objects("Each month, in instances.", dataAttributes{
				"month":           result.text("Year and month."),
				"needed":          result.whole("At the peak, with the buffer."),
				"held":            result.whole("Of `held`, what lasts the month."),
				"idle":            result.whole("What is held and not needed, before any release."),
				"net_new":         result.whole("To add for this month."),
				"release_on_slip": result.whole("Of those added, what is idle if the growth is `slip_months` late."),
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
