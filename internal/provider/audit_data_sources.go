package provider

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/health"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/quota"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/waste"
)

// survey reads afresh for each data source, since one may be read before a change and another after it.
func (e *environment) survey(ctx context.Context, configuredRegion string) (*survey.Region, error) {
	client, err := e.reservationsIn(ctx, configuredRegion)
	if err != nil {
		return nil, err
	}
	return survey.Open(ctx, e.access(), client.Account, client.Region), nil
}

func withOutcome(kinds string, own dataAttributes) dataAttributes {
	maps.Copy(own, dataAttributes{
		"region":      regionArgument,
		"measured_at": result.text("When it was read."),
		"ok":          result.flag("True only with no finding and no gap."),
		"caveats":     caveatsResult,
		"gaps": result.objects("What could not be observed, as when a call is denied.", dataAttributes{
			"name":   result.text("What is missing."),
			"reason": result.text("Why."),
		}),
		"findings": result.objects("What to act on, the dearest first.", dataAttributes{
			"kind":         result.text(kinds),
			"resource":     result.text("What it is about."),
			"message":      result.text("What is wrong."),
			"remedy":       result.text("What to do."),
			"verify":       result.text("An AWS CLI command that shows it, and only reads."),
			"monthly_cost": result.number("US dollars a month. Null if it is unpriced, or not about money."),
			"unpriced":     result.text("Why it has no price, or empty."),
		}),
	})
	return own
}

func newHealthDataSource() datasource.DataSource {
	return &dataSource[health.Spec, health.Report]{
		name: "capacity_health", failure: "Could not check the reservations",
		description: "Reservations that are idle, short, unusable or about to end, for `check` blocks and scheduled plans. It launches nothing.",
		read: func(ctx context.Context, env *environment, spec health.Spec) (health.Report, error) {
			region, err := env.survey(ctx, spec.Region)
			if err != nil {
				return health.Report{}, err
			}
			return health.Check(ctx, region, spec), ctx.Err()
		},
		attributes: withOutcome("`idle`, `short_delivery`, `delayed`, `unavailable`, `impaired`, `ending_soon`, `launch_failures`, or `ended` for one of `reservation_ids`.", dataAttributes{
			"reservation_ids":    optional.set("The reservations to check. Default: all that the account owns or is shared."),
			"max_idle_slots":     optional.whole("Idle slots that a reservation may have without a finding. Default 0."),
			"ending_within_days": echoed.whole("How soon an end is soon. Default 14.", int64validator.AtMost(3650)),
			"lookback_hours":     echoed.whole("How far back to look for failed launches, up to six weeks. Default 24. With 0, Auto Scaling is not asked.", int64validator.AtMost(1008)),
			"reservations": result.objects("Those checked.", dataAttributes{
				"id":                result.text("ID."),
				"name":              result.text("Its `capacity:name`, or empty."),
				"kind":              result.text("`immediate`, `future`, `block` or `loan`."),
				"state":             result.text("AWS's state."),
				"instance_type":     result.text("Instance type."),
				"availability_zone": result.text("Zone."),
				"owned":             result.flag("False for one that another account shares."),
				"instance_count":    result.whole("Its size, or the size asked for until it is delivered."),
				"idle_slots":        result.whole("Free slots."),
				"idle_monthly_cost": result.number("Their cost in US dollars. Null if it is unpriced."),
				"used_by_account":   result.mapOf("Instances by account. Null for another account's reservation.", types.Int64Type),
			}),
		}),
	}
}

func newQuotaDataSource() datasource.DataSource {
	return &dataSource[quota.Spec, quota.Report]{
		name: "capacity_quota", failure: "Could not find the quota",
		description: "The limit, use and headroom of a service quota. With a quota of vCPUs in the plan, the gate denies what AWS would refuse.",
		read: func(ctx context.Context, env *environment, spec quota.Spec) (quota.Report, error) {
			region, err := env.survey(ctx, spec.Region)
			if err != nil {
				return quota.Report{}, err
			}
			return quota.Check(ctx, region, spec)
		},
		attributes: withOutcome("`low_headroom`, `repeated_requests`, `throttled` or `idle_profile`.", dataAttributes{
			"instance_type": optional.text("For the quota of on-demand vCPUs that this type is under. Give this, `quota_code` or `quota_name`.", validInstanceType,
				stringvalidator.ExactlyOneOf(path.MatchRoot("quota_code"), path.MatchRoot("quota_name"))),
			"service_code": echoed.text("Such as `ebs` or `bedrock`. Default `ec2`.", stringvalidator.LengthAtLeast(1)),
			"quota_code":   echoed.text("Such as `L-417A185B`.", stringvalidator.LengthAtLeast(1)),
			"quota_name":   echoed.text("Its whole name. This lists the service's quotas, so a code is quicker.", stringvalidator.LengthAtLeast(1)),
			"model_id":     optional.text("For a Bedrock quota of tokens per minute: the model or inference profile that draws on it."),

			"series":             result.list("The instance series under a quota of vCPUs.", types.StringType),
			"limit":              result.number("The limit. This and the figures below are null where there is a gap."),
			"limit_source":       result.text("`applied`, or `default` where AWS has applied none."),
			"used":               result.number("vCPUs of on-demand instances and reservations, TiB of volumes, or else the last day's peak."),
			"idle_reserved":      result.number("The vCPUs of `used` that are reserved and not running."),
			"headroom":           result.number("The limit less what is used."),
			"headroom_instances": result.whole("The same in instances of `instance_type`."),
			"increase_requests":  result.whole("Requests that people filed in the last 90 days."),
		}),
	}
}

func newWasteDataSource() datasource.DataSource {
	return &dataSource[waste.Spec, waste.Report]{
		name: "capacity_waste", failure: "Could not look for waste",
		description: "What an account pays for in a region and does not use, in dollars a month. It deletes nothing.",
		read: func(ctx context.Context, env *environment, spec waste.Spec) (waste.Report, error) {
			region, err := env.survey(ctx, spec.Region)
			if err != nil {
				return waste.Report{}, err
			}
			return waste.Check(ctx, region, spec), ctx.Err()
		},
		attributes: withOutcome("`unattached_volume`, `storage_ratio`, `previous_generation`, `unmatched_reservation`, `cost_optimization_hub` or `compute_optimizer`.", dataAttributes{
			"max_storage_ratio": echoed.number("The `storage_ratio` above which there is a finding. Default 0.5."),
			"skip_advisors":     optional.flag("Do not ask Cost Optimization Hub or Compute Optimizer."),

			"monthly_cost":         result.number("The sum of the priced findings, with each resource counted once. With gaps or unpriced findings, the waste is more."),
			"unpriced_findings":    result.whole("Findings that are not in that sum."),
			"storage_monthly_cost": result.number("All volumes. Null if one is unpriced."),
			"compute_monthly_cost": result.number("All running instances. Null if one is unpriced."),
			"storage_ratio":        result.number("The first over the second."),
		}),
	}
}
