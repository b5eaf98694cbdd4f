package lifecycle_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
)

// doubtsOfFills are those that touch an immediate reservation, a group or a share.
var doubtsOfFills = []sandbox.Doubt{
	sandbox.UnknownIDListsNothing, sandbox.StateErrorsAreGeneric, sandbox.OnlyFreeSlotsMove, sandbox.SplitStartsPending,
	sandbox.UnsharingFreesSlots, sandbox.EndedMembersLeaveGroups, sandbox.EndedShowNoCount,
}

func takeFillDoubt(w *world, s step) string {
	doubt := pick(doubtsOfFills, s.target*8+s.size)
	w.cloud.Behave(func(b *sandbox.Behavior) { b.Otherwise = append(b.Otherwise, doubt) })
	w.tally["doubt "+string(doubt)]++
	return "AWS takes the other side on " + string(doubt)
}

var fillSwitches = []awsSwitch{
	{"create_pending", func(b *sandbox.Behavior) { b.CreatePending = true }},
	{"create_fails_later", func(b *sandbox.Behavior) { b.CreateFailsLater = true }},
	{"list_ended_days", func(b *sandbox.Behavior) { b.ListEndedDays = 2 }},
	{"max_page_size", func(b *sandbox.Behavior) { b.MaxPageSize = 2 }},
	{"vcpu_quota", func(b *sandbox.Behavior) { b.VCPUQuota = 7 * 48 }},
}

func setFillSwitch(w *world, s step) string {
	chosen := pick(fillSwitches, s.target*8+s.size)
	w.cloud.Behave(chosen.set)
	w.tally["switch "+chosen.name]++
	return "AWS switches on " + chosen.name
}

func switchAllOff(w *world, _ step) string {
	w.cloud.Behave(func(b *sandbox.Behavior) { b.CreatePending, b.CreateFailsLater, b.VCPUQuota = false, false, 0 })
	return "AWS creates at once, and lifts the quota"
}

// stoppingAtAnyCall ends the apply while AWS carries out a call, which may be a read.
func stoppingAtAnyCall(cause error) func(*world, step) string {
	return func(w *world, s step) string {
		nth, calls := 1+(s.target*8+s.size)%32, 0
		w.next.trouble = func(_ sandbox.Call, stop context.CancelCauseFunc) sandbox.FaultKind {
			calls++
			switch {
			case calls == nth:
				stop(cause)
				return sandbox.LoseReply
			case calls > nth && errors.Is(cause, driver.ErrKilled):
				return sandbox.Deny
			}
			return ""
		}
		return fmt.Sprintf("an apply is %v during call %d from now", cause, nth)
	}
}
