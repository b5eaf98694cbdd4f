package sharing

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// retryLimit is how long to go on with a billing call that is throttled or unanswered.
const retryLimit = 2 * time.Minute

// Billing moves the bill for a shared reservation's idle slots to a consumer, and back.
type Billing Whole

// Bill is the state of that, as one of the two accounts sees it.
type Bill = reservation.BillingRequest

// billingCall is a call that has no token, and the way to tell that it has worked.
type billingCall struct {
	send func() error
	read func() (Bill, error)
	done func(Bill) bool
	// patience is how long a refusal may be put down to a share that has yet to reach the consumer.
	patience time.Duration
}

// carryOut looks at the request after every failure, since a reply can be lost, and sends again only if it must.
// A repeat does no harm, because a reservation has one request at a time.
func (b Billing) carryOut(ctx context.Context, call billingCall) (bill Bill, err error) {
	clock := b.Shares.clock
	began := clock.Now()
	var failure error
	err = clock.Until(ctx, max(retryLimit, call.patience), func() (bool, error) {
		failure = call.send()
		if failure == nil {
			return true, nil
		}
		var err error
		bill, err = call.read()
		if err != nil {
			return false, errors.Join(failure, err)
		}
		if call.done(bill) {
			return true, nil
		}
		outOfPatience := isRefusal(failure) && clock.Now().Sub(began) >= call.patience
		if outOfPatience || isDenial(failure) {
			return false, failure
		}
		return false, nil
	})
	if errors.Is(err, poll.ErrTimeout) {
		err = failure
	}
	if err != nil || failure != nil {
		return bill, err
	}
	// AWS has taken the call, so a listing that lags or fails now is no error.
	_ = clock.Until(ctx, lagLimit, func() (bool, error) {
		var err error
		bill, err = call.read()
		return call.done(bill), err
	})
	return bill, nil
}

// isDenial is true where the credentials may not make a call, or a role cannot be assumed for it.
func isDenial(err error) bool {
	denials := []string{"UnauthorizedOperation", "AuthFailure", "AccessDenied", "ExpiredToken", "RequestExpired"}
	return slices.Contains(denials, awsconfig.Code(err))
}

// isRefusal is true where AWS has considered a call and said no.
func isRefusal(err error) bool {
	return awsconfig.Refused(err) && !awsconfig.Throttled(err) && !isDenial(err)
}

// refresh reads a reservation for a plan. It looks twice before it believes that one has just vanished.
func (b Billing) refresh(ctx context.Context, known Bill) (reservation.Reservation, error) {
	expected := known.Status.Stands()
	family, _, err := b.Reservations.Refresh(ctx, reservation.Ref{ID: known.ReservationID}, expected)
	return family.Reservation, err
}

// checkAccount refuses credentials of another account, to which the request would only look gone.
func (b Billing) checkAccount(known string) error {
	if known != "" && known != b.Reservations.Account {
		return fmt.Errorf("it is in account %s, and the credentials are for %s. Nothing was changed; use those of %[1]s",
			known, b.Reservations.Account)
	}
	return nil
}

// whatHappened finishes a sentence about a request that does not stand.
func whatHappened(status reservation.BillingStatus) string {
	switch status {
	case reservation.BillingExpired:
		return "was not accepted within 12 hours, and has expired"
	case reservation.BillingRejected:
		return "was rejected"
	case reservation.BillingCancelled, reservation.BillingRevoked:
		return fmt.Sprintf("was %s, by the owner or because the reservation stopped being shared", status)
	case reservation.BillingMissing:
		return "is not listed: AWS drops one a day after it has expired, or was cancelled or revoked"
	}
	return "is " + string(status)
}

func reservationEnded(bill Bill) *reservation.Problem {
	return reservation.Problemf("reservation_id", bill.ReservationID+" has ended",
		"It has no idle slots for account %s to pay for. Remove this resource.", bill.Consumer)
}
