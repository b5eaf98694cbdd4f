package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
)

func newOptionsDataSource() datasource.DataSource {
	return &dataSource[decide.Need, decide.OptionsResult]{
		name:    "capacity_options",
		failure: "Could not weigh the options",
		read:    readOptions,
		description: "Which products can meet a need, and when to order. " +
			"It goes by each cloud's booking limits, and does not ask what is in stock.",
		attributes: dataAttributes{
			"instance_type": required.text(
				"An AWS, Google or Azure type, such as `p5.48xlarge`, `a3-highgpu-8g` or `Standard_ND96isr_H100_v5`.",
				stringvalidator.LengthAtLeast(1)),
			"instance_count": required.whole("Instances.", int64validator.AtLeast(1)),
			"start_date":     required.time("When they are needed."),
			"duration_days":  required.whole("For how long.", int64validator.AtLeast(1)),
			"reason": optional.text(
				"`growth`, `deadline`, `contention` (between your own workloads) or `single_tenant`.",
				stringvalidator.OneOf("growth", "deadline", decide.ReasonContention, decide.ReasonSingleTenant)),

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

func readOptions(_ context.Context, env *environment, need decide.Need) (decide.OptionsResult, error) {
	return decide.Options(need, env.clock.Now()), nil
}
