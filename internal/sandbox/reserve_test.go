package sandbox_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestCreateLimits(t *testing.T) {
	soon := starting(10 * day)
	zoneName := func(in *createInput) { in.AvailabilityZone = new("us-east-1a") }
	open := func(in *createInput) { in.InstanceMatchCriteria = "open" }
	fixed := func(in *createInput) { in.DeliveryPreference = "fixed" }
	for name, test := range map[string]struct {
		want    string
		options []option
	}{
		"0 instances":      {badValue, []option{count(0)}},
		"1000 instances":   {ok, []option{count(1000)}},
		"1001 instances":   {badValue, []option{count(1001)}},
		"unknown type":     {badValue, []option{ofType("huge")}},
		"unknown zone":     {badValue, []option{inZone("use1-az9")}},
		"unknown platform": {badValue, []option{func(in *createInput) { in.InstancePlatform = "Linux" }}},
		"unknown tenancy":  {badValue, []option{func(in *createInput) { in.Tenancy = "host" }}},
		"no zone":          {badCombination, []option{func(in *createInput) { in.AvailabilityZoneId = nil }}},
		"two zones":        {badCombination, []option{zoneName}},
		"limited, no date": {badCombination, []option{func(in *createInput) { in.EndDateType = "limited" }}},
		"date, unlimited":  {badCombination, []option{func(in *createInput) { in.EndDate = after(day) }}},
		"past end":         {badValue, []option{ending(-day)}},
		"dry run":          {"DryRunOperation", []option{func(in *createInput) { in.DryRun = new(true) }}},

		"5 days ahead":        {ok, []option{starting(5 * day)}},
		"under 5 days":        {badValue, []option{starting(5*day - time.Second)}},
		"120 days ahead":      {ok, []option{starting(120 * day)}},
		"over 120 days":       {badValue, []option{starting(120*day + time.Second)}},
		"14 days committed":   {ok, []option{soon, committed(14 * day)}},
		"under 14 days":       {badValue, []option{soon, committed(14*day - time.Second)}},
		"X for 12 weeks":      {ok, []option{soon, ofType("x2idn.16xlarge"), committed(12 * week)}},
		"X for 11 weeks":      {badValue, []option{soon, ofType("x2idn.16xlarge"), committed(11 * week)}},
		"U for 11 weeks":      {badValue, []option{soon, ofType("u7i-6tb.112xlarge"), committed(11 * week)}},
		"28 vCPUs":            {badValue, []option{soon, count(7)}},
		"G request":           {ok, []option{soon, ofType("g6.xlarge")}},
		"P request":           {"Unsupported", []option{soon, ofType("p5.48xlarge")}},
		"Trn request":         {"Unsupported", []option{soon, ofType("trn1.32xlarge")}},
		"end at commitment's": {ok, []option{soon, ending(30 * day)}},
		"end in commitment":   {badValue, []option{soon, ending(29 * day)}},
		"placed request":      {badCombination, []option{soon, inPlacementGroup}},
		"Outpost request":     {badCombination, []option{soon, onOutpost}},
		"open request":        {badCombination, []option{soon, open}},
		"fixed delivery":      {badCombination, []option{soon, fixed}},
	} {
		t.Run(name, func(t *testing.T) {
			a := plain(t)
			equal(t, "create", outcome(a.tryCreate(test.options...)), test.want)
			equal(t, "bought", a.Purchases() == 1, test.want == ok)
		})
	}
}

func TestEveryPlatformOfTheSDKCanBeReserved(t *testing.T) {
	a := plain(t)
	for _, platform := range types.CapacityReservationInstancePlatform("").Values() {
		id := a.create(func(in *createInput) { in.InstancePlatform = platform })
		equal(t, "platform", a.get(id).InstancePlatform, platform)
	}
}

