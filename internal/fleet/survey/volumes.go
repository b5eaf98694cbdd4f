package survey

import (
	"context"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/price"
)

// Volume is an EBS volume.
type Volume struct {
	price.Volume
	ID         string
	Unattached bool
	// Managed is true where a service owns it.
	Managed bool
	// OwnPricing is true on an Outpost or in several zones, where the region's prices do not apply.
	OwnPricing bool
	Created    time.Time
	Tags       map[string]string
}

func (r *Region) listVolumes(ctx context.Context) ([]Volume, error) {
	client, err := Client(ctx, r, awsconfig.EC2, ec2.NewFromConfig)
	if err != nil {
		return nil, err
	}
	pages := ec2.NewDescribeVolumesPaginator(client, &ec2.DescribeVolumesInput{MaxResults: new(int32(500))})
	var all []Volume
	err = EachPage(ctx, pages, func(page *ec2.DescribeVolumesOutput) {
		for _, volume := range page.Volumes {
			all = append(all, newVolume(volume))
		}
	})
	return all, err
}

func newVolume(v types.Volume) Volume {
	tags := map[string]string{}
	for _, tag := range v.Tags {
		tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	return Volume{
		Volume: price.Volume{
			Type:       string(v.VolumeType),
			GiB:        int(aws.ToInt32(v.Size)),
			IOPS:       int(aws.ToInt32(v.Iops)),
			Throughput: int(aws.ToInt32(v.Throughput)),
		},
		ID:         aws.ToString(v.VolumeId),
		Unattached: v.State == types.VolumeStateAvailable,
		Managed:    v.Operator != nil && aws.ToBool(v.Operator.Managed),
		OwnPricing: aws.ToString(v.OutpostArn) != "" || v.MultiAvailabilityZoneConfiguration != nil,
		Created:    aws.ToTime(v.CreateTime),
		Tags:       tags,
	}
}
