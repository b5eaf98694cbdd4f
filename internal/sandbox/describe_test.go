package sandbox_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestListingByID(t *testing.T) {
	a := plain(t)
	first, second := a.create(), a.create()
	equal(t, "an ID's length", len(first), len("cr-")+17)
	out, err := a.tryGet(second, first, second)
	a.check(err)
	equal(t, "with a repeat", len(out.CapacityReservations), 2)
	equal(t, "one unknown among them", outcome(a.tryGet(first, unknownID)), notFound)
	equal(t, "malformed", outcome(a.tryGet("training")), "InvalidCapacityReservationId.Malformed")
	equal(t, "an ARN for an ID", a.cancel(a.arn(first)), "InvalidCapacityReservationId.Malformed")
	equal(t, "another region", outcome(a.in(testenv.Production, "us-west-2").tryGet(first)), notFound)
	paged := &listInput{CapacityReservationIds: []string{first}, MaxResults: new(int32(5))}
	equal(t, "with a page size", outcome(a.ec2.DescribeCapacityReservations(t.Context(), paged)), badCombination)
}

func TestFilters(t *testing.T) {
	a := plain(t)
	usual := a.create(tagged(tag("name", "team/a")))
	odd := a.create(ofType("c7i.large"), inZone("use1-az2"), dedicated, targeted, onOutpost, inPlacementGroup,
		ending(day), tagged(tag("name", "team/*"), tag("odd", "")),
		func(in *createInput) { in.InstancePlatform = "Windows" })
	a.must(a.cancel(odd))
	r := a.get(odd)

	for name, value := range map[string]string{
		"instance-type": "c7i.*", "instance-platform": "Windows", "availability-zone": *r.AvailabilityZone,
		"tenancy": "dedicated", "outpost-arn": outpost, "state": "cancelled", "end-date": "2027-02-15*",
		"end-date-type": "limited", "instance-match-criteria": "targeted", "placement-group-arn": *r.PlacementGroupArn,
		"tag-key": "odd", "tag:odd": "", "tag:name": `team/\*`,
	} {
		equalLists(t, name, a.list(filter(name, value)), odd)
	}
	for name, value := range map[string]string{
		"owner-id": testenv.Production, "start-date": "2027-02-14*", "interruptible": "false", "tag:name": "te?m*",
	} {
		equalLists(t, name, a.list(filter(name, value)), usual, odd)
	}
	equalLists(t, "either value", a.list(filter("tag:name", "team/b", "team/a")), usual)
	equalLists(t, "both filters", a.list(filter("tag:name", "team/a"), filter("state", "cancelled")))

	a.must(a.retag(usual, tag("name", "renamed")))
	equalLists(t, "an old tag", a.list(filter("tag:name", "team/a")))
	equalLists(t, "a new tag", a.list(filter("tag:name", "renamed")), usual)

	unknown := &listInput{Filters: []types.Filter{filter("availability-zone-id", "use1-az1")}}
	equal(t, "no such filter", outcome(a.ec2.DescribeCapacityReservations(t.Context(), unknown)), badValue)
}

func TestPages(t *testing.T) {
	a := newAccount(t, sandbox.Behavior{MaxPageSize: 2})
	var made, listed []string
	for range 5 {
		made = append(made, a.create())
	}
	pages := ec2.NewDescribeCapacityReservationsPaginator(a.ec2, &listInput{})
	for pages.HasMorePages() {
		page, err := pages.NextPage(t.Context())
		a.check(err)
		for _, r := range page.CapacityReservations {
			listed = append(listed, *r.CapacityReservationId)
		}
	}
	equalLists(t, "listed", listed, made...)
	equal(t, "calls", len(a.Calls("DescribeCapacityReservations")), 3)

	tooLarge := &listInput{MaxResults: new(int32(1001))}
	equal(t, "1001 a page", outcome(a.ec2.DescribeCapacityReservations(t.Context(), tooLarge)), badValue)
	madeUp := &listInput{NextToken: new("made up")}
	equal(t, "a bad token", outcome(a.ec2.DescribeCapacityReservations(t.Context(), madeUp)), "InvalidPaginationToken")
}

func TestCallsSayWhatWasListed(t *testing.T) {
	a := plain(t)
	id := a.create()
	a.create()
	a.list()
	a.get(id)
	a.list(filter("state", "expired"))
	var got []string
	for _, call := range a.Calls("DescribeCapacityReservations") {
		got = append(got, fmt.Sprint(call.Listed, call.Whole))
	}
	equalLists(t, "calls", got, "2 true", "1 false", "0 false")
}

// staleListings counts the listings that go by before one shows a change.
func staleListings(shown func() bool) int {
	const giveUp = 10
	stale := 0
	for stale < giveUp && !shown() {
		stale++
	}
	return stale
}

func TestEachChangeLagsByAtMostLagReads(t *testing.T) {
	a := newAccount(t, sandbox.Behavior{LagReads: 3})
	lags := map[string][]int{}
	measure := func(change string, shown func() bool) { lags[change] = append(lags[change], staleListings(shown)) }
	for i := range 20 {
		before, later := fmt.Sprint("before-", i), fmt.Sprint("later-", i)
		id := a.create(tagged(tag("name", before)))
		measure("create", func() bool { return outcome(a.tryGet(id)) == ok })
		a.must(a.retag(id, tag("name", later)))
		measure("retag", func() bool { return len(a.list(filter("tag:name", before))) == 0 })
		a.must(a.launch(1, intoReservation(id)))
		measure("launch", func() bool { return a.used(id) == 1 })
		a.must(a.resize(id, 9))
		measure("resize", func() bool { return a.total(id) == 9 })
		a.must(a.cancel(id))
		equal(t, "truly live", len(a.Live()), 0)
		measure("cancel", func() bool { return a.state(id) == "cancelled" })
	}
	for change, counts := range lags {
		equal(t, "least lag of "+change, slices.Min(counts), 0)
		equal(t, "most lag of "+change, slices.Max(counts), 3)
	}
}

func TestLagEndsAfterAMinuteAndSparesWhatDidNotChange(t *testing.T) {
	a := newAccount(t, sandbox.Behavior{LagReads: 1000})
	id := a.create()
	equal(t, "a new one", outcome(a.tryGet(id)), notFound)
	equal(t, "writing to it", a.resize(id, 9), ok)
	a.Advance(time.Minute)
	equal(t, "after a minute", a.total(id), 9)
	equal(t, "a refused call", outcome(a.trySplit(id, 9)), badValue)
	a.Occupy(id, 2)
	equal(t, "used, by a control", a.used(id), 2)
}

// BenchmarkRetag finds, tags, resizes and reads one reservation. The others should not add to the cost.
func BenchmarkRetag(b *testing.B) {
	for _, others := range []int{0, 2000} {
		b.Run(fmt.Sprint("beside ", others), func(b *testing.B) {
			a := newAccount(b, sandbox.Behavior{LagReads: 3, VCPUQuota: 1 << 20})
			for i := range others {
				a.create(ending(day), tagged(tag("name", fmt.Sprint(i))))
			}
			id := a.create(tagged(tag("name", "mine")))
			a.Advance(time.Minute)
			var round int32
			for b.Loop() {
				round++
				a.list(filter("tag:name", "mine"))
				a.must(a.retag(id, tag("round", fmt.Sprint(round))))
				a.must(a.resize(id, 8+round%2))
				a.get(id)
			}
		})
	}
}
