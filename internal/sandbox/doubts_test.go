package sandbox_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// doubtCases say what a client observes by default, and what it observes with the doubt switched on.
var doubtCases = map[sandbox.Doubt]struct {
	byDefault, otherwise string
	observe              func(*account) string
}{
	sandbox.NoUOrXRequests: {ok, "Unsupported", func(a *account) string {
		return outcome(a.tryCreate(starting(10*day), ofType("x2idn.16xlarge"), committed(12*week)))
	}},
	sandbox.ScheduledEndIsFixed: {ok, refused, func(a *account) string {
		return a.setEnd(a.scheduled(10*day), 60*day)
	}},
	sandbox.FreeCancelNeedsQuote: {ok, refused, func(a *account) string {
		return a.cancel(a.scheduled(100 * day))
	}},
	sandbox.FreeQuoteIsAnError: {ok, refused, func(a *account) string {
		return outcome(a.tryQuote(a.scheduled(100 * day)))
	}},
	sandbox.FreeQuoteHasNoTerms: {"1 free, 1 charged", "0 free, 1 charged", func(a *account) string {
		free, charged := a.activeQuote(a.scheduled(100*day)), a.activeQuote(a.scheduled(30*day))
		return fmt.Sprintf("%d free, %d charged", len(free.CancellationTerms), len(charged.CancellationTerms))
	}},
	sandbox.NoShrinkInCommitment: {ok, refused, func(a *account) string {
		id := a.delivered()
		a.must(a.resize(id, 10))
		return a.resize(id, 8)
	}},
	sandbox.PostponeNeedsStartDate: {ok, "MissingParameter", func(a *account) string {
		id := a.scheduled(30 * day)
		return a.modify(id, a.postponement(id, 31*day))
	}},
	sandbox.PostponeRefusesDate: {ok, badCombination, func(a *account) string {
		id := a.scheduled(30 * day)
		accept := a.postponement(id, 31*day)
		accept.StartDate = after(31 * day)
		return a.modify(id, accept)
	}},
	sandbox.UnknownIDListsNothing: {notFound, ok, func(a *account) string {
		return outcome(a.tryGet(unknownID))
	}},
	sandbox.StateErrorsAreGeneric: {refused, badValue + " UnsupportedOperation", func(a *account) string {
		id := a.create()
		a.must(a.cancel(id))
		codes := []string{a.cancel(id), a.cancel(id)}
		slices.Sort(codes)
		return strings.Join(slices.Compact(codes), " ")
	}},
	sandbox.OnlyFreeSlotsMove: {ok, refused, func(a *account) string {
		id := a.create()
		a.Occupy(id, 8)
		return a.move(id, a.create(), 1)
	}},
	sandbox.SplitStartsPending: {"active, active", "pending, active", func(a *account) string {
		slice := a.split(a.create(), 1)
		return a.state(slice) + ", " + a.state(slice)
	}},
	sandbox.LoanStaysInTotal: {"5, then 10 with 10 free", "8, then 10 with 7 free", func(a *account) string {
		id := a.create()
		a.loanOf(id, 3)
		before := a.total(id)
		a.must(a.resize(id, 10))
		return fmt.Sprintf("%d, then %d with %d free", before, a.total(id), *a.get(id).AvailableInstanceCount)
	}},
	sandbox.UnsharingFreesSlots: {"2 used", "0 used", func(a *account) string {
		id := a.create()
		share := a.settledShare(id, testenv.Staging)
		a.must(a.as(testenv.Staging).launch(2, intoReservation(id)))
		a.unshare(share, testenv.Staging)
		return fmt.Sprint(a.used(id), " used")
	}},
	sandbox.GroupsRefuseOtherKinds: {"3 joined", "1 joined", func(a *account) string {
		id := a.create()
		out := a.join(a.group("pool"), id, a.loanOf(id, 1), a.activeBlock())
		return fmt.Sprint(len(out.Succeeded), " joined")
	}},
	sandbox.EndedMembersLeaveGroups: {"1 left", "0 left", func(a *account) string {
		group, id := a.group("pool"), a.create()
		a.join(group, id)
		a.must(a.cancel(id))
		return fmt.Sprint(len(a.members(group)), " left")
	}},
	sandbox.DeliveryRestampsStart: {"0s and 0s late", "20s and 48h0m0s late", func(a *account) string {
		late := a.create(starting(11 * day))
		onTime := a.delivered()
		a.Behave(func(b *sandbox.Behavior) { b.DelayDelivery = true })
		a.Advance(3 * day)
		a.Behave(func(b *sandbox.Behavior) { b.DelayDelivery = false })
		a.Advance(day)
		lateness := func(id string) time.Duration { return a.get(id).StartDate.Sub(*a.get(id).OriginalStartDate) }
		return fmt.Sprintf("%s and %s late", lateness(onTime), lateness(late))
	}},
	sandbox.OneModificationAtATime: {"ok ok", refused + " " + refused, func(a *account) string {
		id := a.scheduled(30 * day)
		a.must(a.setEnd(id, 90*day))
		return a.setEnd(id, 91*day) + " " + outcome(a.tryDateQuote(id, 31*day))
	}},
	sandbox.EndedShowNoCount: {"8 of 8", "0 of 0", func(a *account) string {
		id := a.create()
		a.must(a.cancel(id))
		return fmt.Sprint(*a.get(id).AvailableInstanceCount, " of ", a.total(id))
	}},
}

