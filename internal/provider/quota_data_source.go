package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/quota"
)

const quotaKinds = "`low_headroom`, `repeated_requests`, `throttled` or `idle_profile`."

func newQuotaDataSource() datasource.DataSource {
	return &dataSource[quota.Spec, quota.Report]{
		name:    "capacity_quota",
		failure: "Could not find the quota",
		read:    readQuota,
		description: "The limit, use and headroom of a service quota. " +
			"With a quota of vCPUs in the plan, the gate denies what AWS would refuse.",
		attributes: withOutcome(quotaKinds, dataAttributes{
			"instance_type": optional.text(
				"For the quota of on-demand vCPUs that this type is under. Give this, `quota_code` or `quota_name`.",
				validInstanceType,
				stringvalidator.ExactlyOneOf(path.MatchRoot("quota_code"), path.MatchRoot("quota_name"))),
			"service_code": echoed.text("Such as `ebs` or `bedrock`. Default `ec2`.", stringvalidator.LengthAtLeast(1)),
			"quota_code":   echoed.text("Such as `L-417A185B`.", stringvalidator.LengthAtLeast(1)),
			"quota_name": echoed.text("Its whole name. This lists the service's quotas, so a code is quicker.",
				stringvalidator.LengthAtLeast(1)),
			"model_id": optional.text(
				"For a Bedrock quota of tokens per minute: the model or inference profile that draws on it."),

			"series":       result.list("The instance series under a quota of vCPUs.", types.StringType),
			"limit":        result.number("The limit. This and the figures below are null where there is a gap."),
			"limit_source": result.text("`applied`, or `default` where AWS has applied none."),
			"used": result.number(
				"vCPUs of on-demand instances and reservations, TiB of volumes, or else the last day's peak."),
			"idle_reserved":      result.number("The vCPUs of `used` that are reserved and not running."),
			"headroom":           result.number("The limit less what is used."),
			"headroom_instances": result.whole("The same in instances of `instance_type`."),
			"increase_requests":  result.whole("Requests that people filed in the last 90 days."),
		}),
	}
}

func readQuota(ctx context.Context, env *environment, spec quota.Spec) (quota.Report, error) {
	region, err := env.survey(ctx, spec.Region)
	if err != nil {
		return quota.Report{}, err
	}
	return quota.Check(ctx, region, spec)
}
