package sharing

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ram"
	"github.com/aws/aws-sdk-go-v2/service/ram/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

const (
	invitationLimit = 2 * time.Minute
	// accessLimit is how long a consumer waits for the reservations of a share that it has accepted.
	accessLimit = 5 * time.Minute
)

// Received reads another account's share, as it reaches this one.
func (w Whole) Received(ctx context.Context, arn string) (Held, error) {
	found, err := w.Shares.find(ctx, &ram.GetResourceSharesInput{ResourceOwner: types.ResourceOwnerOtherAccounts, ResourceShareArns: []string{arn}})
	if err == nil && len(found) == 0 {
		err = ErrNotFound
	}
	if err != nil {
		return Held{}, err
	}
	share := found[0]
	pages := ram.NewListResourcesPaginator(w.Shares.ram, &ram.ListResourcesInput{ResourceOwner: types.ResourceOwnerOtherAccounts, ResourceShareArns: []string{arn}})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return Held{}, awsconfig.Brief(err)
		}
		for _, resource := range page.Resources {
			share.Reservations = append(share.Reservations, aws.ToString(resource.Arn))
		}
	}
	listing, err := w.Reservations.ByID(ctx, share.Reservations...)
	return hold(share, listing), err
}

// Accept waits for a share's invitation and accepts it. Inside an organization there is none, and it only waits for the share.
func (w Whole) Accept(ctx context.Context, arn string) (held Held, err error) {
	var statuses []types.ResourceShareInvitationStatus
	err = w.Shares.clock.Until(ctx, invitationLimit, func() (bool, error) {
		var err error
		if held, err = w.Received(ctx, arn); !errors.Is(err, ErrNotFound) {
			return true, err
		}
		statuses, err = w.Shares.acceptPending(ctx, arn)
		return false, err
	})
	if err == nil {
		return w.awaitAccess(ctx, held), nil
	}
	if !errors.Is(err, poll.ErrTimeout) {
		return held, err
	}
	cause := "No invitation has arrived. Check that the share names this account, and is in this region."
	if slices.Contains(statuses, types.ResourceShareInvitationStatusExpired) || slices.Contains(statuses, types.ResourceShareInvitationStatusRejected) {
		cause = "Its invitation was rejected, or has expired after 7 days. Apply the owner's configuration again to send a new one."
	}
	return held, reservation.Problemf("share_arn", "The share does not reach this account", "%s", cause)
}

// awaitAccess waits for a share's reservations, which AWS gives a consumer some minutes after the share itself.
// The share is accepted by now, so whatever ends the wait is a warning.
func (w Whole) awaitAccess(ctx context.Context, held Held) Held {
	reached := func() bool { return len(held.Reservations) > 0 && len(held.ZoneIDs) == len(held.Reservations) }
	err := w.Shares.clock.Until(ctx, accessLimit, func() (bool, error) {
		if reached() {
			return true, nil
		}
		now, err := w.Received(ctx, held.ARN)
		if err == nil {
			held = now
		}
		return reached(), err
	})
	if err != nil {
		held.Delay = reservation.Problemf("", "The share gives no reservation yet",
			"%s is accepted, and this account cannot see its reservations (the wait ended: %v). AWS can take some minutes, "+
				"or the share may be empty. A capacity_group that uses reservation_arns lacks them until a later apply.", held.ARN, err)
	}
	return held
}

func (c *Client) acceptPending(ctx context.Context, arn string) (statuses []types.ResourceShareInvitationStatus, err error) {
	for pages := ram.NewGetResourceShareInvitationsPaginator(c.ram, &ram.GetResourceShareInvitationsInput{ResourceShareArns: []string{arn}}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if unknown(err) {
			break
		}
		if err != nil {
			return nil, awsconfig.Brief(err)
		}
		for _, invitation := range page.ResourceShareInvitations {
			if statuses = append(statuses, invitation.Status); invitation.Status != types.ResourceShareInvitationStatusPending {
				continue
			}
			_, err := c.ram.AcceptResourceShareInvitation(ctx, &ram.AcceptResourceShareInvitationInput{ClientToken: token(), ResourceShareInvitationArn: invitation.ResourceShareInvitationArn})
			if err != nil && awsconfig.Code(err) != "ResourceShareInvitationAlreadyAcceptedException" {
				return nil, awsconfig.Brief(err)
			}
		}
	}
	return statuses, nil
}
