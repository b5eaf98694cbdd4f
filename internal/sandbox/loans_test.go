package sandbox_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

type lendInput = ec2.CreateInterruptibleCapacityReservationAllocationInput

func (a *account) lend(source string, n int32, preference types.ZeroSizePreference) string {
	in := &lendInput{CapacityReservationId: &source, InstanceCount: &n, ZeroSizePreference: preference}
	return outcome(a.ec2.CreateInterruptibleCapacityReservationAllocation(a.t.Context(), in))
}

func (a *account) allocation(source string) *types.InterruptibleCapacityAllocation {
	return a.get(source).InterruptibleCapacityAllocation
}

func (a *account) loanOf(source string, n int32) string {
	a.t.Helper()
	a.must(a.lend(source, n, ""))
	return *a.allocation(source).InterruptibleCapacityReservationId
}

func (a *account) relend(source string, target int32, preference types.ZeroSizePreference) string {
	in := &ec2.UpdateInterruptibleCapacityReservationAllocationInput{
		CapacityReservationId: &source, TargetInstanceCount: &target, ZeroSizePreference: preference,
	}
	return outcome(a.ec2.UpdateInterruptibleCapacityReservationAllocation(a.t.Context(), in))
}

func TestALoanTakesFreeSlotsOfASourceWithNoEnd(t *testing.T) {
	a := plain(t)
	equal(t, "a source that ends", a.lend(a.create(ending(day)), 1, ""), refused)
	source := a.create()
	a.Occupy(source, 3)
	equal(t, "used slots", a.lend(source, 6, ""), refused)
	equal(t, "an unknown preference", a.lend(source, 1, "keep"), badValue)

	id := a.loanOf(source, 4)
	loan := a.get(id)
	equal(t, "interruptible", *loan.Interruptible, true)
	equal(t, "lender", *loan.InterruptionInfo.SourceCapacityReservationId, source)
	equal(t, "match", loan.InstanceMatchCriteria, "targeted")
	equal(t, "total", *loan.TotalInstanceCount, 4)
	equal(t, "a second loan", a.lend(source, 1, ""), refused)
	equal(t, "growing into used slots", a.relend(source, 6, ""), refused)
	equal(t, "an update by the loan's ID", a.relend(id, 1, ""), refused)
	equal(t, "an end for the source", a.setEnd(source, day), refused)
	equal(t, "splitting the source", outcome(a.trySplit(source, 1)), refused)

	holdings := a.Holdings()
	equal(t, "held as lent", holdings[1].Lent, 4)
	equal(t, "held from", holdings[2].Lender, source)
}

func TestReclaimingTakesFreeSlotsAndThenTerminates(t *testing.T) {
	a := plain(t)
	source := a.create()
	loan := a.loanOf(source, 5)
	a.Occupy(loan, 3)
	a.must(a.relend(source, 3, ""))
	equal(t, "running at 3", a.running(), 3)
	a.must(a.relend(source, 1, ""))
	equal(t, "running at 1", a.running(), 1)
	a.must(a.relend(source, 0, ""))
	equal(t, "running at 0", a.running(), 0)
	equal(t, "loan", a.state(loan), "cancelled")
	equal(t, "allocation", a.allocation(source).Status, "canceled")
	equal(t, "source", a.total(source), 8)
	equal(t, "a new loan", a.lend(source, 1, ""), ok)
}

func TestARetainedLoanHoldsItsSourceAtZero(t *testing.T) {
	for name, preferences := range map[string]struct{ create, update types.ZeroSizePreference }{
		"from its creation": {create: "retain"},
		"from an update":    {update: "retain"},
	} {
		t.Run(name, func(t *testing.T) {
			a := plain(t)
			source := a.create()
			a.must(a.lend(source, 4, preferences.create))
			a.must(a.relend(source, 0, preferences.update))
			allocation := a.allocation(source)
			loan := *allocation.InterruptibleCapacityReservationId
			equal(t, "allocation", allocation.Status, "active")
			equal(t, "allocation's preference", allocation.ZeroSizePreference, "retain")
			equal(t, "loan's preference", a.get(loan).ZeroSizePreference, "retain")
			equal(t, "loan", a.state(loan), "active")
			equal(t, "lending again", a.relend(source, 2, ""), ok)
			a.must(a.relend(source, 0, ""))
			equal(t, "cancelling the source", a.cancel(source), refused)

			a.must(a.relend(source, 0, "default"))
			equal(t, "released loan", a.state(loan), "cancelled")
			equal(t, "cancelling it then", a.cancel(source), ok)
		})
	}
}