func TestARequestShowsItsTermsBeforeDelivery(t *testing.T) {
	a := newAccount(t, sandbox.Behavior{GrantedCommitmentDays: 15})
	r := a.get(a.scheduled(10 * day))
	equal(t, "committed count", *r.CommitmentInfo.CommittedInstanceCount, 8)
	equal(t, "granted seconds", *r.CommitmentInfo.CommitmentDuration, *seconds(15 * day))
	equal(t, "commitment's end", since(r.CommitmentInfo.CommitmentEndDate), 25*day)
	equal(t, "original start", since(r.OriginalStartDate), 10*day)
	equal(t, "quantity", tagsOf(r)["aws:ec2capacityreservation:incrementalRequestedQuantity"], "8")
	equal(t, "type", r.ReservationType, "default")
}

func TestCapacityIsLimitedInEachZone(t *testing.T) {
	const insufficient = "InsufficientInstanceCapacity"
	a := newAccount(t, sandbox.Behavior{Capacity: []sandbox.Capacity{{InstanceType: "m7i.xlarge", Instances: 10}}})
	id := a.create(ending(day))

	out, err := a.as(testenv.Outsider).tryCreate(count(3))
	equal(t, "another account", outcome(out, err), insufficient)
	response, _ := errors.AsType[*awshttp.ResponseError](err)
	equal(t, "status", response.HTTPStatusCode(), http.StatusInternalServerError)

	equal(t, "another zone", outcome(a.tryCreate(inZone("use1-az2"))), ok)
	equal(t, "growing past it", a.resize(id, 11), insufficient)
	equal(t, "growing to it", a.resize(id, 10), ok)
	equal(t, "a split", outcome(a.trySplit(id, 4)), ok)
	equal(t, "when full", outcome(a.tryCreate(count(1))), insufficient)
	a.Advance(day)
	equal(t, "after they expire", outcome(a.tryCreate(count(10))), ok)
}

func TestQuotaCountsRequestsButNotBlocks(t *testing.T) {
	a := newAccount(t, sandbox.Behavior{VCPUQuota: 40})
	a.activeBlock()
	request := a.create(starting(10 * day))
	id := a.create(count(2))
	equal(t, "a create", outcome(a.tryCreate(count(1))), "VcpuLimitExceeded")
	equal(t, "growth", a.resize(id, 3), "VcpuLimitExceeded")
	equal(t, "another account", outcome(a.as(testenv.Staging).tryCreate()), ok)
	a.must(a.cancel(request))
	equal(t, "growth after a cancellation", a.resize(id, 10), ok)
}

func TestClientTokens(t *testing.T) {
	a := plain(t)
	token := withToken("once")
	id := a.create(token)
	equal(t, "a repeat", a.create(token), id)
	equal(t, "other parameters", outcome(a.tryCreate(token, count(9))), "IdempotentParameterMismatch")
	a.must(a.cancel(id))
	out, err := a.tryCreate(token)
	a.check(err)
	equal(t, "a repeat after cancelling", out.CapacityReservation.State, "cancelled")
	equal(t, "purchases", a.Purchases(), 1)

	a.create(withToken("ONCE"))
	a.create(token, inZone("use1-az2"))
	a.as(testenv.Staging).create(token)
	a.create()
	a.create()
	equal(t, "purchases with another case, zone or account, and with no token", a.Purchases(), 6)

	equal(t, "64 characters", outcome(a.tryCreate(withToken(strings.Repeat("x", 64)))), ok)
	equal(t, "65 characters", outcome(a.tryCreate(withToken(strings.Repeat("x", 65)))), "InvalidClientToken")
}

