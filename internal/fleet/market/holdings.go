package market

import (
	"context"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// addReservations counts those that are shared with the account too, as the gate does.
func addReservations(ctx context.Context, access awsconfig.Access, request *advice.Request) error {
	const source = "the account's reservations"
	client, err := reservationsIn(ctx, access, request.Pool.Region)
	if err != nil {
		return err
	}
	listing, err := client.List(ctx)
	if err != nil {
		return err
	}
	request.HeldFrom = append(request.HeldFrom, source)
	for _, held := range client.Select(listing, reservation.Filter{}) {
		request.TakenNames = append(request.TakenNames, held.Name())
		end := held.End
		// A request that is being cancelled is billed to the end of its commitment.
		if held.State == reservation.Cancelling {
			end = held.CommitmentEnd
		}
		request.Held = append(request.Held, advice.Holding{
			ID:           held.ID,
			InstanceType: held.InstanceType,
			Count:        float64(held.Size()),
			Zone:         held.Zone,
			ZoneID:       held.ZoneID,
			Start:        unlessZero(held.Start),
			End:          unlessZero(end),
			Source:       source,
			Kind:         string(held.Kind),
		})
	}
	return nil
}

func unlessZero(at time.Time) *time.Time {
	if at.IsZero() {
		return nil
	}
	return new(at.UTC())
}

// addReservedInstances counts the zonal ones. A regional one holds no capacity.
func addReservedInstances(ctx context.Context, access awsconfig.Access, request *advice.Request) error {
	const source = "the account's zonal Reserved Instances"
	cfg, err := access.Config(ctx, awsconfig.EC2, request.Pool.Region)
	if err != nil {
		return err
	}
	reply, err := ec2.NewFromConfig(cfg).DescribeReservedInstances(ctx, &ec2.DescribeReservedInstancesInput{})
	if err != nil {
		return err
	}
	request.HeldFrom = append(request.HeldFrom, source)
	for _, held := range reply.ReservedInstances {
		isLive := held.State == types.ReservedInstanceStateActive ||
			held.State == types.ReservedInstanceStatePaymentPending
		if !isLive || aws.ToString(held.AvailabilityZone) == "" {
			continue
		}
		request.Held = append(request.Held, advice.Holding{
			ID:           aws.ToString(held.ReservedInstancesId),
			InstanceType: string(held.InstanceType),
			Count:        float64(aws.ToInt32(held.InstanceCount)),
			Zone:         aws.ToString(held.AvailabilityZone),
			Start:        held.Start,
			End:          held.End,
			Source:       source,
			Kind:         string(inventory.ReservedInstance),
		})
	}
	return nil
}
