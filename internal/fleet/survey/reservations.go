package survey

import (
	"cmp"
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ram"
	ramtypes "github.com/aws/aws-sdk-go-v2/service/ram/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// Name is a slice's name, this provider's, or the one that the console shows. It is empty without one.
func Name(r reservation.Reservation) string {
	return cmp.Or(r.Tags[reservation.TagSlice], r.Name(), r.Tags["Name"])
}

// IsSlice is true of what a topology split off.
func IsSlice(r reservation.Reservation) bool { return r.Tags[reservation.TagSlice] != "" }

// Payer is the account that is billed for a reservation's idle slots, and for cancelling it.
func Payer(r reservation.Reservation) string { return cmp.Or(r.IdleBilledTo, r.Owner) }

// Subject starts a sentence about a reservation.
func Subject(r reservation.Reservation) string {
	if r.InstanceType == "" {
		return "It"
	}
	name := cmp.Or(Name(r), r.ID)
	if IsSlice(r) {
		name = "The slice " + name
	}
	return fmt.Sprintf("%s (%s, %s)", name, r.InstanceType, r.Zone)
}

// Remedy sends the reader to the owner of another account's reservation, who alone can change it.
func (r *Region) Remedy(of reservation.Reservation, remedy string) string {
	if of.Owner == "" || of.Owner == r.Account {
		return remedy
	}
	return fmt.Sprintf("Tell its owner, account %s. %s", of.Owner, remedy)
}

// CouldShare is true only of a reservation that is known not to be shared yet.
// The answer only words a remedy, so an account that may not ask RAM has no gap.
func (r *Region) CouldShare(of reservation.Reservation) bool {
	isPlainlyShared := of.Owner != r.Account || of.IdleBilledTo != ""
	if isPlainlyShared || of.Tenancy != "default" {
		return false
	}
	shared, err := r.sharedOut()
	return err == nil && !shared[of.ARN]
}

// listSharedOut returns the ARNs of the reservations that are in one of the account's shares.
func (r *Region) listSharedOut(ctx context.Context) (map[string]bool, error) {
	client, err := Client(ctx, r, awsconfig.RAM, ram.NewFromConfig)
	if err != nil {
		return nil, err
	}
	pages := ram.NewListResourcesPaginator(client, &ram.ListResourcesInput{
		ResourceOwner: ramtypes.ResourceOwnerSelf,
		ResourceType:  new("ec2:CapacityReservation"),
	})
	shared := map[string]bool{}
	err = EachPage(ctx, pages, func(page *ram.ListResourcesOutput) {
		for _, resource := range page.Resources {
			shared[aws.ToString(resource.Arn)] = true
		}
	})
	return shared, err
}
