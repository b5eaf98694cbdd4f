package sandbox_test

import (
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
)

func TestModifyTheCount(t *testing.T) {
	a := plain(t)
	id := a.create()
	equal(t, "to 0", a.resize(id, 0), badValue)
	equal(t, "up by 1001", a.resize(id, 1009), badValue)
	equal(t, "up by 1000", a.resize(id, 1008), ok)
	equal(t, "down by 1001", a.resize(id, 7), badValue)
	equal(t, "down by 1000", a.resize(id, 8), ok)
	equal(t, "adjustment", a.get(id).AdjustmentStatus, "")

	var changes []int
	for _, entry := range a.Ledger(sandbox.Resized) {
		changes = append(changes, entry.Count)
	}
	equalLists(t, "ledger", changes, 1000, -1000)
}

func TestModifyTheEnd(t *testing.T) {
	a := plain(t)
	id := a.create()
	equal(t, "into the past", a.setEnd(id, -day), badValue)
	equal(t, "with no type", a.modify(id, modifyInput{EndDate: after(day)}), badCombination)
	a.must(a.setEnd(id, day))
	equal(t, "end", since(a.get(id).EndDate), day)
	a.must(a.modify(id, modifyInput{EndDateType: "unlimited"}))
	a.Advance(2 * day)
	equal(t, "type", a.get(id).EndDateType, "unlimited")
	equal(t, "state", a.state(id), "active")
}

func TestMatchCriteriaChangeOnlyWhenUnused(t *testing.T) {
	a := plain(t)
	id := a.create()
	change := modifyInput{InstanceMatchCriteria: "targeted", InstanceCount: new(int32(9))}
	a.Occupy(id, 1)
	equal(t, "in use", a.modify(id, change), refused)
	equal(t, "total after the refusal", a.total(id), 8)
	a.Occupy(id, 0)
	equal(t, "unused", a.modify(id, change), ok)
	equal(t, "match", a.get(id).InstanceMatchCriteria, "targeted")
}

func TestACommitmentHoldsTheCountAndTheEnd(t *testing.T) {
	a := plain(t)
	id := a.delivered()
	equal(t, "below the committed count", a.resize(id, 7), refused)
	equal(t, "an end inside it", a.setEnd(id, 29*day), refused)
	a.Advance(20 * day)
	equal(t, "shrinking afterwards", a.resize(id, 7), ok)
	equal(t, "splitting afterwards", outcome(a.trySplit(id, 1)), ok)
	equal(t, "cancelling afterwards", a.cancel(id), ok)
}

func TestInstancesOutliveTheirSlots(t *testing.T) {
	a := plain(t)
	id := a.create(targeted)
	a.must(a.launch(6, intoReservation(id)))
	equal(t, "a launch that does not fit", a.launch(3, intoReservation(id)), "ReservationCapacityExceeded")
	a.must(a.resize(id, 4))
	equal(t, "used", a.used(id), 4)
	equal(t, "displaced", a.Ledger(sandbox.Displaced)[0].Count, 2)
	a.must(a.cancel(id))
	equal(t, "running", a.running(), 6)
}

func TestLaunchesWorkWhilePending(t *testing.T) {
	a := newAccount(t, sandbox.Behavior{CreatePending: true})
	id := a.create()
	equal(t, "launch", a.launch(1, intoReservation(id)), ok)
	equal(t, "state", a.state(id), "pending")
}

func TestAnOpenReservationAbsorbsRunningInstances(t *testing.T) {
	a := plain(t)
	a.must(a.launch(3, launchTarget{}))
	a.must(a.launch(1, launchTarget{CapacityReservationPreference: "none"}))
	equal(t, "targeted", a.used(a.create(targeted)), 0)
	equal(t, "another zone", a.used(a.create(inZone("use1-az2"))), 0)
	equal(t, "another type", a.used(a.create(ofType("c7i.xlarge"))), 0)
	equal(t, "another account", a.as("999999999999").used(a.as("999999999999").create()), 0)

	id := a.create(count(2))
	equal(t, "open", a.used(id), 2)
	a.must(a.resize(id, 8))
	equal(t, "grown", a.used(id), 3)
}
