package provider

import (
	"maps"

	"github.com/hashicorp/terraform-plugin-framework-validators/float64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
)

func withPricedOptions(attributes dataAttributes) dataAttributes {
	maps.Copy(attributes, pricedOptionsArguments())
	maps.Copy(attributes, pricedOptionsResults())
	return attributes
}

// optionalRate is never 0, which would pass for a rate that was left out.
func optionalRate(description string) schema.Attribute {
	return schema.Float64Attribute{
		Optional:            true,
		MarkdownDescription: description,
		Validators:          []validator.Float64{float64validator.AtLeast(0), float64validator.NoneOf(0)},
	}
}

func pricedOptionsArguments() dataAttributes {
	return dataAttributes{
		"history": optional.text(
			"Your usage, as the `history` of a `capacity_floor`. Without it, `instance_count` is taken as the " +
				"demand in every hour."),
		"history_region": optional.text(
			"The `region` of the `capacity_floor` that gave `history`. Set it so that an order in another "+
				"region is refused. Without it, you get a caveat.",
			validRegion),
		"region":            echoed.text("Region. Default: the zone's, or else the provider's.", validRegion),
		"availability_zone": optional.text("The name or ID of the zone to order in."),
		"use_account": optional.flag(
			"Whether to ask AWS for the prices, Capacity Block offers and holdings that no argument gives. " +
				"Default false, which makes no call."),
		"on_demand_rate": optionalRate(
			"The on-demand price for one hour of one unit, such as one GPU if the `history` counts GPUs. With " +
				"no `history`, the unit is one instance. Every other rate is in the same unit."),
		"committed_rate": optionalRate("The rate of `committed_product`, with any upfront fee spread over the term."),
		"committed_product": optional.text(
			"What `committed_rate` is the price of: `reservation_with_savings_plan` (default), "+
				"`zonal_reserved_instance`, `block` or `quote`. The default is `quote` if you set `swap_right`, "+
				"or a term other than 12 or 36 months.",
			stringvalidator.OneOf(advice.CommittedProducts...)),
		"term_months": optional.whole(
			"The term of `committed_product`, in months. Default 12, or for a quote the length of the need.",
			int64validator.AtLeast(1)),
		"swap_right": optional.flag(
			"Whether the contract for `committed_rate` allows a swap to newer hardware."),
		"savings_plan_rate":      optionalRate("The rate of a one-year Compute Savings Plan."),
		"reserved_instance_rate": optionalRate("The rate of a one-year zonal Reserved Instance."),
		"block_rate":             optionalRate("The rate of a Capacity Block."),
		"quotes": optional.objects(
			"Offers from outside suppliers. Each is taken to hold capacity, and to be impossible to cancel.",
			dataAttributes{
				"name": required.text("Who offers it.", stringvalidator.LengthAtLeast(1)),
				"rate": required.number(
					"Its price for one hour, in the same unit as `on_demand_rate`."),
				"term_days":  optional.whole("Its term. Default: `duration_days`.", int64validator.AtLeast(1)),
				"swap_right": optional.flag("Whether it allows a swap to newer hardware."),
			}),
		"held": optional.objects(
			"The capacity that you already hold for this usage.", dataAttributes{
				"instance_type": optional.text(
					"The type that is held. Default: the type that you need.", validInstanceType),
				"instance_count": required.number("Instances."),
				"start_date":     optional.time("When the holding starts. Default: it has begun."),
				"end_date":       optional.time("When the holding ends. Default: never."),
			}),
	}
}

func pricedOptionsResults() dataAttributes {
	return dataAttributes{
		"wait":    result.flag("Whether the advice is to order nothing. `recommended` is then `on_demand`."),
		"reasons": result.list("The reasons for the advice.", types.StringType),
		"caveats": caveatsResult,
		"demand": result.object("The demand that is priced, in the history's unit.", dataAttributes{
			"floor": result.number(
				"The least that was used in any hour. Null without a `history`."),
			"mean":            result.number("The average usage."),
			"peak":            result.number("The usage in the busiest hour."),
			"falling":         result.flag("Whether demand is falling."),
			"held":            result.number("The most that is already held at any time in the period."),
			"held_over_floor": result.number("How far `held` is above the floor."),
			"instance_hours": result.number(
				"The instance-hours of demand in the period, above what you hold. Every option's total pays " +
					"for all of them."),
		}),
		"holdings": result.objects("What was counted as held.", dataAttributes{
			"id":                   result.text("Its ID, or empty."),
			"instance_type":        result.text("Instance type."),
			"instance_count":       result.number("Instances."),
			"availability_zone":    result.text("Zone, or empty."),
			"availability_zone_id": result.text("Zone ID, or empty."),
			"start":                result.text("Start, or null."),
			"end":                  result.text("End, or null."),
			"source": result.text(
				"Where the holding came from, such as an argument or the account."),
		}),
		"options": result.objects(
			"Each way to hold the capacity, priced in US dollars. A figure is null if its option has no price. "+
				"The whole list is null if you set nothing but the required arguments, `instance_count` and `reason`.",
			optionAttributes()),
	}
}