func TestOtherCallsWithATokenHappenOnce(t *testing.T) {
	a := plain(t)
	request := a.scheduled(30 * day)
	source, destination, lender := a.create(), a.create(), a.create()
	token, one := new("once"), new(int32(1))
	quotes := map[string]bool{}
	for range 2 {
		a.must(outcome(a.ec2.CreateCapacityReservationBySplitting(t.Context(), &splitInput{
			SourceCapacityReservationId: &source, InstanceCount: one, ClientToken: token,
		})))
		a.must(outcome(a.ec2.MoveCapacityReservationInstances(t.Context(), &ec2.MoveCapacityReservationInstancesInput{
			SourceCapacityReservationId: &source, DestinationCapacityReservationId: &destination,
			InstanceCount: one, ClientToken: token,
		})))
		a.must(outcome(a.ec2.CreateInterruptibleCapacityReservationAllocation(t.Context(), &lendInput{
			CapacityReservationId: &lender, InstanceCount: one, ClientToken: token,
		})))
		cancellation, err := a.ec2.CreateCapacityReservationCancellationQuote(t.Context(), &quoteInput{
			CapacityReservationId: &request, ClientToken: token,
		})
		a.check(err)
		quotes[*cancellation.CapacityReservationCancellationQuote.CapacityReservationCancellationQuoteId] = true
		change, err := a.ec2.CreateCapacityReservationDateChangeQuote(t.Context(), &dateQuoteInput{
			CapacityReservationId: &request, NewStartDate: after(31 * day), ClientToken: token,
		})
		a.check(err)
		quotes[*change.CapacityReservationModificationQuote.CapacityReservationModificationQuoteId] = true
	}
	equal(t, "source", a.total(source), 6)
	equal(t, "lender", a.total(lender), 7)
	equal(t, "quotes", len(quotes), 2)
}

func TestTagLimits(t *testing.T) {
	const tooMany = "TagLimitExceeded"
	a := plain(t)
	full := a.create(tagged(manyTags(50)...))
	equal(t, "create", outcome(a.tryCreate(tagged(manyTags(51)...))), tooMany)
	equal(t, "create in two lists", outcome(a.tryCreate(func(in *createInput) {
		in.TagSpecifications = append(specify(manyTags(50)), specify([]types.Tag{tag("more", "")})...)
	})), tooMany)
	equal(t, "split", outcome(a.trySplit(full, 1, manyTags(51)...)), tooMany)
	equal(t, "purchase", outcome(a.tryBuy(a.search(searchInput{})[0], manyTags(51)...)), tooMany)
	equal(t, "a new key", a.retag(full, tag("more", "")), tooMany)
	equal(t, "a new value", a.retag(full, tag("key-0", "other")), ok)
	equal(t, "beside AWS's own", a.retag(a.block(), manyTags(50)...), ok)

	id := a.create()
	both := &ec2.CreateTagsInput{Resources: []string{id, full}, Tags: []types.Tag{tag("more", "")}}
	equal(t, "two at once", outcome(a.ec2.CreateTags(t.Context(), both)), tooMany)
	equal(t, "tags from the failed call", len(a.get(id).Tags), 0)

	equal(t, "longest", a.retag(id, tag(strings.Repeat("é", 128), strings.Repeat("é", 256))), ok)
	equal(t, "long key", a.retag(id, tag(strings.Repeat("k", 129), "")), badValue)
	equal(t, "long value", a.retag(id, tag("k", strings.Repeat("v", 257))), badValue)
	equal(t, "AWS's prefix", a.retag(id, tag("aws:mine", "")), badValue)

	removal := &ec2.DeleteTagsInput{Resources: []string{full}, Tags: []types.Tag{{Key: new("key-1")}}}
	a.must(outcome(a.ec2.DeleteTags(t.Context(), removal)))
	equal(t, "a new key after a removal", a.retag(full, tag("more", "")), ok)
}

func TestARNsAreInTheRegionsPartition(t *testing.T) {
	for region, partition := range map[string]string{
		"eu-west-1": "aws", "us-gov-west-1": "aws-us-gov", "cn-north-1": "aws-cn",
	} {
		a := plain(t).in(testenv.Production, region)
		id := a.create(func(in *createInput) {
			in.AvailabilityZoneId = nil
			in.AvailabilityZone = new(region + "a")
		})
		equal(t, region, a.arn(id), "arn:"+partition+":ec2:"+region+":111111111111:capacity-reservation/"+id)
	}
}
