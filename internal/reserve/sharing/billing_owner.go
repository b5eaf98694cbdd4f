package sharing

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ram"
	"github.com/aws/aws-sdk-go-v2/service/ram/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// shareLimit is how long to wait for a share that the same apply may be making.
const shareLimit = 30 * time.Second

// Assigned reads the owner's side. A request that stands is shown whoever it is to, so that a change outside is drift.
func (b Billing) Assigned(ctx context.Context, known Bill) (Bill, error) {
	err := b.checkAccount(known.Owner)
	if err != nil {
		return known, err
	}
	r, err := b.refresh(ctx, known)
	if err != nil {
		return known, err
	}
	bill, err := b.Reservations.BillingSent(ctx, known.ReservationID)
	if err != nil {
		return known, err
	}
	isAnothers := known.Consumer != "" && bill.Consumer != known.Consumer
	if isAnothers && !bill.Status.Stands() {
		bill.Consumer, bill.Status = known.Consumer, reservation.BillingMissing
	}
	// The consumer of a reservation that is still cancelling pays the charge for that.
	stillBilled := r.State == reservation.Cancelling && bill.Status.Stands()
	if !r.State.Live() && !stillBilled {
		bill.Status, bill.Expires = reservation.BillingEnded, time.Time{}
	}
	bill.Owner = b.Reservations.Account
	return bill, nil
}

// DecideAssignment says whether an apply is to send a request, and what a plan must tell of it. It makes no call.
// The consumer is empty while it is not known.
func DecideAssignment(have Bill, consumer string) (send bool, notice *reservation.Problem) {
	id := have.ReservationID
	switch {
	case have.Status == reservation.BillingEnded:
		return false, reservationEnded(have)
	case consumer == "":
		return true, reservation.Problemf("account_id", "The account to bill for "+id+" is not known until apply",
			"If it is not %s, the owner pays for the idle slots until the new account accepts.", have.Consumer)
	case consumer != have.Consumer && have.Status.Stands():
		return true, reservation.Problemf("account_id", TakesBillBack(id, have.Consumer),
			"The owner pays for its idle slots until the new account accepts.")
	case consumer != have.Consumer:
		return true, nil
	case have.Status == reservation.BillingAccepted:
		return false, nil
	case have.Status == reservation.BillingPending:
		return false, reservation.Problemf("", "Account "+consumer+" has yet to accept the bill for "+id,
			"The owner pays for its idle slots until a capacity_billing_accepter is applied there. "+
				"The request expires at %s, and the next apply after that sends another.",
			have.Expires.UTC().Format(time.RFC3339))
	case have.Status == reservation.BillingRejected:
		return false, reservation.Problemf("", "Account "+consumer+" has rejected the bill for "+id,
			"The owner pays for its idle slots. To ask again, apply with -replace on this resource. Otherwise remove it.")
	}
	return true, reservation.Problemf("", "The owner is paying for the idle slots of "+id,
		"The request to account %s %s. This sends another, which it must accept within 12 hours.",
		consumer, whatHappened(have.Status))
}

// Assign asks a consumer to pay, unless it has been asked already.
// previous is the account that the plan showed it being taken from, or is empty.
func (b Billing) Assign(ctx context.Context, id, consumer, previous string) (Bill, error) {
	r, err := b.findAssignable(ctx, id, consumer)
	if err != nil {
		return Bill{}, err
	}
	read := func() (Bill, error) { return b.Reservations.BillingSent(ctx, id) }
	done := func(bill Bill) bool { return bill.Status.Stands() && bill.Consumer == consumer }
	current, err := read()
	if err != nil || done(current) {
		return current, err
	}
	if current.Status.Stands() && current.Consumer != previous {
		return current, reservation.Problemf("account_id", "The bill for "+id+" is already assigned",
			"The request to account %s is %s, and AWS bills one consumer at a time. Nothing was changed.\n\n"+
				"Destroy the capacity_billing_assignment that made it. If there is none, import it here with the ID %q, "+
				"and the next apply moves the bill.", current.Consumer, current.Status, id)
	}

	outside, err := b.awaitShare(ctx, r, consumer)
	if err != nil {
		return current, err
	}
	note := ""
	if current.Status.Stands() {
		err = b.Revoke(ctx, current)
		if err != nil {
			return current, err
		}
		note = fmt.Sprintf("The bill was already taken back from account %s, so the owner now pays.", previous)
	}

	send := func() error { return b.Reservations.RequestBilling(ctx, id, consumer) }
	call := billingCall{send: send, read: read, done: done}
	if !outside && r.Kind != reservation.Block {
		call.patience = accessLimit
	}
	bill, err := b.carryOut(ctx, call)
	if err != nil {
		return bill, reservation.WithNote(explainRefusal(err, consumer, outside), note)
	}
	if !done(bill) {
		bill = Bill{ReservationID: id, Owner: r.Owner, Consumer: consumer, Status: reservation.BillingPending}
	}
	return bill, nil
}

