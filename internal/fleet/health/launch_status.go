package health

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// readLaunchStatus asks only about active reservations, since AWS calls every other one unlaunchable.
// It gives the status only for UltraServers.
func (c *check) readLaunchStatus(ctx context.Context) error {
	isActive := func(r reservation.Reservation) bool { return r.State == reservation.Active }
	if !slices.ContainsFunc(c.listing.All, isActive) {
		return nil
	}
	client, err := survey.Client(ctx, c.region, awsconfig.EC2, ec2.NewFromConfig)
	if err != nil {
		return err
	}
	pages := ec2.NewDescribeCapacityReservationsPaginator(client, &ec2.DescribeCapacityReservationsInput{
		MaxResults: new(int32(1000)),
		Filters:    []types.Filter{{Name: new("state"), Values: []string{string(reservation.Active)}}},
	})
	return survey.EachPage(ctx, pages, func(page *ec2.DescribeCapacityReservationsOutput) {
		for _, r := range page.CapacityReservations {
			if r.LaunchStatus == types.CapacityReservationLaunchStatusUnlaunchable {
				c.unlaunchable[aws.ToString(r.CapacityReservationId)] = true
			}
		}
	})
}
