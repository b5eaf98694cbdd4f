package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/health"
)

const healthKinds = "`idle`, `short_delivery`, `delayed`, `unavailable`, `unlaunchable`, `impaired`, " +
	"`cancelling`, `ending_soon`, `launch_failures`, or `ended` for one of `reservation_ids`."

func newHealthDataSource() datasource.DataSource {
	return &dataSource[health.Spec, health.Report]{
		name:    "capacity_health",
		failure: "Could not check the reservations",
		read:    readHealth,
		description: "Reservations that are idle, short, unusable or about to end, for `check` blocks and scheduled " +
			"plans. It launches nothing.",
		attributes: withOutcome(healthKinds, dataAttributes{
			"reservation_ids": optional.set(
				"The reservations to check. Default: all that the account owns or is shared."),
			"max_idle_slots": optional.whole(
				"Idle slots that a reservation may have without a finding. Default 0."),
			"ending_within_days": echoed.whole("How soon an end is soon. Default 14.", int64validator.AtMost(3650)),
			"lookback_hours": echoed.whole(
				"How far back to look for failed launches, up to six weeks. Default 24. "+
					"With 0, Auto Scaling is not asked.",
				int64validator.AtMost(1008)),
			"reservations": result.objects("Those checked.", dataAttributes{
				"id":                result.text("ID."),
				"name":              result.text("Its tag `capacity:slice`, `capacity:name` or `Name`, or empty."),
				"fill_id":           result.text("The `capacity_fill` that it is part of, or null."),
				"kind":              result.text("`immediate`, `future`, `block` or `loan`."),
				"state":             result.text("AWS's state."),
				"instance_type":     result.text("Instance type."),
				"availability_zone": result.text("Zone."),
				"owned":             result.flag("False for one that another account shares."),
				"instance_count":    result.whole("Its size, or the size asked for until it is delivered."),
				"idle_slots":        result.whole("Free slots."),
				"idle_monthly_cost": result.number("Their cost in US dollars. Null if it is unpriced."),
				"idle_billed_to":    result.text("The account that pays for them, and so has the `idle` finding."),
				"used_by_account": result.mapOf("Instances by account. Null for another account's reservation.",
					types.Int64Type),
			}),
		}),
	}
}

func readHealth(ctx context.Context, env *environment, spec health.Spec) (health.Report, error) {
	region, err := env.survey(ctx, spec.Region)
	if err != nil {
		return health.Report{}, err
	}
	return health.Check(ctx, region, spec), ctx.Err()
}