func doubting(t testing.TB, doubts ...sandbox.Doubt) *account {
	return newAccount(t, sandbox.Behavior{Otherwise: doubts})
}

func TestBothSidesOfEveryDoubt(t *testing.T) {
	for _, doubt := range sandbox.Doubts {
		t.Run(string(doubt), func(t *testing.T) {
			test, found := doubtCases[doubt]
			if !found || test.byDefault == test.otherwise {
				t.Fatal("doubtCases needs a case that tells the two sides apart")
			}
			equal(t, "by default", test.observe(plain(t)), test.byDefault)
			equal(t, "otherwise", test.observe(doubting(t, doubt)), test.otherwise)
		})
	}
}

func TestEveryDoubtIsListedAndInTheGuide(t *testing.T) {
	source := testenv.Contents(t, "behavior.go")
	guide := testenv.Contents(t, testenv.Root(), "templates", "guides", "sandbox.md.tmpl")
	var declared []sandbox.Doubt
	for _, match := range regexp.MustCompile(`Doubt = "(\w+)"`).FindAllStringSubmatch(source, -1) {
		declared = append(declared, sandbox.Doubt(match[1]))
		equal(t, match[1]+" is in the guide", strings.Contains(guide, "`"+match[1]+"`"), true)
	}
	equalLists(t, "Doubts", sandbox.Doubts, declared...)
}

func TestANeededQuoteCanAlwaysBeHad(t *testing.T) {
	a := doubting(t, sandbox.FreeCancelNeedsQuote, sandbox.FreeQuoteIsAnError, sandbox.FreeQuoteHasNoTerms)
	id := a.scheduled(100 * day)
	q := a.activeQuote(id)
	equal(t, "terms", len(q.CancellationTerms), 0)
	equal(t, "without the quote", a.cancel(id), refused)
	equal(t, "with it", a.cancelWith(id, q), ok)
	equal(t, "state", a.state(id), "cancelled")
}

func TestOneModificationAtATime(t *testing.T) {
	a := doubting(t, sandbox.OneModificationAtATime)
	id := a.scheduled(30*day, ending(80*day))
	a.must(a.setEnd(id, 90*day))
	r := a.get(id)
	equal(t, "first status", r.AdjustmentStatus, "requested")
	equal(t, "first end", since(r.EndDate), 80*day)
	equal(t, "requested end", since(r.AdjustmentDetails.EndDate), 90*day)
	r = a.get(id)
	equal(t, "second status", r.AdjustmentStatus, "applied")
	equal(t, "second end", since(r.EndDate), 90*day)

	a.must(a.modify(id, a.postponement(id, 31*day)))
	a.Advance(5*time.Minute - time.Second)
	equal(t, "during a postponement", a.setEnd(id, 95*day), refused)
	a.Advance(time.Second)
	equal(t, "after it", a.setEnd(id, 95*day), ok)
	a.Advance(5 * time.Minute)
	equal(t, "five minutes later, unlisted", a.get(id).AdjustmentStatus, "applied")

	immediate := a.create()
	a.must(a.setEnd(immediate, 90*day))
	equal(t, "an immediate reservation", a.get(immediate).AdjustmentStatus, "")
}

func TestALaggingListingDoesNotSettleANewEnd(t *testing.T) {
	a := newAccount(t, sandbox.Behavior{LagReads: 1000, Otherwise: []sandbox.Doubt{sandbox.OneModificationAtATime}})
	id := a.scheduled(30 * day)
	a.must(a.setEnd(id, 90*day))
	equal(t, "stale status", a.get(id).AdjustmentStatus, "")
	equal(t, "another change", a.setEnd(id, 91*day), refused)
}
