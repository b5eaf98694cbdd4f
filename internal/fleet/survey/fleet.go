package survey

import (
	"cmp"
	"context"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/price"
)

// Instance is a pending or running instance.
type Instance struct {
	ID, Type, Zone, Platform, Tenancy string
	// Lifecycle is empty on demand, and otherwise such as spot or capacity-block.
	Lifecycle     string
	ReservationID string
}

// Volume is an EBS volume.
type Volume struct {
	price.Volume
	ID         string
	Unattached bool
	// Managed is true where a service owns it, and Unusual where the region's prices do not apply to it.
	Managed, Unusual bool
	Created          time.Time
	Tags             map[string]string
}

func (r *Region) instances(ctx context.Context) (all []Instance, err error) {
	client, err := Client(ctx, r, awsconfig.EC2, ec2.NewFromConfig)
	if err != nil {
		return nil, err
	}
	input := &ec2.DescribeInstancesInput{MaxResults: new(int32(1000)), Filters: []types.Filter{{Name: new("instance-state-name"), Values: []string{"pending", "running"}}}}
	err = Each(ctx, ec2.NewDescribeInstancesPaginator(client, input), func(page *ec2.DescribeInstancesOutput) {
		for _, launch := range page.Reservations {
			for _, i := range launch.Instances {
				placement := cmp.Or(i.Placement, &types.Placement{})
				all = append(all, Instance{
					ID: aws.ToString(i.InstanceId), Type: string(i.InstanceType), Zone: aws.ToString(placement.AvailabilityZone),
					Platform: cmp.Or(aws.ToString(i.PlatformDetails), "Linux/UNIX"), Tenancy: cmp.Or(string(placement.Tenancy), "default"),
					Lifecycle: string(i.InstanceLifecycle), ReservationID: aws.ToString(i.CapacityReservationId),
				})
			}
		}
	})
	return all, err
}

func (r *Region) volumes(ctx context.Context) (all []Volume, err error) {
	client, err := Client(ctx, r, awsconfig.EC2, ec2.NewFromConfig)
	if err != nil {
		return nil, err
	}
	err = Each(ctx, ec2.NewDescribeVolumesPaginator(client, &ec2.DescribeVolumesInput{MaxResults: new(int32(500))}), func(page *ec2.DescribeVolumesOutput) {
		for _, v := range page.Volumes {
			volume := Volume{
				Volume: price.Volume{Type: string(v.VolumeType), GiB: int(aws.ToInt32(v.Size)), IOPS: int(aws.ToInt32(v.Iops)), Throughput: int(aws.ToInt32(v.Throughput))},
				ID:     aws.ToString(v.VolumeId), Unattached: v.State == types.VolumeStateAvailable, Created: aws.ToTime(v.CreateTime), Tags: map[string]string{},
				Managed: v.Operator != nil && aws.ToBool(v.Operator.Managed), Unusual: aws.ToString(v.OutpostArn) != "" || v.MultiAvailabilityZoneConfiguration != nil,
			}
			for _, tag := range v.Tags {
				volume.Tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
			}
			all = append(all, volume)
		}
	})
	return all, err
}
