package sandbox_test

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func (a *account) assignAtOnce(id string) string {
	return outcome(a.ec2.AssociateCapacityReservationBillingOwner(a.t.Context(),
		&ec2.AssociateCapacityReservationBillingOwnerInput{
			CapacityReservationId: &id, UnusedReservationBillingOwnerId: new(testenv.Staging),
		}))
}

// assign asks the staging account to pay. It waits out the rate limit first.
func (a *account) assign(id string) string {
	a.Advance(2 * time.Second)
	return a.assignAtOnce(id)
}

func (a *account) revoke(id, consumer string) string {
	a.Advance(2 * time.Second)
	return outcome(a.ec2.DisassociateCapacityReservationBillingOwner(a.t.Context(),
		&ec2.DisassociateCapacityReservationBillingOwnerInput{
			CapacityReservationId: &id, UnusedReservationBillingOwnerId: &consumer,
		}))
}

func (a *account) acceptBill(id string) string {
	in := &ec2.AcceptCapacityReservationBillingOwnershipInput{CapacityReservationId: &id}
	return outcome(a.ec2.AcceptCapacityReservationBillingOwnership(a.t.Context(), in))
}

func (a *account) billingStatuses(role types.CallerRole) (statuses []string) {
	in := &ec2.DescribeCapacityReservationBillingRequestsInput{Role: role}
	out, err := a.ec2.DescribeCapacityReservationBillingRequests(a.t.Context(), in)
	a.check(err)
	for _, request := range out.CapacityReservationBillingRequests {
		statuses = append(statuses, string(request.Status))
	}
	return statuses
}

func TestBillingRequests(t *testing.T) {
	a := plain(t)
	consumer := a.as(testenv.Staging)
	id := a.create()
	shows := func(what, payer string, statuses ...string) {
		t.Helper()
		equalLists(t, what+", to the owner", a.billingStatuses("odcr-owner"), statuses...)
		equalLists(t, what+", to the consumer", consumer.billingStatuses("unused-reservation-billing-owner"), statuses...)
		equal(t, what+": the payer", aws.ToString(a.get(id).UnusedReservationBillingOwnerId), payer)
	}
	equal(t, "before it is shared", a.assign(id), badValue)
	share := a.settledShare(id, testenv.Staging)
	equal(t, "too soon after", a.assignAtOnce(id), "RequestLimitExceeded")

	a.must(a.assign(id))
	shows("sent", "", "pending")
	equal(t, "a second request", a.assign(id), refused)
	equal(t, "the owner accepts", a.acceptBill(id), refused)
	a.Advance(12 * time.Hour)
	shows("after 12 hours", "", "expired")
	equal(t, "too late", consumer.acceptBill(id), refused)
	a.Advance(day)
	shows("a day later", "")

	a.must(a.assign(id))
	a.must(a.revoke(id, testenv.Staging))
	shows("taken back", "", "cancelled")

	a.must(a.assign(id))
	reject := &ec2.RejectCapacityReservationBillingOwnershipInput{CapacityReservationId: &id}
	a.must(outcome(consumer.ec2.RejectCapacityReservationBillingOwnership(t.Context(), reject)))
	a.Advance(week)
	shows("rejected", "", "rejected")

	a.must(a.assign(id))
	a.must(consumer.acceptBill(id))
	a.Advance(week)
	shows("accepted", testenv.Staging, "accepted")
	equal(t, "revoking another account's", a.revoke(id, testenv.Research), refused)
	a.unshare(share, testenv.Staging)
	shows("unshared", "", "revoked")
}
