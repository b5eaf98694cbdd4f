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

var (
	onDemandRateArgument  = required.number("On-demand price per hour, for one unit of the history.")
	committedRateArgument = required.number("Committed price per unit and hour, with any upfront fee spread over the term.")
)

func newBacktestDataSource() datasource.DataSource {
	return &dataSource[decide.Trial, decide.Backtest]{
		name: "capacity_backtest", failure: "Could not run the backtest", read: offline(decide.Replay),
		description: "Replays sizing rules and terms over a long history, using only what was known at each decision.",
		attributes: dataAttributes{
			"history":        required.text("The `history` of a `capacity_floor` with a long window."),
			"on_demand_rate": onDemandRateArgument,
			"committed_rate": committedRateArgument,
			"term_days":      echoed.list("Terms to try. Default 90, 180 and 360.", types.Int64Type),
			"lookback_days":  echoed.whole("Days known at each decision. Default 90.", int64validator.AtLeast(1)),
			"every_days":     echoed.whole("Days between decisions. Default 30.", int64validator.AtLeast(1)),
			"percentile":     echoed.number("For the `percentile` rule, up to 100. Default 10."),
			"caveats":        caveatsResult,
			"results": result.objects("One for each term, way of buying and rule.", dataAttributes{
				"rule":            result.text("`floor`, `percentile`, `mean` or `forecast`."),
				"term_days":       result.whole("The term."),
				"tranches":        result.flag("Whether each decision buys only its part, so that commitments expire in turn."),
				"decisions":       result.whole("Decisions whose term ends within the history."),
				"commitments":     result.whole("Those that committed to something."),
				"saving_share":    result.number("Saving over the on-demand cost. Negative for a loss."),
				"hindsight_share": result.number("Saving over that of the best quantity for each term."),
				"losses":          result.whole("Commitments that lost money."),
				"loss_share":      result.number("Those over all commitments."),
				"worst_loss":      result.number("The largest loss, in money."),
			}),
		},
	}
}

func newMixDataSource() datasource.DataSource {
	return &dataSource[decide.MixQuestion, decide.Mix]{
		name: "capacity_mix", failure: "Could not price the mix", read: offline(decide.Blend),
		description: "Prices a reserved floor, spot for work that checkpoints and on-demand for the rest, against all-reserved and all-on-demand.",
		attributes: dataAttributes{
			"history":               required.text("The `history` of a `capacity_floor`. With `training_history`, that of serving."),
			"on_demand_rate":        onDemandRateArgument,
			"committed_rate":        committedRateArgument,
			"spot_rate":             optional.number("Spot price per unit and hour."),
			"checkpointing_share":   optional.number("Share of the demand above the reservation that can run on spot. Default 0."),
			"reserved_quantity":     echoed.number("Units reserved. Default: the floor, and for `lending` the peak."),
			"price_change":          echoed.number("How far on-demand and spot prices rise or fall. Default 0.3."),
			"interruptions_per_day": echoed.number("Spot interruptions of a job, at random times. Default 1; use your own figure."),
			"checkpoint_minutes":    echoed.number("Time between checkpoints. Default 30."),
			"restart_minutes":       echoed.number("Time to restart. Default 10."),
			"job_hours":             echoed.number("Length of a job, all of which is lost without checkpoints. Default 24."),
			"training_history":      optional.text("The `history` of work that could borrow idle instances."),

			"interruption_cost":                     result.number("Monthly cost of work that is repeated after interruptions. The mix includes it."),
			"interruption_cost_without_checkpoints": result.number("The same with no checkpoints."),
			"caveats":                               caveatsResult,
			"scenarios": schema.MapNestedAttribute{
				Computed: true, MarkdownDescription: "Monthly costs for `today`, `prices_rise`, `prices_fall` and `spot_dries_up`.",
				NestedObject: schema.NestedAttributeObject{Attributes: dataAttributes{
					"mix": result.number("The mix."), "all_reserved": result.number("Reserving the peak."), "all_on_demand": result.number("Reserving nothing."),
					"cheapest": result.text("Which of the three costs least."),
				}},
			},
			"lending": result.object("What serving could lend, by hourly means. Null without `training_history`.", dataAttributes{
				"instance_type":               result.text("The type that these count."),
				"reserved_instances":          result.number("What serving holds."),
				"serving_minimum_instances":   result.number("Its floor, rounded up: never lend these."),
				"always_lendable_instances":   result.number("Idle in every hour."),
				"mean_lendable_instances":     result.number("Idle on average."),
				"most_lendable_instances":     result.number("Idle in the quietest hour."),
				"utilization_without_lending": result.number("Of the reservation, by serving alone."),
				"utilization_with_lending":    result.number("With training in the idle instances."),
			}),
		},
	}
}

