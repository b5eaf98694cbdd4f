package sandbox_test

import (
	"cmp"
	"encoding/json"
	"math"
	"strconv"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// firstChangeover is the first 11:30 UTC after the epoch.
const firstChangeover = 19*time.Hour + 47*time.Minute

type (
	searchInput = ec2.DescribeCapacityBlockOfferingsInput
	offering    = types.CapacityBlockOffering
)

func hours(length time.Duration) *int32 { return new(int32(length.Hours())) }

// trySearch asks for two p5.48xlarge for a day, unless the input says otherwise.
func (a *account) trySearch(in searchInput) (*ec2.DescribeCapacityBlockOfferingsOutput, error) {
	in.CapacityDurationHours = cmp.Or(in.CapacityDurationHours, hours(day))
	if in.UltraserverType == nil {
		in.InstanceType = cmp.Or(in.InstanceType, new("p5.48xlarge"))
		in.InstanceCount = cmp.Or(in.InstanceCount, new(int32(2)))
	}
	return a.ec2.DescribeCapacityBlockOfferings(a.t.Context(), &in)
}

func (a *account) search(in searchInput) []offering {
	a.t.Helper()
	out, err := a.trySearch(in)
	a.check(err)
	return out.CapacityBlockOfferings
}

func (a *account) tryBuy(o offering, tags ...types.Tag) (*ec2.PurchaseCapacityBlockOutput, error) {
	return a.ec2.PurchaseCapacityBlock(a.t.Context(), &ec2.PurchaseCapacityBlockInput{
		CapacityBlockOfferingId: o.CapacityBlockOfferingId, InstancePlatform: "Linux/UNIX",
		TagSpecifications: specify(tags),
	})
}

func (a *account) buy(o offering) []types.CapacityReservation {
	a.t.Helper()
	out, err := a.tryBuy(o)
	a.check(err)
	return out.CapacityReservations
}

func (a *account) block() string { return *a.buy(a.search(searchInput{})[0])[0].CapacityReservationId }

func (a *account) activeBlock() string {
	id := a.block()
	a.Advance(firstChangeover)
	return id
}

func (a *account) ultraServer() string {
	offers := a.search(searchInput{UltraserverType: new("u-trn2x64"), UltraserverCount: new(int32(1))})
	return *a.buy(offers[0])[0].CapacityReservationId
}

func (a *account) dollars(fee *string) float64 {
	amount, err := strconv.ParseFloat(*fee, 64)
	a.check(err)
	return amount
}

func starts(offers []offering) []time.Duration {
	var starts []time.Duration
	for _, o := range offers {
		starts = append(starts, since(o.StartDate))
	}
	return starts
}

func TestSearchLimits(t *testing.T) {
	for name, test := range map[string]struct {
		in   searchInput
		want string
	}{
		"12 hours":       {searchInput{CapacityDurationHours: hours(day / 2)}, badValue},
		"36 hours":       {searchInput{CapacityDurationHours: hours(day * 3 / 2)}, badValue},
		"13 days":        {searchInput{CapacityDurationHours: hours(13 * day)}, ok},
		"15 days":        {searchInput{CapacityDurationHours: hours(15 * day)}, badValue},
		"26 weeks":       {searchInput{CapacityDurationHours: hours(26 * week)}, ok},
		"27 weeks":       {searchInput{CapacityDurationHours: hours(27 * week)}, badValue},
		"64 instances":   {searchInput{InstanceCount: new(int32(64))}, ok},
		"65 instances":   {searchInput{InstanceCount: new(int32(65))}, badValue},
		"no accelerator": {searchInput{InstanceType: new("m7i.xlarge")}, badValue},
		"no UltraServer": {searchInput{UltraserverType: new("p5.48xlarge"), UltraserverCount: new(int32(1))}, badValue},
	} {
		equal(t, name, outcome(plain(t).trySearch(test.in)), test.want)
	}
}

func TestOffersKeepToTheWindow(t *testing.T) {
	const first = firstChangeover
	a := plain(t)
	equalLists(t, "any time", starts(a.search(searchInput{})), first, first+day, first+2*day)
	window := searchInput{StartDateRange: after(first + day), EndDateRange: after(first + 2*day)}
	equalLists(t, "one day", starts(a.search(window)), first+day)
	equalLists(t, "up to 8 weeks", starts(a.search(searchInput{StartDateRange: after(55 * day)})), first+55*day)
	a.Advance(first - 29*time.Minute)
	equal(t, "with 29 minutes' notice", starts(a.search(searchInput{}))[0], first+day)
}

func TestSearchesAreRateLimited(t *testing.T) {
	a := plain(t)
	ids := map[string]bool{}
	for range 10 {
		ids[*a.search(searchInput{})[0].CapacityBlockOfferingId] = true
	}
	equal(t, "different IDs", len(ids), 10)
	a.Advance(6 * time.Second)
	equal(t, "after 6 seconds", outcome(a.trySearch(searchInput{})), "CapacityBlockDescribeLimitExceeded")
	a.Advance(time.Second)
	equal(t, "after 7 seconds", outcome(a.trySearch(searchInput{})), ok)
}

func TestSameDayOffersAreLikeTheRecordedOnes(t *testing.T) {
	var recorded []offering
	path := testenv.Shared(t, "aws-recorded", "aws-samples", "DescribeCapacityBlockOfferings.json")
	a := newAccount(t, sandbox.Behavior{SameDayOffers: true})
	a.check(json.Unmarshal([]byte(testenv.Contents(t, path)), &recorded))

	// The second regular offer has the plain hourly price, and the same-day ones come last.
	all := a.search(searchInput{})
	offers := []offering{all[1], all[3], all[4]}
	for i, want := range recorded {
		got := offers[i]
		equal(t, "start", got.StartDate.Format(time.TimeOnly), want.StartDate.Format(time.TimeOnly))
		equal(t, "hours", *got.CapacityBlockDurationHours, *want.CapacityBlockDurationHours)
		gotRatio := a.dollars(got.UpfrontFee) / a.dollars(offers[0].UpfrontFee)
		wantRatio := a.dollars(want.UpfrontFee) / a.dollars(recorded[0].UpfrontFee)
		if math.Abs(gotRatio-wantRatio) > 0.01 {
			t.Errorf("offer %d costs %.3f of a day's price, and the recorded one %.3f", i, gotRatio, wantRatio)
		}
	}
}

func TestSameDayOffersAtAnyTimeOfDay(t *testing.T) {
	a := newAccount(t, sandbox.Behavior{SameDayOffers: true, FirstOfferDays: 57})
	a.Advance(17 * time.Minute)
	for range 48 {
		now := a.Advance(30 * time.Minute)
		offers := a.search(searchInput{})
		if len(offers) != 2 {
			t.Fatalf("at %s there are %d offers", now, len(offers))
		}
		for _, o := range offers {
			equal(t, "end", o.EndDate.Format(time.TimeOnly), "11:30:00")
			equal(t, "notice", o.StartDate.Sub(now).Truncate(2*time.Minute), 30*time.Minute)
		}
		equal(t, "shorter", offers[0].EndDate.Sub(*offers[0].StartDate) < day, true)
		equal(t, "longer", offers[1].EndDate.Sub(*offers[1].StartDate) > day, true)
	}
}

func TestSameDayOffersKeepToTheWindow(t *testing.T) {
	const soon = 30 * time.Minute
	a := newAccount(t, sandbox.Behavior{SameDayOffers: true, FirstOfferDays: 46, SlowPayment: true})
	equal(t, "first regular offer", starts(a.search(searchInput{}))[0], firstChangeover+46*day)
	equalLists(t, "within a week", starts(a.search(searchInput{EndDateRange: after(week)})), soon, soon)
	equalLists(t, "from tomorrow", starts(a.search(searchInput{StartDateRange: after(day), EndDateRange: after(week)})))
	offers := a.search(searchInput{EndDateRange: after(day)})
	equalLists(t, "within a day", starts(offers), soon)

	id := *a.buy(offers[0])[0].CapacityReservationId
	a.Advance(25 * time.Minute)
	equal(t, "5 minutes before the start", a.state(id), "scheduled")
	a.Advance(6 * time.Minute)
	equal(t, "after the start", a.state(id), "active")
	equal(t, "buying after the start", outcome(a.tryBuy(offers[0])), "InvalidCapacityBlockOfferingIdExpired")
}

func TestPurchase(t *testing.T) {
	a := plain(t)
	o := a.search(searchInput{})[0]
	r := a.buy(o)[0]
	equal(t, "type", r.ReservationType, "capacity-block")
	equal(t, "match", r.InstanceMatchCriteria, "targeted")
	equal(t, "end type", r.EndDateType, "limited")
	equal(t, "zone", *r.AvailabilityZone, *o.AvailabilityZone)
	equal(t, "quantity", tagsOf(r)["aws:ec2capacityreservation:incrementalRequestedQuantity"], "2")
	equal(t, "type's tag", tagsOf(r)["aws:ec2capacityreservation:capacityReservationType"], "capacity-block")
	holding := a.Holdings()[0]
	equal(t, "held as a block", holding.IsBlock, true)
	equal(t, "wanted", holding.Wanted, 2)
	equal(t, "held in", holding.Zone, *r.AvailabilityZoneId)
	equal(t, "held match", holding.Match, "targeted")

	a.buy(o)
	fee := a.dollars(o.UpfrontFee)
	equalLists(t, "buying it twice", a.amounts(sandbox.Block), fee, fee)

	windows := &ec2.PurchaseCapacityBlockInput{
		CapacityBlockOfferingId: o.CapacityBlockOfferingId, InstancePlatform: "Windows",
	}
	equal(t, "Windows", outcome(a.ec2.PurchaseCapacityBlock(t.Context(), windows)), badValue)
	equal(t, "another account", outcome(a.as(testenv.Staging).tryBuy(o)), "InvalidCapacityBlockOfferingIdNotFound")
	a.Advance(61 * time.Minute)
	equal(t, "an old offer", outcome(a.tryBuy(o)), "InvalidCapacityBlockOfferingIdExpired")
}

func TestAnotherBuyerCanTakeTheCapacity(t *testing.T) {
	a := newAccount(t, sandbox.Behavior{Capacity: []sandbox.Capacity{{InstanceType: "p5.48xlarge", Instances: 3}}})
	o := a.search(searchInput{})[0]
	a.as(testenv.Outsider).block()
	equal(t, "purchase", outcome(a.tryBuy(o)), "InvalidCapacityBlockOfferingIdExpired")
}

func TestAnOrganizationHasAtMost256InstancesInBlocks(t *testing.T) {
	a := plain(t)
	sibling := a.as(testenv.Staging)
	small := sibling.search(searchInput{})[0]
	large := a.search(searchInput{InstanceCount: new(int32(64))})[0]
	for range 4 {
		a.buy(large)
	}
	equal(t, "the same account", outcome(a.tryBuy(large)), "InstanceLimitExceeded")
	equal(t, "the same organization", outcome(sibling.tryBuy(small)), "InstanceLimitExceeded")
	equal(t, "its first offer", starts(sibling.search(searchInput{}))[0], firstChangeover+day)
	equal(t, "an outsider's", starts(a.as(testenv.Outsider).search(searchInput{}))[0], firstChangeover)
}

func TestEachSegmentIsAReservation(t *testing.T) {
	a := newAccount(t, sandbox.Behavior{SegmentedOffers: true})
	o := a.search(searchInput{CapacityDurationHours: hours(2 * day)})[1]
	bought := a.buy(o)
	equal(t, "segments", len(o.CapacityBlockOfferingSegments), 2)
	equal(t, "reservations", len(bought), 2)
	equal(t, "handover", since(bought[0].EndDate), since(bought[1].StartDate))
	equal(t, "in one zone", *bought[0].AvailabilityZone == *bought[1].AvailabilityZone, false)
	half := a.dollars(o.UpfrontFee) / 2
	equalLists(t, "fees", a.amounts(sandbox.Block), half, half)
}

func TestEachUltraServerIsABlock(t *testing.T) {
	for name, want := range map[string]struct {
		instanceType string
		instances    int32
	}{
		"u-p6e-gb200x36": {"p6e-gb200.36xlarge", 9},
		"u-p6e-gb200x72": {"p6e-gb200.36xlarge", 18},
		"u-trn2x64":      {"trn2u.48xlarge", 4},
		"u-trn9x144":     {"trn9.48xlarge", 4},
	} {
		a := plain(t)
		bought := a.buy(a.search(searchInput{UltraserverType: &name, UltraserverCount: new(int32(2))})[0])
		a.Advance(firstChangeover)
		equal(t, name+" blocks", len(bought), 2)
		for _, r := range bought {
			equal(t, name+" type", *r.InstanceType, want.instanceType)
			equal(t, name+" instances", a.total(*r.CapacityReservationId), want.instances)
			equal(t, name+" has a block ID", r.CapacityBlockId != nil, true)
		}
	}
}

func TestInstancesAreTerminatedBeforeABlockEnds(t *testing.T) {
	for early, buy := range map[time.Duration]func(*account) string{
		30 * time.Minute: (*account).block,
		time.Hour:        (*account).ultraServer,
	} {
		a := plain(t)
		id := buy(a)
		tooSoon := a.launch(1, intoReservation(id))
		equal(t, "an early launch", tooSoon, "InvalidCapacityReservationState.PendingActivation")
		a.Advance(firstChangeover)
		a.Occupy(id, 2)
		a.Advance(day - early - time.Second)
		equal(t, "running", a.running(), 2)
		a.Advance(time.Second)
		equal(t, "running a second later", a.running(), 0)
		equal(t, "state", a.state(id), "active")
	}
}
