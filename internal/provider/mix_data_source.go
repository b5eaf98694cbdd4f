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
		description: "Prices a reserved floor, spot for work that checkpoints and on-demand for the rest, against " +
			"all-reserved and all-on-demand.",
		attributes: dataAttributes{
			"history": required.text(
				"The `history` of a `capacity_floor`. With `training_history`, that of serving."),
			"on_demand_rate": onDemandRateArgument,
			"committed_rate": committedRateArgument,
			"spot_rate":      optional.number("Spot price per unit and hour."),
			"checkpointing_share": optional.number(
				"Share of the demand above the reservation that can run on spot. Default 0."),
			"reserved_quantity": echoed.number("Units reserved. Default: the floor, and for `lending` the peak."),
			"price_change":      echoed.number("How far on-demand and spot prices rise or fall. Default 0.3."),
			"interruptions_per_day": echoed.number(
				"Spot interruptions of a job, at random times. Default 1; use your own figure."),
			"checkpoint_minutes": echoed.number("Time between checkpoints. Default 30."),
			"restart_minutes":    echoed.number("Time to restart. Default 10."),
			"job_hours": echoed.number(
				"Length of a job, all of which is lost without checkpoints. Default 24."),
			"training_history": optional.text("The `history` of work that could borrow idle instances."),

			"interruption_cost": result.number(
				"Monthly cost of work that is repeated after interruptions. The mix includes it."),
			"interruption_cost_without_checkpoints": result.number("The same with no checkpoints."),
			"caveats":                               caveatsResult,
			"scenarios": result.objectsByName(
				"Monthly costs for `today`, `prices_rise`, `prices_fall` and `spot_dries_up`.",
				dataAttributes{
					"mix":           result.number("The mix."),
					"all_reserved":  result.number("Reserving the peak."),
					"all_on_demand": result.number("Reserving nothing."),
					"cheapest":      result.text("Which of the three costs least."),
				}),
			"lending": result.object("What serving could lend, by hourly means. Null without `training_history`.",
				dataAttributes{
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
