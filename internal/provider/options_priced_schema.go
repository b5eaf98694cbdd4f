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
			"The `history` of a `capacity_floor`. Without it, `instance_count` is the demand at every hour."),
		"history_region": optional.text(
			"The `region` of that `capacity_floor`. An order in another is refused. Without it, a caveat says so.",
			validRegion),
		"region":            echoed.text("Region. Default: the zone's, or else the provider's.", validRegion),
		"availability_zone": optional.text("The name or ID of the zone to order in."),
		"use_account": optional.flag(
			"Ask AWS for the prices, block offers and holdings that no argument gives. " +
				"Default false: no call is made."),
		"on_demand_rate": optionalRate(
			"On-demand price per hour, for one unit of the history, or for one instance without a history. " +
				"Every rate here is in that unit."),
		"committed_rate": optionalRate("The rate of `committed_product`, with any upfront fee spread over the term."),
		"committed_product": optional.text(
			"`reservation_with_savings_plan`, `zonal_reserved_instance`, `block` or `quote`. Default: the first, "+
				"or a quote with `swap_right` or a term other than 12 or 36 months.",
			stringvalidator.OneOf(advice.CommittedProducts...)),
		"term_months": optional.whole("The term of `committed_rate`. Default 12, or for a quote the need's length.",
			int64validator.AtLeast(1)),
		"swap_right":             optional.flag("Whether its contract allows a swap to newer hardware."),
		"savings_plan_rate":      optionalRate("The rate of a one-year Compute Savings Plan."),
		"reserved_instance_rate": optionalRate("The rate of a one-year zonal Reserved Instance."),
		"block_rate":             optionalRate("The rate of a Capacity Block."),
		"quotes": optional.objects("Outside offers. Each holds capacity, and cannot be cancelled.", dataAttributes{
			"name":       required.text("Who offers it.", stringvalidator.LengthAtLeast(1)),
			"rate":       required.number("Its rate."),
			"term_days":  optional.whole("Its term. Default: `duration_days`.", int64validator.AtLeast(1)),
			"swap_right": optional.flag("Whether it allows a swap to newer hardware."),
		}),
		"held": optional.objects("What is already held in the pool.", dataAttributes{
			"instance_type":  optional.text("Default: `instance_type`.", validInstanceType),
			"instance_count": required.number("Instances."),
			"start_date":     optional.time("Default: it has begun."),
			"end_date":       optional.time("Default: it never ends."),
		}),
	}
}

func pricedOptionsResults() dataAttributes {
	return dataAttributes{
		"wait":    result.flag("Whether the advice is to order nothing. `recommended` is then `on_demand`."),
		"reasons": result.list("Why that is the advice.", types.StringType),
		"caveats": caveatsResult,
		"demand": result.object("The demand that is priced, in the history's unit.", dataAttributes{
			"floor":           result.number("The floor. Null without a history."),
			"mean":            result.number("The mean of the hourly means."),
			"peak":            result.number("The highest."),
			"falling":         result.flag("Whether demand is falling."),
			"held":            result.number("The most that is already held at any time in the period."),
			"held_over_floor": result.number("How far that is over the floor."),
			"instance_hours":  result.number("The period's demand above what is held. Every total pays for all of it."),
		}),
		"holdings": result.objects("What was counted as held.", dataAttributes{
			"id":                   result.text("Its ID, or empty."),
			"instance_type":        result.text("Instance type."),
			"instance_count":       result.number("Instances."),
			"availability_zone":    result.text("Zone, or empty."),
			"availability_zone_id": result.text("Zone ID, or empty."),
			"start":                result.text("Start, or null."),
			"end":                  result.text("End, or null."),
			"source":               result.text("Where it was read."),
		}),
		"options": result.objects(
			"The priced table, in US dollars. A figure with no price is null. "+
				"It is null itself where only the need and its `reason` are set.", optionAttributes()),
	}
}

func optionAttributes() dataAttributes {
	return dataAttributes{
		"product": result.text("`on_demand`, `reservation`, `future_reservation`, `block`, " +
			"`reservation_with_savings_plan`, `zonal_reserved_instance` or `quote`."),
		"name":              result.text("That in words, with its term."),
		"recommended":       result.flag("Whether it is the advice."),
		"feasible":          result.flag("Whether it can be bought for this need."),
		"why_not":           result.list("Why it cannot.", types.StringType),
		"unpriced":          result.text("Why a feasible option has no total. Otherwise empty."),
		"reserves_capacity": result.flag("Whether it holds capacity."),
		"instance_count":    result.whole("Instances ordered."),
		"instance_rate":     result.number("Its price for one instance and hour."),
		"unit_rate":         result.number("The same for one unit of the history."),
		"rate_source":       result.text("Where that came from."),
		"total_cost":        result.number("All that it bills, with the burst on demand."),
		"cost": result.object("The parts of the total.", dataAttributes{
			"before_start":         result.number("Billed before the start, less the on-demand hours it replaces."),
			"in_period":            result.number("Billed in the period."),
			"after_end":            result.number("Billed for a term that outlasts the need."),
			"burst":                result.number("The demand that it does not serve, on demand."),
			"paid_instance_hours":  result.number("Instance-hours that it bills."),
			"used_instance_hours":  result.number("Those that demand uses, in the period or before it."),
			"burst_instance_hours": result.number("Instance-hours on demand."),
		}),
		"non_cancellable": result.number("What the first order binds."),
		"saving":          result.number("The total of all on demand, less this one. Negative if it costs more."),
		"saving_share":    result.number("That over the total of all on demand."),
		"loss_if_demand_halves": result.number(
			"The cost beyond all on demand if demand halves on the first day, or 0."),
		"loss_if_demand_ends": result.number("The same if demand ends."),
		"utilization":         result.number("Used over paid instance-hours."),
		"break_even_days":     result.whole("How long demand must fill it to earn back what it binds."),
		"order_by":            result.text("The day to order."),
		"billed_from":         result.text("When it starts to bill."),
		"billed_until":        result.text("When it stops."),
		"term_days":           result.whole("How long the first order binds."),
		"notes":               result.list("How it is billed and granted.", types.StringType),
		"orders":              result.objects("The resources to write.", orderAttributes()),
		"gate": result.object("What the gate's default settings say of the orders, planned today.", dataAttributes{
			"verdict": result.text("`allow`, `deny` or `not_judged`."),
			"denials": result.objects("Each rule that denies a resource.", dataAttributes{
				"rule":    result.text("The rule."),
				"address": result.text("The resource."),
				"message": result.text("Why."),
			}),
			"waivers": result.list("The lines for the settings that let it pass.", types.StringType),
		}),
	}
}

func orderAttributes() dataAttributes {
	return dataAttributes{
		"type":              result.text("Resource type."),
		"name":              result.text("Resource name, as the waivers have it."),
		"availability_zone": result.text("Zone, or empty."),
		"instance_count":    result.whole("Instances."),
		"dedicated":         result.flag("Whether its tenancy is dedicated."),
		"start":             result.text("Start, or a block's earliest."),
		"end":               result.text("End, or a block's latest."),
		"term_days":         result.whole("A block's length, or a commitment's."),
		"max_upfront_fee":   result.number("A block's price, rounded up to a dollar."),
		"commitment":        result.number("A Savings Plan's dollars an hour."),
		"plan_type":         result.text("A Savings Plan's type."),
		"payment_option":    result.text("How a Savings Plan is paid."),
	}
}
