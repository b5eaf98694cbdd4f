package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/waste"
)

const wasteKinds = "`unattached_volume`, `storage_ratio`, `previous_generation`, `unmatched_reservation`, " +
	"`cost_optimization_hub` or `compute_optimizer`."

func newWasteDataSource() datasource.DataSource {
	return &dataSource[waste.Spec, waste.Report]{
		name:        "capacity_waste",
		failure:     "Could not look for waste",
		read:        readWaste,
		description: "What an account pays for in a region and does not use, in dollars a month. It deletes nothing.",
		attributes: withOutcome(wasteKinds, dataAttributes{
			"max_storage_ratio": echoed.number("The `storage_ratio` above which there is a finding. Default 0.5."),
			"skip_advisors":     optional.flag("Do not ask Cost Optimization Hub or Compute Optimizer."),

			"monthly_cost": result.number(
				"The sum of the priced findings, with each resource counted once. " +
					"With gaps or unpriced findings, the waste is more."),
			"unpriced_findings":    result.whole("Findings that are not in that sum."),
			"storage_monthly_cost": result.number("All volumes. Null if one is unpriced."),
			"compute_monthly_cost": result.number("All running instances. Null if one is unpriced."),
			"storage_ratio":        result.number("The first over the second."),
		}),
	}
}

func readWaste(ctx context.Context, env *environment, spec waste.Spec) (waste.Report, error) {
	region, err := env.survey(ctx, spec.Region)
	if err != nil {
		return waste.Report{}, err
	}
	return waste.Check(ctx, region, spec), ctx.Err()
}
