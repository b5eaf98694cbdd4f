package sandbox_test

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func (a *account) tryExtensionSearch(id string, length time.Duration) ([]types.CapacityBlockExtensionOffering, error) {
	in := &ec2.DescribeCapacityBlockExtensionOfferingsInput{
		CapacityReservationId: &id, CapacityBlockExtensionDurationHours: hours(length),
	}
	out, err := a.ec2.DescribeCapacityBlockExtensionOfferings(a.t.Context(), in)
	if err != nil {
		return nil, err
	}
	return out.CapacityBlockExtensionOfferings, nil
}

// extend returns the ID of the offer that it bought.
func (a *account) extend(id string, length time.Duration) string {
	a.t.Helper()
	offers, err := a.tryExtensionSearch(id, length)
	a.check(err)
	offer := offers[0].CapacityBlockExtensionOfferingId
	in := &ec2.PurchaseCapacityBlockExtensionInput{CapacityReservationId: &id, CapacityBlockExtensionOfferingId: offer}
	a.must(outcome(a.ec2.PurchaseCapacityBlockExtension(a.t.Context(), in)))
	return *offer
}

func (a *account) extensionStatuses(offer string) []types.CapacityBlockExtensionStatus {
	a.t.Helper()
	in := &ec2.DescribeCapacityBlockExtensionHistoryInput{
		Filters: []types.Filter{filter("capacity-block-extension-offering-id", offer)},
	}
	out, err := a.ec2.DescribeCapacityBlockExtensionHistory(a.t.Context(), in)
	a.check(err)
	var statuses []types.CapacityBlockExtensionStatus
	for _, extension := range out.CapacityBlockExtensions {
		statuses = append(statuses, extension.CapacityBlockExtensionStatus)
	}
	return statuses
}

func TestTheEndMovesOnlyWhenAnExtensionIsPaid(t *testing.T) {
	const end = firstChangeover + day
	a := plain(t)
	id := a.activeBlock()
	first := a.extend(id, 2*day)
	equal(t, "end while unpaid", since(a.get(id).EndDate), end)
	equal(t, "another while unpaid", outcome(a.tryExtensionSearch(id, day)), refused)
	equalLists(t, "first look", a.extensionStatuses(first), "payment-pending")
	equalLists(t, "second look", a.extensionStatuses(first), "payment-succeeded")
	equal(t, "end once paid", since(a.get(id).EndDate), end+2*day)

	a.Behave(func(b *sandbox.Behavior) { b.FailPayment = true })
	second := a.extend(id, day)
	a.Advance(2 * day)
	equalLists(t, "failed payment", a.extensionStatuses(second), "payment-failed")
	equal(t, "end after it", since(a.get(id).EndDate), end+2*day)
	equal(t, "past the first end", a.state(id), "active")
	equalLists(t, "not paid", a.amounts(sandbox.Unpaid), a.amounts(sandbox.Extension)[1])
}

func TestExtensionLimits(t *testing.T) {
	a := plain(t)
	id := *a.buy(a.search(searchInput{CapacityDurationHours: hours(10 * week)})[0])[0].CapacityReservationId
	a.Advance(firstChangeover + 13*day - time.Second)
	equal(t, "over 57 days before the end", outcome(a.tryExtensionSearch(id, day)), refused)
	a.Advance(time.Second)
	equal(t, "57 days before", outcome(a.tryExtensionSearch(id, day)), ok)
	equal(t, "by 15 days", outcome(a.tryExtensionSearch(id, 15*day)), badValue)
	a.settledShare(id, testenv.Staging)
	equal(t, "by a consumer", outcome(a.as(testenv.Staging).tryExtensionSearch(id, day)), refused)
	a.Advance(57*day - time.Hour)
	equal(t, "an hour before", outcome(a.tryExtensionSearch(id, day)), ok)
	a.Advance(time.Second)
	equal(t, "under an hour before", outcome(a.tryExtensionSearch(id, day)), refused)
}
