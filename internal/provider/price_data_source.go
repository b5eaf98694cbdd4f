package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/instancetype"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/price"
)

func newPriceDataSource() datasource.DataSource {
	return &dataSource[price.Product, price.Prices]{
		name: "capacity_price", failure: "Could not find the price", read: readPrices,
		description: "Looks up an instance type's public On-Demand, Reserved Instance and Savings Plan prices. " +
			"Each is given as an hourly rate, which you can pass to `capacity_break_even`.",
		attributes: dataAttributes{
			"instance_type": required.text("Instance type.", validInstanceType),
			"region":        regionArgument,
			"operating_system": echoed.text(
				"The operating system, as AWS's Price List names it, such as `RHEL`. Default `Linux`."),
			"tenancy": echoed.text("`default` or `dedicated`.", stringvalidator.OneOf("default", "dedicated")),

			"on_demand_rate": result.number(
				"The On-Demand price of one instance for one hour, in US dollars."),
			"on_demand_gpu_rate": result.number(
				"The On-Demand price of one GPU for one hour. Null for a type with no GPU."),
			"caveats": caveatsResult,
			"options": schema.MapNestedAttribute{
				Computed: true,
				MarkdownDescription: "The ways to pay, by name: `on_demand`, `capacity_reservation`, and those that AWS lists, such as `reserved_1yr_standard_no_upfront`, " +
					"`compute_savings_plan_3yr_all_upfront` or `instance_savings_plan_1yr_partial_upfront`.",
				NestedObject: schema.NestedAttributeObject{Attributes: dataAttributes{
					"kind":        result.text("`on_demand`, `capacity_reservation`, `reserved_instance`, `compute_savings_plan` or `instance_savings_plan`."),
					"term_months": result.whole("Length of the commitment."),
					"instance_hour_rate": result.number(
						"US dollars for one instance and hour, with any upfront fee spread over the term."),
					"gpu_hour_rate": result.number(
						"`instance_hour_rate` divided by the instance's GPUs."),
					"break_even_utilization": result.number(
						"The share of hours in which it must be busy to beat On-Demand: its rate divided by " +
							"the On-Demand rate."),
					"reserves_capacity": result.text("`yes`; `no` for what only discounts; or `if_zonal` for a Reserved Instance, which reserves only when bought for one zone."),
				}},
			},
		},
	}
}

func readPrices(ctx context.Context, env *environment, product price.Product) (prices price.Prices, err error) {
	if product.Region, err = env.regionOr(ctx, product.Region); err != nil {
		return prices, err
	}
	// The credentials belong to the partition of the provider's region, if it has one.
	home, _ := env.aws.Region(ctx)
	if !awsconfig.Commercial(home) || !awsconfig.Commercial(product.Region) {
		return prices, fmt.Errorf("%w: give the rate yourself", price.ErrNoPrices)
	}
	shape, err := instancetype.Shape(ctx, env.access(), product.Region, product.InstanceType)
	if err != nil {
		return prices, err
	}
	return price.Look(ctx, env.access(), product, shape.GPUs)
}
