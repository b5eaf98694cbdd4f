package reservation

import (
	"context"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"golang.org/x/time/rate"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
)

// The calls that move the bill for a reservation's idle slots. They take no token, so each is sent once, and the
// caller reads the request to learn what came of it.

const (
	// AWS allows one assignment every two seconds, and one revocation.
	billingCallsPerSecond = 0.45
	billingRequestLife    = 12 * time.Hour
)

// BillingStatus is AWS's status of a billing request, or one of the last two here.
type BillingStatus string

// The statuses.
const (
	BillingPending   BillingStatus = "pending"
	BillingAccepted  BillingStatus = "accepted"
	BillingRejected  BillingStatus = "rejected"
	BillingExpired   BillingStatus = "expired"
	BillingCancelled BillingStatus = "cancelled"
	BillingRevoked   BillingStatus = "revoked"
	// BillingMissing means that AWS lists no request. It drops one a day after it is cancelled, expired or revoked.
	BillingMissing BillingStatus = "missing"
	// BillingEnded means that the reservation has ended, and has no idle slots to pay for.
	BillingEnded BillingStatus = "ended"
)

// Stands is true of a request that keeps another from being sent.
func (s BillingStatus) Stands() bool { return s == BillingPending || s == BillingAccepted }

// BillingRequest asks a consumer to pay for a reservation's idle slots. AWS keeps only the latest.
type BillingRequest struct {
	ReservationID, Owner, Consumer string
	Status                         BillingStatus
	// Expires is set while it is pending.
	Expires time.Time
}

// BillingSent reads the request that this account has sent for one of its reservations.
func (c *Client) BillingSent(ctx context.Context, id string) (BillingRequest, error) {
	return c.billingRequest(ctx, id, types.CallerRoleOdcrOwner)
}

// BillingReceived reads the request that a reservation's owner has sent to this account.
func (c *Client) BillingReceived(ctx context.Context, id string) (BillingRequest, error) {
	return c.billingRequest(ctx, id, types.CallerRoleUnusedReservationBillingOwner)
}

func (c *Client) billingRequest(ctx context.Context, id string, role types.CallerRole) (BillingRequest, error) {
	missing := BillingRequest{ReservationID: id, Status: BillingMissing}
	input := &ec2.DescribeCapacityReservationBillingRequestsInput{Role: role, CapacityReservationIds: []string{id}}
	for pages := ec2.NewDescribeCapacityReservationBillingRequestsPaginator(c.ec2, input); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if strings.HasPrefix(awsconfig.Code(err), "InvalidCapacityReservationId.") {
			break
		}
		if err != nil {
			return missing, awsconfig.Brief(err)
		}
		for _, listed := range page.CapacityReservationBillingRequests {
			if aws.ToString(listed.CapacityReservationId) == id {
				return convertBilling(listed), nil
			}
		}
	}
	return missing, nil
}

func convertBilling(in types.CapacityReservationBillingRequest) BillingRequest {
	request := BillingRequest{
		ReservationID: aws.ToString(in.CapacityReservationId),
		Owner:         aws.ToString(in.RequestedBy),
		Consumer:      aws.ToString(in.UnusedReservationBillingOwnerId),
		Status:        BillingStatus(in.Status),
	}
	if request.Status == BillingPending && in.LastUpdateTime != nil {
		request.Expires = in.LastUpdateTime.Add(billingRequestLife)
	}
	return request
}

func (c *Client) waitForTurn(ctx context.Context, limiter *rate.Limiter) error {
	now := c.clock.Now()
	return c.clock.Sleep(ctx, limiter.ReserveN(now, 1).DelayFrom(now))
}

// RequestBilling asks a consumer to pay.
func (c *Client) RequestBilling(ctx context.Context, id, consumer string) error {
	err := c.waitForTurn(ctx, c.assignments)
	if err != nil {
		return err
	}
	_, err = c.ec2.AssociateCapacityReservationBillingOwner(ctx, &ec2.AssociateCapacityReservationBillingOwnerInput{
		CapacityReservationId: &id, UnusedReservationBillingOwnerId: &consumer,
	}, once)
	return awsconfig.Brief(err)
}

// RevokeBilling cancels a request that is pending, or revokes one that was accepted.
func (c *Client) RevokeBilling(ctx context.Context, id, consumer string) error {
	defer c.forget()
	err := c.waitForTurn(ctx, c.revocations)
	if err != nil {
		return err
	}
	_, err = c.ec2.DisassociateCapacityReservationBillingOwner(ctx,
		&ec2.DisassociateCapacityReservationBillingOwnerInput{
			CapacityReservationId: &id, UnusedReservationBillingOwnerId: &consumer,
		}, once)
	return awsconfig.Brief(err)
}

// AcceptBilling makes this account pay.
func (c *Client) AcceptBilling(ctx context.Context, id string) error {
	defer c.forget()
	input := &ec2.AcceptCapacityReservationBillingOwnershipInput{CapacityReservationId: &id}
	_, err := c.ec2.AcceptCapacityReservationBillingOwnership(ctx, input, once)
	return awsconfig.Brief(err)
}
