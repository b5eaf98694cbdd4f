package market

import (
	"context"
	"fmt"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

func addHoldings(ctx context.Context, access awsconfig.Access, request *advice.Request) error {
	client, err := reservationsIn(ctx, access, request.Pool.Region)
	if err != nil {
		return err
	}
	listing, err := client.List(ctx)
	if err != nil {
		return err
	}
	source := fmt.Sprintf("the account's reservations in %s", request.Pool.Region)
	request.HeldFrom = append(request.HeldFrom, source)
	for _, held := range client.Select(listing, reservation.Filter{}) {
		holding := advice.Holding{ID: held.ID, InstanceType: held.InstanceType, Count: float64(held.Size()), Zone: held.Zone, Source: source}
		if !held.Start.IsZero() {
			holding.Start = &held.Start
		}
		if !held.End.IsZero() {
			holding.End = &held.End
		}
		request.Held = append(request.Held, holding)
	}
	return nil
}
