package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
)

var (
	onDemandRateArgument  = required.number("On-demand price per hour, for one unit of the history.")
	committedRateArgument = required.number(
		"Committed price per unit and hour, with any upfront fee spread over the term.")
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
		name:        "capacity_break_even",
		failure:     "Could not work out the break-even",
		read:        readBreakEven,
		description: "How busy a commitment must be to beat on-demand and, given a history, how one would have fared.",
		attributes: dataAttributes{
			"on_demand_rate": onDemandRateArgument,
			"committed_rate": committedRateArgument,
			"history":        optional.text("The `history` of a `capacity_floor`."),
			"utilization": echoed.number(
				"Without a history, the share of hours that you expect it to be busy. " +
					"With one, the mean of min(demand, quantity) / quantity; null at quantity 0."),
			"quantity": echoed.number("Units to commit to. Default: `recommended_quantity`."),
			"already_committed": echoed.number(
				"Units already held. The results are for the demand above them. Default 0. " +
					"Where a bill shows that Savings Plans cover more, the results are for the demand above that."),
			"term_months": optional.whole("Length of the commitment."),
			"pool": optional.object("For the gate: the pool that this quote is for, where no `history` says so.",
				dataAttributes{
					"instance_types": required.set("Instance types."),
					"region":         required.text("Region."),
				}),
			"swap_right": echoed.flag("Whether the contract allows a swap to newer hardware. Default false."),

			"break_even_utilization": result.number("`committed_rate` / `on_demand_rate`."),
			"discount":               result.number("1 less that."),
			"max_term_months": result.whole("The longest term that a quote for instances earns: 6, or 12 with a " +
				"discount of at least 40% and `swap_right`. It does not apply to a Savings Plan, " +
				"which runs for 12 or 36."),
			"marginal_utilization": result.number("Utilization of the last unit."),
			"worthwhile":           result.flag("Whether `utilization` is above the break-even."),
			"above_floor":          result.flag("Whether `quantity` and what is held exceed the floor."),
			"cost_share": result.number(
				"Cost with the commitment, over the cost of all on-demand. Below 1 is a saving."),
			"idle_cost": result.number(
				"What the unused hours cost over the history: the premium for holding it as insurance."),
			"monthly_idle_cost": result.number("The same for a month of 730 hours."),
			"monthly_saving": result.number(
				"Saving against all on-demand in such a month. Negative for a loss."),
			"term_cost": result.number("All that `ordered_quantity` costs over `term_months`."),
			"ordered_quantity": result.number(
				"What the money is for: `quantity` if it is set, and otherwise `recommended_quantity` in whole " +
					"instances, where the pool has one type."),
			"commitment": result.number("For `hourly_spend`, the Savings Plan's `commitment` that covers it, in " +
				"discounted dollars an hour. The quantities are at On-Demand prices."),
			"ordered_cost_share": result.number("Its cost share."),
			"loss_if_demand_halves": result.number(
				"What the term costs beyond all on-demand if demand halves on its first day. 0 if it still pays."),
			"loss_if_demand_ends": result.number("The same if demand ends, which is all that the term costs."),
			"loss_term_months": result.whole(
				"The term of those losses: `term_months`, or else `max_term_months`, or 12 for `hourly_spend`."),
			"held_over_floor": result.number("How far `already_committed` is over the floor."),
			"weak_evidence": result.flag(
				"Whether the gate's default settings deny the history, as short, old, future-dated or with " +
					"hours ignored. Do not commit on it; `caveats` say why."),
			"recommended_quantity": result.number("The floor less what is held, rounded down. 0 without a discount."),
			"recommended_instances": result.mapOf("That in whole instances of each type. These are alternatives.",
				types.Int64Type),
			"forecast_quantity": result.number(
				"Advice for the months ahead, less what is held: a low percentile of the last 14 days, or 0 while " +
					"demand is falling or has just dropped. The gate still holds to the floor."),
			"demand_falling": result.flag(
				"Whether the last week's mean is under 85% of the highest of the last three 30-day means."),
			"optimal_quantity":   result.number("The best whole level in hindsight."),
			"optimal_cost_share": result.number("Its cost share."),
			"caveats":            caveatsResult,
		},
	}
}

func readBreakEven(_ context.Context, env *environment, args breakEvenArgs) (decide.BreakEvenResult, error) {
	args.Now = env.clock.Now()
	return decide.BreakEven(args.Quote)
}
