package health

import (
	"cmp"
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
)

// aim is what an Auto Scaling group launches, and the reservations that it names.
type aim struct{ instanceTypes, reservations []string }

func (a aim) unknown() bool { return len(a.instanceTypes)+len(a.reservations) == 0 }

func (c *check) aimOf(ctx context.Context, client *autoscaling.Client, name string) (found aim, err error) {
	reply, err := client.DescribeAutoScalingGroups(ctx, &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{name}})
	if err != nil || len(reply.AutoScalingGroups) == 0 {
		return found, err
	}
	group := reply.AutoScalingGroups[0]
	if spec := group.CapacityReservationSpecification; spec != nil && spec.CapacityReservationTarget != nil {
		found.reservations = spec.CapacityReservationTarget.CapacityReservationIds
	}
	template := group.LaunchTemplate
	if mixed := group.MixedInstancesPolicy; mixed != nil && mixed.LaunchTemplate != nil {
		template = mixed.LaunchTemplate.LaunchTemplateSpecification
		for _, override := range mixed.LaunchTemplate.Overrides {
			if override.InstanceType != nil {
				found.instanceTypes = append(found.instanceTypes, *override.InstanceType)
			}
		}
	}
	if template == nil {
		return found, nil
	}
	err = c.readTemplate(ctx, template.LaunchTemplateId, cmp.Or(aws.ToString(template.Version), "$Default"), &found)
	return found, err
}

func (c *check) readTemplate(ctx context.Context, id *string, version string, into *aim) error {
	client, err := survey.Client(ctx, c.region, awsconfig.EC2, ec2.NewFromConfig)
	if err != nil {
		return err
	}
	reply, err := client.DescribeLaunchTemplateVersions(ctx, &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: id, Versions: []string{version}})
	if err != nil || len(reply.LaunchTemplateVersions) == 0 || reply.LaunchTemplateVersions[0].LaunchTemplateData == nil {
		return err
	}
	data := reply.LaunchTemplateVersions[0].LaunchTemplateData
	if len(into.instanceTypes) == 0 && data.InstanceType != "" {
		into.instanceTypes = []string{string(data.InstanceType)}
	}
	if spec := data.CapacityReservationSpecification; spec != nil && spec.CapacityReservationTarget != nil && spec.CapacityReservationTarget.CapacityReservationId != nil {
		into.reservations = append(into.reservations, *spec.CapacityReservationTarget.CapacityReservationId)
	}
	return nil
}
