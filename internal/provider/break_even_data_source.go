package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
)

var (
	onDemandRateArgument = required.number(
		"The on-demand price for one hour of one unit, such as one GPU if the `history` counts GPUs. Use 1 " +
			"for a history in `hourly_spend`.")
	committedRateArgument = required.number(
		"The discounted price for one hour of the same unit, with any upfront fee spread over the term.")
)

type breakEvenArgs struct {
	decide.Quote
	// Pool changes no result. The gate reads it from the plan.
	Pool *quotePool `json:"pool"`
}

type quotePool struct {
	InstanceTypes []string `json:"instance_types"`
	Region        string   `json:"region"`
}

func newBreakEvenDataSource() datasource.DataSource {
	return &dataSource[breakEvenArgs, decide.BreakEvenResult]{
		name:    "capacity_break_even",
		failure: "Could not work out the break-even",
		read:    readBreakEven,
		description: "Tells you whether a discounted commitment would pay. The break-even is the share of hours in " +
			"which it must be busy to cost less than on demand. Given your usage, it also says how much " +
			"to commit to, what that would have saved, and what you could lose. See [Size a " +
			"commitment](../guides/sizing.md).",
		attributes: dataAttributes{
			"on_demand_rate": onDemandRateArgument,
			"committed_rate": committedRateArgument,
			"history": optional.text(
				"Your usage, as the `history` of a `capacity_floor`. Quantities are in that floor's unit."),
			"utilization": echoed.number(
				"The share of the commitment that is in use, from 0 to 1. With no `history`, set it to what " +
					"you expect. With one, it is a result: the average of min(demand, quantity) / quantity, or " +
					"null if `quantity` is 0."),
			"quantity": echoed.number("Units to commit to. Default: `recommended_quantity`."),
			"already_committed": echoed.number(
				"Units that you already hold. The results are for the demand above them. Default 0. If a bill " +
					"shows that Savings Plans cover more than this, the bill's figure is used."),
			"term_months": optional.whole("Length of the commitment, in months."),
			"pool": optional.object(
				"The instance types and region that these rates are for. The gate needs this to price a plan "+
					"when there is no `history`. It changes no result.",
				dataAttributes{
					"instance_types": required.set("Instance types."),
					"region":         required.text("Region."),
				}),
			"swap_right": echoed.flag("Whether the contract allows a swap to newer hardware. Default false."),

			"break_even_utilization": result.number(
				"The share of hours in which the commitment must be busy to pay: `committed_rate` / " +
					"`on_demand_rate`."),
			"discount": result.number(
				"The discount, as a share: 1 minus `break_even_utilization`."),
			"max_term_months": result.whole(
				"The longest term that is advised for instances: 6 months, or 12 with a discount of at least " +
					"40% and `swap_right`. It does not apply to a Savings Plan, which runs for 12 or 36."),
			"marginal_utilization": result.number(
				"The share of hours in which the last unit of `quantity` would have been busy. If that is " +
					"under the break-even, the last unit loses money."),
			"worthwhile": result.flag("Whether `utilization` is above the break-even."),
			"above_floor": result.flag(
				"Whether `quantity` plus `already_committed` is more than the floor, which is the least used " +
					"in any hour."),
			"cost_share": result.number(
				"The cost with a commitment to `quantity`, divided by the cost of running everything on " +
					"demand. 0.8 is a saving of 20%."),
			"idle_cost": result.number(
				"What the commitment's unused hours would have cost over the whole `history`."),
			"monthly_idle_cost": result.number(
				"What the unused hours cost in an average month of 730 hours."),
			"monthly_saving": result.number(
				"The saving against on demand in an average month of 730 hours. Negative for a loss."),
			"term_cost": result.number(
				"What `ordered_quantity` costs over `term_months`, used or not."),
			"ordered_quantity": result.number(
				"The quantity that the monthly figures, the term's cost and the losses are for. It is " +
					"`quantity` if you set that. Otherwise it is `recommended_quantity`, rounded down to whole " +
					"instances if the pool has one type."),
			"commitment": result.number(
				"For a history in `hourly_spend`, the `commitment` to give a Savings Plan that covers " +
					"`ordered_quantity`. It is in discounted dollars an hour, whereas the quantities are at " +
					"On-Demand prices."),
			"ordered_cost_share": result.number("Like `cost_share`, for `ordered_quantity`."),
			"loss_if_demand_halves": result.number(
				"How much more than on demand you pay over the term, if demand halves on its first day. 0 if " +
					"the commitment still pays."),
			"loss_if_demand_ends": result.number(
				"What you lose if demand ends on the first day, which is the whole cost of the term."),
			"loss_term_months": result.whole(
				"The term that the two losses are worked out for. It is `term_months` if you set that. " +
					"Otherwise it is `max_term_months`, or 12 for `hourly_spend`."),
			"held_over_floor": result.number("How far `already_committed` is over the floor."),
			"weak_evidence": result.flag(
				"Whether the gate, with its default settings, would reject this usage: it is too short or too " +
					"old, ends in the future, or has hours left out. If true, do not commit. `caveats` says why."),
			"recommended_quantity": result.number(
				"How much to commit to: the floor minus `already_committed`, rounded down. 0 if there is no " +
					"discount."),
			"recommended_instances": result.mapOf(
				"`recommended_quantity` in whole instances, by type. Each entry is the whole quantity in that "+
					"type, so do not add them up.",
				types.Int64Type),
			"forecast_quantity": result.number(
				"A quantity that follows recent demand: a low percentile of the last 14 days, minus " +
					"`already_committed`. 0 while demand is falling or has just dropped. The gate still denies " +
					"anything above the floor."),
			"demand_falling": result.flag(
				"Whether the last week's mean is under 85% of the highest of the last three 30-day means."),
			"optimal_quantity": result.number(
				"The whole number of units that would have cost least over the `history`, in hindsight."),
			"optimal_cost_share": result.number("Like `cost_share`, for `optimal_quantity`."),
			"caveats":            caveatsResult,
		},
	}
}

func readBreakEven(_ context.Context, env *environment, args breakEvenArgs) (decide.BreakEvenResult, error) {
	args.Now = env.clock.Now()
	return decide.BreakEven(args.Quote)
}
