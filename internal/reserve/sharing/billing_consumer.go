package sharing

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// Received reads the consumer's side.
func (b Billing) Received(ctx context.Context, known Bill) (Bill, error) {
	err := b.checkAccount(known.Consumer)
	if err != nil {
		return known, err
	}
	bill, err := b.Reservations.BillingReceived(ctx, known.ReservationID)
	if err != nil {
		return known, err
	}
	r, err := b.refresh(ctx, Bill{ReservationID: known.ReservationID, Status: cmp.Or(known.Status, bill.Status)})
	if err != nil {
		return known, err
	}
	// A consumer also stops seeing a reservation that is no longer shared, but that revokes the request.
	unlisted := r.State == reservation.Missing
	vanishedByEnding := bill.Status == reservation.BillingAccepted || known.Status == reservation.BillingEnded
	if r.State.Ended() && (!unlisted || vanishedByEnding) {
		bill.Status, bill.Expires = reservation.BillingEnded, time.Time{}
	}
	bill.Owner, bill.Consumer = cmp.Or(bill.Owner, known.Owner), b.Reservations.Account
	return bill, nil
}

// AcceptanceNotice is for a plan that takes a bill on. The ID is empty while it is not known.
func AcceptanceNotice(id string) *reservation.Problem {
	return reservation.Problemf("", "This account will pay for the idle slots of "+cmp.Or(id, "a shared reservation"),
		"That is every slot that no account uses, however large its owner makes it, and any charge for cancelling it. "+
			"Only the owner can take the bill back.")
}

// StillPayingNotice is for a plan that forgets an acceptance. It is nil if this account does not pay.
func StillPayingNotice(have Bill) *reservation.Problem {
	if have.Status != reservation.BillingAccepted {
		return nil
	}
	return reservation.Problemf("", "Destroying the accepter does not end the bill for "+have.ReservationID,
		"Account %s pays for its idle slots until account %s destroys its capacity_billing_assignment, "+
			"or stops sharing it.",
		have.Consumer, have.Owner)
}

// OtherAccountNotice is for a plan whose credentials are not of the account that accepted.
func OtherAccountNotice(have Bill, account string) *reservation.Problem {
	return reservation.Problemf("", "The accepter for "+have.ReservationID+" moves to account "+account,
		"It was made in account %s, so it is replaced. The apply fails unless the owner has assigned the bill to %s. "+
			"If the bill is not meant to move, plan again with the credentials of %[1]s.", have.Consumer, account)
}

// DecideAcceptance says whether an apply is to accept again, and what a plan must tell of it. It makes no call.
func DecideAcceptance(have Bill) (accept bool, notice *reservation.Problem) {
	switch have.Status {
	case reservation.BillingAccepted:
		return false, nil
	case reservation.BillingEnded:
		return false, reservationEnded(have)
	case reservation.BillingPending:
		return true, AcceptanceNotice(have.ReservationID)
	}
	return true, reservation.Problemf("", "This account no longer pays for the idle slots of "+have.ReservationID,
		"The request %s. This accepts a new one, and fails if the owner has sent none. "+
			"If the owner is to pay, remove this resource.", whatHappened(have.Status))
}

// Accept waits for the owner's request, and accepts it.
func (b Billing) Accept(ctx context.Context, id string) (Bill, error) {
	listing, err := b.Reservations.ByID(ctx, id)
	if err != nil {
		return Bill{}, err
	}
	if listing.Find(id).Owner == b.Reservations.Account {
		return Bill{}, reservation.Problemf("reservation_id", "The owner cannot accept its own request",
			"%s belongs to this account, %s. Give this resource the consumer's provider.", id, b.Reservations.Account)
	}

	read := func() (Bill, error) { return b.Reservations.BillingReceived(ctx, id) }
	done := func(bill Bill) bool { return bill.Status == reservation.BillingAccepted }
	var bill Bill
	err = b.Shares.clock.Until(ctx, invitationLimit, func() (bool, error) {
		var err error
		bill, err = read()
		return bill.Status.Stands(), err
	})
	if errors.Is(err, poll.ErrTimeout) {
		return bill, b.nothingToAccept(bill)
	}
	if err != nil || done(bill) {
		return bill, err
	}

	_, err = b.carryOut(ctx, billingCall{
		read: read, done: done, patience: lagLimit, send: func() error { return b.Reservations.AcceptBilling(ctx, id) },
	})
	bill.Status, bill.Expires = reservation.BillingAccepted, time.Time{}
	return bill, err
}

func (b Billing) nothingToAccept(bill Bill) error {
	cause := "The last one " + whatHappened(bill.Status) + "."
	if bill.Status == reservation.BillingMissing {
		cause = "Check that the owner's capacity_billing_assignment names this account and region."
	}
	how := "applies its capacity_billing_assignment"
	if bill.Status == reservation.BillingRejected {
		how += " with -replace"
	}
	return reservation.Problemf("reservation_id", "There is no request to accept for "+bill.ReservationID,
		"None is waiting for account %s in %s. %s\n\n"+
			"Apply this within 12 hours after the owner %s, or remove this resource.",
		b.Reservations.Account, b.Reservations.Region, cause, how)
}