func explainRefusal(err error, consumer string, outside bool) error {
	switch {
	case !isRefusal(err):
		return err
	case outside:
		return reservation.Problemf("account_id", "Account "+consumer+" seems to have another payer",
			"AWS assigns a bill only to an account under the same payer, and this one is shared with as an outsider. "+
				"The owner goes on paying. If the payer is the same, have the share accepted first.\n\n%v", err)
	}
	return reservation.Problemf("account_id", "AWS refused to assign the bill",
		"The share must have reached account %s, and it must be under the same payer. The owner goes on paying.\n\n%v",
		consumer, err)
}

func (b Billing) findAssignable(ctx context.Context, id, consumer string) (reservation.Reservation, error) {
	listing, err := b.Reservations.AwaitByID(ctx, []string{id}, lagLimit, func(l reservation.Listing) bool {
		state := l.Find(id).State
		return state != reservation.Missing && state != reservation.Pending
	})
	r := listing.Find(id)
	if err != nil && !errors.Is(err, poll.ErrTimeout) {
		return r, err
	}
	refuse := func(argument, reason string) error {
		return reservation.Problemf(argument, "This bill cannot be assigned", "%s %s. Nothing was changed.", id, reason)
	}
	switch {
	case r.State == reservation.Missing:
		return r, refuse("reservation_id", "is not among this account's reservations in "+b.Reservations.Region)
	case r.Owner != b.Reservations.Account:
		return r, refuse("reservation_id", "belongs to account "+r.Owner+". Give this resource the owner's provider")
	case consumer == r.Owner:
		return r, refuse("account_id", "belongs to that account, which pays already. Name one of its consumers")
	case r.State != reservation.Active && r.State != reservation.Scheduled:
		return r, refuse("reservation_id", fmt.Sprintf("is %s, and AWS shares only what is active or scheduled", r.State))
	}
	return r, nil
}

// awaitShare fails unless some share could give the consumer the reservation. It says whether that is as an outsider.
func (b Billing) awaitShare(ctx context.Context, r reservation.Reservation, consumer string) (outside bool, err error) {
	err = b.Shares.clock.Until(ctx, shareLimit, func() (bool, error) {
		shares, err := b.Shares.holding(ctx, r.ARN)
		shared := false
		for _, share := range shares {
			// RAM does not say who is in an OU, so AWS is left to judge those.
			toGroup := slices.ContainsFunc(share.Principals, isGroup)
			shared = shared || toGroup || slices.Contains(share.Principals, consumer)
			outside = outside || slices.Contains(share.outsiders, consumer)
		}
		return shared, err
	})
	if errors.Is(err, poll.ErrTimeout) {
		err = reservation.Problemf("account_id", r.ID+" is not shared with account "+consumer,
			"AWS bills only a consumer that can use the reservation. Nothing was changed.\n\n"+
				"If that account is to pay, name it in the slice's share_with, or in a capacity_share that this resource "+
				"has in depends_on. If the owner is to pay, remove this capacity_billing_assignment and the consumer's "+
				"capacity_billing_accepter, and apply again.")
	}
	return outside, err
}

// holding reads the principals of the account's shares that have a reservation.
func (c *Client) holding(ctx context.Context, reservationARN string) ([]Share, error) {
	var shares []Share
	pages := ram.NewGetResourceShareAssociationsPaginator(c.ram, &ram.GetResourceShareAssociationsInput{
		AssociationType: types.ResourceShareAssociationTypeResource, ResourceArn: &reservationARN,
	})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if unknown(err) {
			break
		}
		if err != nil {
			return nil, awsconfig.Brief(err)
		}
		for _, association := range page.ResourceShareAssociations {
			if association.Status != types.ResourceShareAssociationStatusAssociated {
				continue
			}
			share := Share{ARN: aws.ToString(association.ResourceShareArn), failures: map[string]string{}}
			err := c.readAssociations(ctx, &share)
			if err != nil {
				return nil, err
			}
			shares = append(shares, share)
		}
	}
	return shares, nil
}

// Revoke takes the bill back from one consumer. There is nothing to do if unsharing, or an end, has done so already.
func (b Billing) Revoke(ctx context.Context, known Bill) error {
	err := b.checkAccount(known.Owner)
	if err != nil {
		return err
	}
	id := known.ReservationID
	read := func() (Bill, error) {
		listing, err := b.Reservations.ByID(ctx, id)
		if err != nil {
			return Bill{}, err
		}
		if listing.Find(id).State.Ended() {
			return Bill{Status: reservation.BillingEnded}, nil
		}
		return b.Reservations.BillingSent(ctx, id)
	}
	done := func(bill Bill) bool { return !bill.Status.Stands() || bill.Consumer != known.Consumer }
	current, err := read()
	if err != nil || done(current) {
		return err
	}
	_, err = b.carryOut(ctx, billingCall{
		read: read, done: done, send: func() error { return b.Reservations.RevokeBilling(ctx, id, known.Consumer) },
	})
	return err
}
