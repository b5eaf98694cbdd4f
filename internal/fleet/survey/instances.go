package survey

import (
	"cmp"
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
)

// Instance is a pending or running instance.
type Instance struct {
	ID, Type, Zone, Platform, Tenancy string
	// Lifecycle is empty on demand, and otherwise such as spot or capacity-block.
	Lifecycle     string
	ReservationID string
}

func (r *Region) listInstances(ctx context.Context) ([]Instance, error) {
	client, err := Client(ctx, r, awsconfig.EC2, ec2.NewFromConfig)
	if err != nil {
		return nil, err
	}
	pages := ec2.NewDescribeInstancesPaginator(client, &ec2.DescribeInstancesInput{
		MaxResults: new(int32(1000)),
		Filters:    []types.Filter{{Name: new("instance-state-name"), Values: []string{"pending", "running"}}},
	})
	var all []Instance
	err = EachPage(ctx, pages, func(page *ec2.DescribeInstancesOutput) {
		// What EC2 calls a reservation here is one launch.
		for _, launch := range page.Reservations {
			for _, instance := range launch.Instances {
				all = append(all, newInstance(instance))
			}
		}
	})
	return all, err
}

func newInstance(i types.Instance) Instance {
	placement := cmp.Or(i.Placement, &types.Placement{})
	return Instance{
		ID:            aws.ToString(i.InstanceId),
		Type:          string(i.InstanceType),
		Zone:          aws.ToString(placement.AvailabilityZone),
		Platform:      cmp.Or(aws.ToString(i.PlatformDetails), "Linux/UNIX"),
		Tenancy:       cmp.Or(string(placement.Tenancy), "default"),
		Lifecycle:     string(i.InstanceLifecycle),
		ReservationID: aws.ToString(i.CapacityReservationId),
	}
}
