package lifecycle_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
)

// doubts are settled before the first apply, since AWS does not change its ways in the middle.
var doubts = []action{{"take a doubt the other way", 1, takeDoubt}}

// conditions are how AWS behaves, and how the next command is run.
var conditions = []action{
	{"set a switch", 4, setSwitch},
	{"lag", 4, setLag},
	{"throttle", 1, failing(sandbox.Throttle, 4)},
	{"fail", 3, failing(sandbox.Fail, 4)},
	{"fail_after", 3, failing(sandbox.FailAfter, 4)},
	{"lose_reply", 3, failing(sandbox.LoseReply, 4)},
	{"kill", 4, stopping(driver.ErrKilled)},
	{"interrupt", 2, stopping(errors.New("interrupted"))},
	{"faults at random", 2, failAtRandom},
	{"hurry", 2, hurry},
	{"-refresh=false", 2, skipRefresh},
	{"prefer other advice", 4, preferOtherAdvice},
}

func takeDoubt(w *world, s step) string {
	doubt := pick(sandbox.Doubts, s.target*8+s.size)
	w.cloud.Behave(func(b *sandbox.Behavior) { b.Otherwise = append(b.Otherwise, doubt) })
	w.tally["doubt "+string(doubt)]++
	return "AWS takes the other side on " + string(doubt)
}

type awsSwitch struct {
	name string
	set  func(*sandbox.Behavior)
}

var switches = []awsSwitch{
	{"create_pending", func(b *sandbox.Behavior) { b.CreatePending = true }},
	{"create_fails_later", func(b *sandbox.Behavior) { b.CreateFailsLater = true }},
	{"decline_requests", func(b *sandbox.Behavior) { b.DeclineRequests = true }},
	{"granted_commitment_days", func(b *sandbox.Behavior) { b.GrantedCommitmentDays = 7 }},
	{"delay_delivery", func(b *sandbox.Behavior) { b.DelayDelivery = true }},
	{"deliver_short", func(b *sandbox.Behavior) { b.DeliverShort = 3 }},
	{"reject_date_changes", func(b *sandbox.Behavior) { b.RejectDateChanges = true }},
	{"slow_payment", func(b *sandbox.Behavior) { b.SlowPayment = true }},
	{"fail_payment", func(b *sandbox.Behavior) { b.FailPayment = true }},
	{"segmented_offers", func(b *sandbox.Behavior) { b.SegmentedOffers = true }},
	{"same_day_offers", func(b *sandbox.Behavior) { b.SameDayOffers = true }},
	{"first_offer_days", func(b *sandbox.Behavior) { b.FirstOfferDays = 20 }},
	{"fail_shares", func(b *sandbox.Behavior) { b.FailShares = true }},
	{"share_delay_minutes", func(b *sandbox.Behavior) { b.ShareDelayMinutes = 3 }},
	{"access_delay_minutes", func(b *sandbox.Behavior) { b.AccessDelayMinutes = 3 }},
	{"list_ended_days", func(b *sandbox.Behavior) { b.ListEndedDays = 2 }},
	{"max_page_size", func(b *sandbox.Behavior) { b.MaxPageSize = 2 }},
	{"vcpu_quota", func(b *sandbox.Behavior) { b.VCPUQuota = 14 * 48 }},
	{"capacity", func(b *sandbox.Behavior) {
		b.Capacity = []sandbox.Capacity{{InstanceType: "g5.12xlarge", Instances: 12}}
	}},
}

func setSwitch(w *world, s step) string {
	chosen := pick(switches, s.target*8+s.size)
	w.cloud.Behave(chosen.set)
	w.tally["switch "+chosen.name]++
	return "AWS switches on " + chosen.name
}

func setLag(w *world, s step) string {
	reads := pick([]int{1, 2, 3, 5}, s.size)
	w.cloud.Behave(func(b *sandbox.Behavior) { b.LagReads = reads })
	return fmt.Sprintf("listings lag by up to %d reads", reads)
}

// calm turns the faults, the lag and the switches off. The doubts stay, and so does what AWS has stopped listing.
func (w *world) calm() {
	w.next = flags{}
	w.cloud.Behave(func(b *sandbox.Behavior) {
		*b = sandbox.Behavior{Organization: b.Organization, Otherwise: b.Otherwise, ListEndedDays: b.ListEndedDays}
	})
	w.pause()
}

// trouble decides the fate of each call, until an apply has met a fault. It may end the apply with stop.
type trouble func(call sandbox.Call, stop context.CancelCauseFunc) sandbox.FaultKind

var readOnly = regexp.MustCompile(`^(Describe|Get|List|AssumeRole)`)

// failing makes one of the first writes fail: once, every time that it is tried, or along with every call after it.
func failing(kind sandbox.FaultKind, first int) func(*world, step) string {
	return func(w *world, s step) string {
		nth, extent := 1+s.target%first, pick([]string{"once", "each time", "once", "as does all after it"}, s.size)
		writes, broken := 0, ""
		w.next.trouble = func(call sandbox.Call, _ context.CancelCauseFunc) sandbox.FaultKind {
			if broken == "" && !readOnly.MatchString(call.Action) {
				writes++
			}
			switch {
			case broken == "" && writes == nth:
				broken = call.Action
			case broken == call.Action && extent == "each time":
			case broken != "" && extent == "as does all after it":
			default:
				return ""
			}
			return kind
		}
		return fmt.Sprintf("write %d from now meets %s, %s", nth, kind, extent)
	}
}

// stopping ends the apply while AWS carries out a write. Nothing that a killed provider sends reaches AWS.
func stopping(cause error) func(*world, step) string {
	return func(w *world, s step) string {
		nth, writes := 1+s.size%4, 0
		w.next.trouble = func(call sandbox.Call, stop context.CancelCauseFunc) sandbox.FaultKind {
			if writes >= nth && errors.Is(cause, driver.ErrKilled) {
				return sandbox.Deny
			}
			if readOnly.MatchString(call.Action) {
				return ""
			}
			writes++
			if writes != nth {
				return ""
			}
			stop(cause)
			return sandbox.LoseReply
		}
		return fmt.Sprintf("an apply is %v during write %d from now", cause, nth)
	}
}

func failAtRandom(w *world, s step) string {
	random := rand.New(rand.NewPCG(uint64(s.target), uint64(s.size)))
	kinds := []sandbox.FaultKind{sandbox.Throttle, sandbox.Fail, sandbox.FailAfter, sandbox.LoseReply}
	w.next.trouble = func(sandbox.Call, context.CancelCauseFunc) sandbox.FaultKind {
		if random.IntN(4) > 0 {
			return ""
		}
		return pick(kinds, random.Int())
	}
	return "a quarter of the next apply's calls fail"
}

func hurry(w *world, _ step) string {
	w.next.hurried = true
	return "the next apply is followed at once, before the listings catch up"
}

func skipRefresh(w *world, _ step) string {
	w.next.skipRefresh = true
	return "the next plan has -refresh=false"
}

func preferOtherAdvice(w *world, _ step) string {
	w.lastAdviceFirst = true
	return "where a message gives a choice, the user will take the other way"
}
