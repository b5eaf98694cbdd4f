package sandbox_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

type splitInput = ec2.CreateCapacityReservationBySplittingInput

func (a *account) trySplit(id string, n int32, tags ...types.Tag) (string, error) {
	in := &splitInput{SourceCapacityReservationId: &id, InstanceCount: &n, TagSpecifications: specify(tags)}
	out, err := a.ec2.CreateCapacityReservationBySplitting(a.t.Context(), in)
	if err != nil {
		return "", err
	}
	return *out.DestinationCapacityReservation.CapacityReservationId, nil
}

func (a *account) split(id string, n int32, tags ...types.Tag) string {
	a.t.Helper()
	slice, err := a.trySplit(id, n, tags...)
	a.check(err)
	return slice
}

func (a *account) move(from, to string, n int32) string {
	return outcome(a.ec2.MoveCapacityReservationInstances(a.t.Context(), &ec2.MoveCapacityReservationInstancesInput{
		SourceCapacityReservationId: &from, DestinationCapacityReservationId: &to, InstanceCount: &n,
	}))
}

func TestASplitKeepsSettingsButNotTagsSharesOrGroups(t *testing.T) {
	a := plain(t)
	id := a.create(targeted, onOutpost, inPlacementGroup, ending(day), tagged(tag("team", "a")), func(in *createInput) {
		in.EbsOptimized = new(true)
		in.EphemeralStorage = new(true)
	})
	a.settledShare(id, testenv.Staging)
	group := a.group("pool")
	a.join(group, id)

	equal(t, "taking everything", outcome(a.trySplit(id, 8)), badValue)
	slice := a.get(a.split(id, 7, tag("slice", "b")))
	equal(t, "source", a.total(id), 1)
	equal(t, "slice", *slice.TotalInstanceCount, 7)
	equal(t, "match", slice.InstanceMatchCriteria, "targeted")
	equal(t, "Outpost", *slice.OutpostArn, outpost)
	equal(t, "placement group", *slice.PlacementGroupArn, *a.get(id).PlacementGroupArn)
	equal(t, "end", since(slice.EndDate), day)
	equal(t, "EBS", *slice.EbsOptimized, true)
	equal(t, "instance store", *slice.EphemeralStorage, true)
	equal(t, "tags", len(slice.Tags), 1)
	equal(t, "given tag", tagsOf(slice)["slice"], "b")
	equalLists(t, "shared", a.as(testenv.Staging).list(), id)
	equalLists(t, "members", a.members(group), id)
	equal(t, "purchases", a.Purchases(), 1)
}

func TestFreeSlotsGoFirst(t *testing.T) {
	a := plain(t)
	id := a.create()
	a.Occupy(id, 6)
	slice := a.split(id, 3)
	equal(t, "used in the source", a.used(id), 5)
	equal(t, "used in the slice", a.used(slice), 1)
	equal(t, "displaced", a.Ledger(sandbox.Displaced)[0].Count, 1)
}

func TestWhenUsedSlotsCanGo(t *testing.T) {
	for name, test := range map[string]struct {
		source, destination     []option
		sourceTo, destinationTo string
		launchedByID            bool
		split, move             string
	}{
		"open":                 {split: ok, move: ok},
		"targeted source":      {source: []option{targeted}, split: refused, move: refused},
		"targeted destination": {destination: []option{targeted}, split: ok, move: refused},
		"launched by ID":       {launchedByID: true, split: refused, move: refused},
		"shared source":        {sourceTo: testenv.Staging, split: refused, move: refused},
		"shared alike":         {sourceTo: testenv.Staging, destinationTo: testenv.Staging, split: refused, move: ok},
		"shared with others": {
			sourceTo: testenv.Staging, destinationTo: testenv.Research, split: refused, move: refused,
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := plain(t)
			from, to := a.create(test.source...), a.create(test.destination...)
			if test.sourceTo != "" {
				a.settledShare(from, test.sourceTo)
			}
			if test.destinationTo != "" {
				a.settledShare(to, test.destinationTo)
			}
			if test.launchedByID {
				a.must(a.launch(6, intoReservation(from)))
			}
			a.Occupy(from, 6)
			equal(t, "split of a free slot", outcome(a.trySplit(from, 1)), ok)
			equal(t, "move of a free slot", a.move(from, to, 1), ok)
			equal(t, "split of a used slot", outcome(a.trySplit(from, 1)), test.split)
			equal(t, "move of a used slot", a.move(from, to, 1), test.move)
		})
	}
}

func TestAMoveNeedsTwoAlike(t *testing.T) {
	a := plain(t)
	from := a.create()
	for name, differ := range map[string]option{
		"type": ofType("c7i.xlarge"), "zone": inZone("use1-az2"), "tenancy": dedicated, "end": ending(day),
		"placement group": inPlacementGroup, "Outpost": onOutpost,
		"platform": func(in *createInput) { in.InstancePlatform = "Windows" },
	} {
		equal(t, "another "+name, a.move(from, a.create(differ), 1), refused)
		equal(t, "the same "+name, a.move(a.create(differ), a.create(differ), 1), ok)
	}
	equal(t, "another end date", a.move(a.create(ending(day)), a.create(ending(2*day)), 1), refused)
	equal(t, "to itself", a.move(from, from, 1), refused)
}

func TestMovingEverythingCancelsTheSource(t *testing.T) {
	a := plain(t)
	from, to := a.create(), a.create()
	a.Occupy(from, 3)
	equal(t, "more than it has", a.move(from, to, 9), refused)
	a.must(a.move(from, to, 8))
	equal(t, "source", a.state(from), "cancelled")
	equal(t, "total", a.total(to), 16)
	equal(t, "used", a.used(to), 3)
	equal(t, "refilling it", a.move(to, from, 1), refused)
}
