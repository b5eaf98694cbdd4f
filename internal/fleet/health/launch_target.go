package health

import (
	"cmp"
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
)

// launchTarget is what an Auto Scaling group launches, and the reservations that it names.
type launchTarget struct{ instanceTypes, reservationIDs []string }

func (t launchTarget) unknown() bool { return len(t.instanceTypes) == 0 && len(t.reservationIDs) == 0 }

// targetOf returns what it has learnt even with an error.
func (c *check) targetOf(ctx context.Context, client *autoscaling.Client, groupName string) (launchTarget, error) {
	input := &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{groupName}}
	reply, err := client.DescribeAutoScalingGroups(ctx, input)
	if err != nil || len(reply.AutoScalingGroups) == 0 {
		return launchTarget{}, err
	}
	group := reply.AutoScalingGroups[0]
	var target launchTarget
	preference := group.CapacityReservationSpecification
	if preference != nil && preference.CapacityReservationTarget != nil {
		target.reservationIDs = preference.CapacityReservationTarget.CapacityReservationIds
	}
	template := group.LaunchTemplate
	mixed := group.MixedInstancesPolicy
	if mixed != nil && mixed.LaunchTemplate != nil {
		template = mixed.LaunchTemplate.LaunchTemplateSpecification
		for _, override := range mixed.LaunchTemplate.Overrides {
			if override.InstanceType != nil {
				target.instanceTypes = append(target.instanceTypes, *override.InstanceType)
			}
		}
	}
	if template == nil {
		return target, nil
	}

	ofTemplate, err := c.targetOfTemplate(ctx, template)
	// The group's types override the template's.
	if len(target.instanceTypes) == 0 {
		target.instanceTypes = ofTemplate.instanceTypes
	}
	target.reservationIDs = append(target.reservationIDs, ofTemplate.reservationIDs...)
	return target, err
}

func (c *check) targetOfTemplate(
	ctx context.Context, template *types.LaunchTemplateSpecification,
) (launchTarget, error) {
	client, err := survey.Client(ctx, c.region, awsconfig.EC2, ec2.NewFromConfig)
	if err != nil {
		return launchTarget{}, err
	}
	reply, err := client.DescribeLaunchTemplateVersions(ctx, &ec2.DescribeLaunchTemplateVersionsInput{
		LaunchTemplateId: template.LaunchTemplateId,
		Versions:         []string{cmp.Or(aws.ToString(template.Version), "$Default")},
	})
	if err != nil || len(reply.LaunchTemplateVersions) == 0 {
		return launchTarget{}, err
	}
	data := reply.LaunchTemplateVersions[0].LaunchTemplateData
	if data == nil {
		return launchTarget{}, nil
	}
	var target launchTarget
	if data.InstanceType != "" {
		target.instanceTypes = []string{string(data.InstanceType)}
	}
	preference := data.CapacityReservationSpecification
	namesTarget := preference != nil && preference.CapacityReservationTarget != nil
	if namesTarget && preference.CapacityReservationTarget.CapacityReservationId != nil {
		target.reservationIDs = []string{*preference.CapacityReservationTarget.CapacityReservationId}
	}
	return target, nil
}