func optionAttributes() dataAttributes {
	return dataAttributes{
		"product": result.text("`on_demand`, `reservation`, `future_reservation`, `block`, " +
			"`reservation_with_savings_plan`, `zonal_reserved_instance` or `quote`."),
		"name":              result.text("The product in words, with its term."),
		"recommended":       result.flag("Whether this is the recommended option."),
		"feasible":          result.flag("Whether it can be bought for this need."),
		"why_not":           result.list("The reasons why it cannot be bought.", types.StringType),
		"unpriced":          result.text("Why a feasible option has no total. Otherwise empty."),
		"reserves_capacity": result.flag("Whether it holds capacity."),
		"instance_count":    result.whole("Instances ordered."),
		"instance_rate":     result.number("Its price for one instance and hour."),
		"unit_rate":         result.number("Its price for one hour of one unit of the `history`."),
		"rate_source":       result.text("Where the price came from."),
		"total_cost": result.number(
			"Everything that the order bills, plus the demand above it at the on-demand rate."),
		"cost": result.object("The parts of the total.", dataAttributes{
			"before_start": result.number(
				"What an early order bills before the start, minus the on-demand hours that it replaces."),
			"in_period": result.number("Billed in the period."),
			"after_end": result.number("Billed for a term that outlasts the need."),
			"burst": result.number(
				"The cost of the demand that the order does not cover, at the on-demand rate."),
			"paid_instance_hours": result.number("Instance-hours that it bills."),
			"used_instance_hours": result.number(
				"The billed instance-hours that demand uses, in the period or before it."),
			"burst_instance_hours": result.number("Instance-hours on demand."),
		}),
		"non_cancellable": result.number(
			"What you must pay once the first order is placed, even if you cancel."),
		"saving": result.number(
			"The total for running everything on demand, minus this option's. Negative if it costs more."),
		"saving_share": result.number(
			"`saving` divided by the total for running everything on demand."),
		"loss_if_demand_halves": result.number(
			"How much more than on demand you pay if demand halves on the first day. 0 if the option still " +
				"pays."),
		"loss_if_demand_ends": result.number(
			"How much more than on demand you pay if demand ends on the first day."),
		"utilization": result.number("The share of the billed instance-hours that is used."),
		"break_even_days": result.whole(
			"For how many days it must be fully used to earn back `non_cancellable`. Null without a discount."),
		"order_by":     result.text("The day to order."),
		"billed_from":  result.text("When it starts to bill."),
		"billed_until": result.text("When it stops billing."),
		"term_days":    result.whole("For how many days the first order commits you."),
		"notes":        result.list("How it is billed and granted.", types.StringType),
		"orders": result.objects(
			"The Terraform resources that would place the order.", orderAttributes()),
		"gate": result.object(
			"What the gate (`capacity check`) would say with its default settings, if you planned the orders "+
				"today.", dataAttributes{
				"verdict": result.text("`allow`, `deny` or `not_judged`."),
				"denials": result.objects("Each rule that denies a resource.", dataAttributes{
					"rule":    result.text("The rule."),
					"address": result.text("The resource."),
					"message": result.text("Why the rule denies it."),
				}),
				"waivers": result.list(
					"The exceptions that a reviewer can add to the gate's settings to allow the orders.",
					types.StringType),
			}),
	}
}

func orderAttributes() dataAttributes {
	return dataAttributes{
		"type":              result.text("Resource type."),
		"name":              result.text("The resource's name, which `waivers` refers to."),
		"availability_zone": result.text("Zone, or empty."),
		"instance_count":    result.whole("Instances."),
		"dedicated":         result.flag("Whether its tenancy is dedicated."),
		"start":             result.text("When it starts. For a Capacity Block, the earliest start."),
		"end":               result.text("When it ends. For a Capacity Block, the latest end."),
		"term_days":         result.whole("The length of a Capacity Block or of a commitment, in days."),
		"max_upfront_fee":   result.number("A block's price, rounded up to a dollar."),
		"commitment":        result.number("A Savings Plan's dollars an hour."),
		"plan_type":         result.text("A Savings Plan's type."),
		"payment_option":    result.text("How a Savings Plan is paid."),
	}
}
