package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/ladder"
)

func newLadderDataSource() datasource.DataSource {
	return &dataSource[ladder.Spec, ladder.Result]{
		name:    "capacity_ladder",
		failure: "Could not size the ladder",
		read:    readLadder,
		description: "Tells you how much to commit to this week, if you buy a little every week (a ladder). It " +
			"also shows what buying that way would have saved on your past usage. Quantities are in the " +
			"unit of the `history`. `buy_now` changes from one plan to the next, so write each purchase " +
			"as a resource with a fixed count. See [Commit a little every week](../guides/ladder.md).",
		attributes: dataAttributes{
			"history": required.text(
				"Your usage, as the `history` of a `capacity_floor`. It must cover at least 90 days. Any days " +
					"after the first 91 are used for `replay`."),
			"on_demand_rate": onDemandRateArgument,
			"committed_rate": committedRateArgument,
			"term_days": echoed.whole(
				"Length of each purchase, in days. Default 182, or 365 for `hourly_spend`.",
				int64validator.AtLeast(1)),
			"limit": echoed.text(
				"The most to hold. `floor` (default) stays within the least that you used in any hour, which "+
					"the gate allows. `forecast` follows recent demand, and needs a reviewer's waiver above the "+
					"floor.",
				stringvalidator.OneOf(string(ladder.FloorLimit), string(ladder.ForecastLimit))),
			"max_ignored_hours": optional.whole(
				"How many skipped or excluded hours your reviewers allow in the last 90 days. With more, " +
					"`buy_now` is null. Default 0."),
			"held_discount": optional.number(
				"For `hourly_spend`, the discount of any held Savings Plan that has no `discount` of its own."),
			"held": optional.objects("What is already committed.", dataAttributes{
				"instance_count": optional.number("How many instances are held. Set this or `quantity`."),
				"instance_type":  optional.text("Their type, if the pool has several.", validInstanceType),
				"quantity": optional.number(
					"How much is held, in the unit of the `history`. For `hourly_spend`, it is a Savings " +
						"Plan's `commitment`, in dollars an hour."),
				"starts": optional.time(
					"When it starts. A holding that started in the last six days, or starts in the next 28, " +
						"counts as this week's purchase."),
				"discount": optional.number(
					"A Savings Plan's discount, such as 0.3. Without it, the first of these that applies is " +
						"used: `held_discount`; the new plan's discount, if this plan's term is no longer; what " +
						"the bill shows; 0.72."),
				"expires": optional.time("When it ends. Default: never."),
			}),

			"unit":   result.text("The history's unit."),
			"advice": result.text("The decision in words."),
			"buy_now": result.number(
				"How much to buy this week. Null if no advice can be given, and `withheld` then says why."),
			"withheld": result.list("Why `buy_now` is null.", types.StringType),
			"stale": result.flag(
				"Whether the usage is too old for the gate. If true, `buy_now` is what to have bought when " +
					"the data ended, and is not advice for today."),
			"as_of": result.time(
				"The time that the advice is for: now, or the end of the data if it is `stale`."),
			"buy_now_instances": result.mapOf(
				"`buy_now` in whole instances, by type. Each entry is the whole purchase in that type, so do "+
					"not add them up.",
				types.Int64Type),
			"buy_now_commitment": result.number(
				"For `hourly_spend`, the `commitment` to give the new Savings Plan, in discounted dollars an " +
					"hour."),
			"buy_now_cost": result.number("What the purchase costs over its term, used or not."),
			"floor":        result.number("The least that was used in any hour of the last 90 days."),
			"forecast": result.number(
				"The level that should pay over the term, judging by the last 14 days."),
			"target": result.number(
				"The level that the ladder builds up to: `forecast`, but no higher than `limit` allows."),
			"already_held": result.number(
				"The most that you hold at any time in the new term. It includes Savings Plans that a bill " +
					"shows."),
			"held_commitment": result.number(
				"For `hourly_spend`, the most that the plans in `held` commit at any time in the new term, in " +
					"dollars an hour."),
			"above_floor": result.number("The part of `buy_now` that is above the floor."),
			"gate_needs": result.objects(
				"What a reviewer must add to the gate's default settings to allow the purchase.", dataAttributes{
					"rule":   result.text("The rule that would deny the purchase."),
					"reason": result.text("Why the rule would deny it."),
					"setting": result.text(
						"The YAML to add. It is either a waiver, in which you replace `ADDRESS` with the " +
							"resource's, or a setting under `capacity`. It is empty if only the gate can write the " +
							"waiver."),
				}),
			"run_off": result.objects(
				"When your holdings end, including this week's purchase.", dataAttributes{
					"at":       result.time("When a holding ends."),
					"quantity": result.number("How much ends."),
					"left":     result.number("How much is still held afterwards."),
				}),
			"replay":  ladderReplayResult(),
			"caveats": caveatsResult,
		},
	}
}

func ladderReplayResult() schema.Attribute {
	return result.object(
		"What the same weekly rule would have done on your past usage, starting with nothing held. "+
			"Null if the history has 91 days or less.",
		dataAttributes{
			"start": result.time("When the first purchase was considered."),
			"end":   result.time("The end of the data. Later hours are not scored."),
			"purchases": result.objects(
				"Each purchase that the ladder would have made.", dataAttributes{
					"at":       result.time("When its term starts."),
					"quantity": result.number("What was bought."),
				}),
			"on_demand_cost": result.number("What the same hours would have cost with no commitment."),
			"saving": result.number(
				"The money that the ladder would have saved. Negative for a loss."),
			"saving_share":      result.number("`saving` divided by `on_demand_cost`."),
			"best_saving":       result.number("What a ladder that knew the future would have saved."),
			"best_saving_share": result.number("`best_saving` divided by `on_demand_cost`."),
			"hindsight_share": result.number(
				"`saving` divided by `best_saving`, or 0 if no ladder saves anything."),
			"utilization":    result.number("The share of the committed hours that was used."),
			"worst_drawdown": result.number("The money lost in the worst run of weeks."),
			"still_owed":     result.number("What the purchases would still cost after `end`."),
			"weeks": result.objects("One entry for each week of the replay.", dataAttributes{
				"at":   result.time("The start of the week."),
				"low":  result.number("The lowest demand in the week."),
				"mean": result.number("The average demand in the week."),
				"peak": result.number("The demand in the busiest hour."),
				"limit": result.number(
					"The floor or the forecast, as it was known at the start of the week."),
				"held":      result.number("What the ladder held, on average."),
				"best_held": result.number("What the ladder that knew the future held, on average."),
				"saving":    result.number("The money that the ladder saved in the week."),
			}),
		})
}

func readLadder(_ context.Context, env *environment, spec ladder.Spec) (ladder.Result, error) {
	spec.HistoryIsInPlan = true
	return ladder.Plan(spec, env.clock.Now())
}
