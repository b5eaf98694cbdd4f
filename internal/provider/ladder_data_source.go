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
		description: "How much to commit to this week, given what is held, and how buying that way would have fared. " +
			"Quantities are in the history's unit. Record each purchase as a resource with a fixed count: " +
			"`buy_now` changes from one plan to the next.",
		attributes: dataAttributes{
			"history": required.text(
				"The `history` of a `capacity_floor`. It needs 90 days, and the replay takes all after the first 91."),
			"on_demand_rate": onDemandRateArgument,
			"committed_rate": committedRateArgument,
			"term_days": echoed.whole("Length of each purchase. Default 182, or 365 for `hourly_spend`.",
				int64validator.AtLeast(1)),
			"limit": echoed.text(
				"`floor` (default), which the gate allows, or `forecast`, which needs a waiver above it.",
				stringvalidator.OneOf(string(ladder.FloorLimit), string(ladder.ForecastLimit))),
			"max_ignored_hours": optional.whole(
				"Skipped or excluded hours that the reviewers allow in 90 days. Default 0."),
			"held_discount": optional.number("For `hourly_spend`, the `discount` of each held plan that has none."),
			"held": optional.objects("What is already committed.", dataAttributes{
				"instance_count": optional.number("Instances. Or give `quantity`."),
				"instance_type":  optional.text("Their type, if the pool has several.", validInstanceType),
				"quantity": optional.number(
					"In the history's unit. For `hourly_spend`, a Savings Plan's `commitment` in dollars an hour."),
				"starts": optional.time(
					"When it starts. One from the last six days, or the next 28, counts as this week's purchase."),
				"discount": optional.number("A Savings Plan's discount, as a share. Default: `held_discount`, or the " +
					"new plan's if its term is no longer, or what the bill shows, or else 0.72."),
				"expires": optional.time("When it ends. Default: never."),
			}),

			"unit":     result.text("The history's unit."),
			"advice":   result.text("The decision in words."),
			"buy_now":  result.number("What to buy this week. Null when the evidence allows no advice."),
			"withheld": result.list("Why `buy_now` is null.", types.StringType),
			"stale": result.flag(
				"Whether the data is too old for the gate. `buy_now` is then as of its end, and is no advice."),
			"as_of": result.time("Now, or the end of stale data."),
			"buy_now_instances": result.mapOf("`buy_now` in whole instances of each type. These are alternatives.",
				types.Int64Type),
			"buy_now_commitment": result.number("For `hourly_spend`, the Savings Plan's `commitment` to type in."),
			"buy_now_cost":       result.number("What the purchase costs over its term, used or not."),
			"floor":              result.number("The floor of the last 90 days."),
			"forecast":           result.number("The level that should pay over the term."),
			"target":             result.number("What the ladder builds up to: the forecast, within the limit."),
			"already_held":       result.number("The most that is held during the new term, with what a bill shows."),
			"held_commitment":    result.number("For `hourly_spend`, the most that the plans in `held` commit in it."),
			"above_floor":        result.number("The part of `buy_now` that is above the floor."),
			"gate_needs": result.objects("What a reviewer must add to the gate's default settings.", dataAttributes{
				"rule":   result.text("The rule that would deny the purchase."),
				"reason": result.text("Why."),
				"setting": result.text("YAML: a waiver, with `ADDRESS` to fill in, or a line under `capacity`. " +
					"Empty for a waiver that only the gate can size."),
			}),
			"run_off": result.objects("When what is held ends, with `buy_now`.", dataAttributes{
				"at":       result.time("When."),
				"quantity": result.number("What ends."),
				"left":     result.number("What is held after it."),
			}),
			"replay":  ladderReplayResult(),
			"caveats": caveatsResult,
		},
	}
}

func ladderReplayResult() schema.Attribute {
	return result.object("The same policy on the history, starting with nothing. Null for 91 days or less.",
		dataAttributes{
			"start": result.time("The first decision."),
			"end":   result.time("The end of the data. No hour after it is scored."),
			"purchases": result.objects("Each purchase.", dataAttributes{
				"at":       result.time("When its term starts."),
				"quantity": result.number("What was bought."),
			}),
			"on_demand_cost":    result.number("The whole bill with no commitment."),
			"saving":            result.number("What the policy saved. Negative for a loss."),
			"saving_share":      result.number("That over the whole bill."),
			"best_saving":       result.number("What the best possible ladder saved."),
			"best_saving_share": result.number("That over the whole bill."),
			"hindsight_share":   result.number("`saving` over `best_saving`, or 0 where no ladder saves anything."),
			"utilization":       result.number("The share of what was held that was used."),
			"worst_drawdown":    result.number("What the worst run of weeks lost."),
			"still_owed":        result.number("The cost of the hours after `end`."),
			"weeks": result.objects("Each week.", dataAttributes{
				"at":        result.time("Its start."),
				"low":       result.number("The least demand."),
				"mean":      result.number("The mean demand."),
				"peak":      result.number("The highest hourly mean."),
				"limit":     result.number("The floor or the forecast, as known then."),
				"held":      result.number("What the policy held, on average."),
				"best_held": result.number("What the best ladder held, on average."),
				"saving":    result.number("What the policy saved."),
			}),
		})
}

func readLadder(_ context.Context, env *environment, spec ladder.Spec) (ladder.Result, error) {
	spec.HistoryIsInPlan = true
	return ladder.Plan(spec, env.clock.Now())
}