func newRampDataSource() datasource.DataSource {
	return &dataSource[decide.RampQuestion, decide.Ramp]{
		name: "capacity_ramp", failure: "Could not plan the ramp", read: offline(decide.PlanRamp),
		description: "Turns demand and its drivers into net-new instances per month, and a request to paste to AWS.",
		attributes: dataAttributes{
			"instance_type":           required.text("Instance type.", validInstanceType),
			"start_date":              required.time("A time in the first month, which has today's demand."),
			"months":                  echoed.whole("Months to plan. Default 12.", int64validator.Between(1, 60)),
			"history":                 optional.text("The `history` of a `capacity_floor`, whose last 30 days are today's demand. Or give the next two."),
			"requests_per_second":     optional.number("Mean rate of requests."),
			"gpu_seconds_per_request": optional.number("GPU time of one."),
			"model_growth":            optional.number("Monthly growth from larger models, as a share."),
			"data_growth":             optional.number("Monthly growth from more data or traffic."),
			"inference_depth_growth":  optional.number("Monthly growth from more work per request."),
			"growth":                  echoed.text("`linear` (default) adds the three. `compound` multiplies them, month on month.", stringvalidator.OneOf("linear", "compound")),
			"peak_factor":             echoed.number("Peak over mean. Default: the history's, or 1."),
			"headroom":                optional.number("Buffer above the peak, as a share."),
			"target_utilization":      optional.number("Another way to state the buffer. Only the larger is applied."),
			"held": optional.objects("What is already reserved.", dataAttributes{
				"instance_count": required.whole("Instances."), "expires": optional.time("When they end. Default: never."),
			}),
			"slip_months":        optional.whole("A delay in the growth, for `release_on_slip`."),
			"acceptable_regions": optional.list("For the request, best first.", types.StringType),
			"acceptable_types":   optional.list("For the request, best first.", types.StringType),
			"gpu_hours":          optional.number("Work to finish within `deadline_days`."),
			"deadline_days":      optional.number("Days to finish it in."),

			"total_net_new":      result.whole("Instances to add in all."),
			"deadline_instances": result.whole("The reservation that finishes `gpu_hours` in time."),
			"request":            result.text("The ramp as text for AWS."),
			"flags":              result.list("Any of `exponential_on_linear` and `stacked_buffers`.", types.StringType),
			"caveats":            caveatsResult,
			"schedule": result.objects("Each month, in instances.", dataAttributes{
				"month": result.text("Year and month."), "needed": result.whole("At the peak, with the buffer."), "held": result.whole("Of `held`, what lasts the month."),
				"net_new": result.whole("To add for this month."), "release_on_slip": result.whole("Of those added, what is idle if the growth is `slip_months` late."),
			}),
		},
	}
}

func newOptionsDataSource() datasource.DataSource {
	return &dataSource[decide.Need, decide.Options]{
		name: "capacity_options", failure: "Could not weigh the options",
		read: func(_ context.Context, env *environment, need decide.Need) (decide.Options, error) {
			return decide.Weigh(need, env.clock.Now()), nil
		},
		description: "Which products can meet a need, and when to order. It goes by each cloud's booking limits, and does not ask what is in stock.",
		attributes: dataAttributes{
			"instance_type":  required.text("An AWS, Google or Azure type, such as `p5.48xlarge`, `a3-highgpu-8g` or `Standard_ND96isr_H100_v5`.", stringvalidator.LengthAtLeast(1)),
			"instance_count": required.whole("Instances.", int64validator.AtLeast(1)),
			"start_date":     required.time("When they are needed."),
			"duration_days":  required.whole("For how long.", int64validator.AtLeast(1)),
			"reason": optional.text("`growth`, `deadline`, `contention` (between your own workloads) or `single_tenant`.",
				stringvalidator.OneOf("growth", "deadline", "contention", "single_tenant")),

			"recommended": result.text("The best `product`, `scheduler_quota` or `none`."),
			"advice":      result.text("What to do, in words."),
			"products": result.objects("Every product, those that can meet the need first.", dataAttributes{
				"product":                result.text("Its name."),
				"feasible":               result.flag("Whether it can meet the need."),
				"guarantees_capacity":    result.flag("Whether it holds capacity once granted."),
				"discount":               result.flag("Whether its purpose is a lower price."),
				"first_order_date":       result.text("The first time to order, from now on."),
				"recommended_order_date": result.text("The best."),
				"last_order_date":        result.text("The last."),
				"why_not":                result.list("Why it cannot.", types.StringType),
				"note":                   result.text("How it is billed and granted."),
			}),
		},
	}
}
