package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
)

func newMixDataSource() datasource.DataSource {
	return &dataSource[decide.MixSpec, decide.MixResult]{
		name:    "capacity_mix",
		failure: "Could not price the mix",
		read:    offline(decide.Mix),
		description: "Compares three ways to pay for your usage: reserving the peak, reserving nothing, and a mix. " +
			"The mix reserves what you always use, runs work that saves checkpoints on Spot, and runs " +
			"the rest on demand. See [Price the rest of the " +
			"demand](../guides/sizing.md#price-the-rest-of-the-demand).",
		attributes: dataAttributes{
			"history": required.text(
				"Your usage, as the `history` of a `capacity_floor`. If you set `training_history`, this is " +
					"the usage of serving, which lends to training."),
			"on_demand_rate": onDemandRateArgument,
			"committed_rate": committedRateArgument,
			"spot_rate":      optional.number("Spot price per unit and hour."),
			"checkpointing_share": optional.number(
				"The share of the demand above `reserved_quantity` that can run on Spot, from 0 to 1. It " +
					"needs `spot_rate`. Default 0."),
			"reserved_quantity": echoed.number(
				"How many units the mix reserves. Default: the floor, which is the least used in any hour. " +
					"For `lending`, the default is the peak."),
			"price_change": echoed.number(
				"How far on-demand and Spot prices move in the scenarios `prices_rise` and `prices_fall`. " +
					"Default 0.3, which is 30%."),
			"interruptions_per_day": echoed.number(
				"How often a job on Spot is interrupted, at random times. Default 1. Use your own figure if " +
					"you have one."),
			"checkpoint_minutes": echoed.number("Minutes between a job's checkpoints. Default 30."),
			"restart_minutes":    echoed.number("Minutes to restart an interrupted job. Default 10."),
			"job_hours": echoed.number(
				"How long a job runs. With no checkpoints, an interruption makes it start again. Default 24."),
			"training_history": optional.text(
				"The usage of work that could borrow idle instances, as the `history` of another " +
					"`capacity_floor`."),

			"interruption_cost": result.number(
				"Monthly cost of work that is repeated after interruptions. The mix includes it."),
			"interruption_cost_without_checkpoints": result.number(
				"What `interruption_cost` would be if jobs saved no checkpoints."),
			"caveats": caveatsResult,
			"scenarios": result.objectsByName(
				"Monthly costs for `today`, `prices_rise`, `prices_fall` and `spot_dries_up`.",
				dataAttributes{
					"mix":           result.number("The monthly cost of the mix."),
					"all_reserved":  result.number("The monthly cost of reserving the peak."),
					"all_on_demand": result.number("The monthly cost of reserving nothing."),
					"cheapest": result.text(
						"The one that costs least: `mix`, `all_reserved` or `all_on_demand`."),
				}),
			"lending": result.object(
				"How many idle instances serving could lend to training. It uses hourly means, so short "+
					"bursts of serving make it err high. Null without `training_history`.",
				dataAttributes{
					"instance_type":      result.text("The instance type that these figures count."),
					"reserved_instances": result.number("Instances that serving has reserved."),
					"serving_minimum_instances": result.number(
						"Instances that serving uses even in its quietest hour. Never lend these."),
					"always_lendable_instances": result.number("Instances that are idle in every hour."),
					"mean_lendable_instances":   result.number("Instances that are idle on average."),
					"most_lendable_instances":   result.number("Instances that are idle in the quietest hour."),
					"utilization_without_lending": result.number(
						"The share of the reservation that serving uses alone."),
					"utilization_with_lending": result.number(
						"The share that is used when training borrows the idle instances."),
				}),
		},
	}
}
