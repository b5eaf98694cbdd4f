package sandbox_test

import (
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestStatesFollowTheClock(t *testing.T) {
	const gone = "gone"
	// A stage is what a listing shows at some time after the epoch.
	type stage struct {
		at    time.Duration
		state string
		total int32
	}
	immediate := func(a *account) string { return a.create(ending(3 * day)) }
	request := func(a *account) string { return a.create(starting(10*day), ending(40*day)) }
	block := (*account).block
	const blockEnd = firstChangeover + day

	for name, test := range map[string]struct {
		behavior sandbox.Behavior
		buy      func(*account) string
		stages   []stage
	}{
		"immediate": {sandbox.Behavior{}, immediate, []stage{
			{0, "active", 8}, {3*day - time.Second, "active", 8}, {3 * day, "expired", 8}, {900 * day, "expired", 8},
		}},
		"pending until it is listed": {sandbox.Behavior{CreatePending: true}, immediate, []stage{
			{0, "pending", 8}, {0, "active", 8},
		}},
		"pending for five minutes": {sandbox.Behavior{CreatePending: true}, immediate, []stage{
			{5 * time.Minute, "active", 8},
		}},
		"failed is listed for an hour": {sandbox.Behavior{CreateFailsLater: true}, immediate, []stage{
			{0, "pending", 8}, {0, "failed", 8}, {time.Hour, "failed", 8}, {61 * time.Minute, gone, 0},
		}},
		"ended drops out": {sandbox.Behavior{ListEndedDays: 2}, immediate, []stage{
			{5 * day, "expired", 8}, {6 * day, gone, 0},
		}},
		"request": {sandbox.Behavior{}, request, []stage{
			{0, "assessing", 0}, {5*day - time.Second, "assessing", 0}, {5 * day, "scheduled", 0},
			{10*day - time.Second, "scheduled", 0}, {10 * day, "active", 8}, {40 * day, "expired", 8},
		}},
		"request in one jump": {sandbox.Behavior{}, request, []stage{{41 * day, "expired", 8}}},
		"unsupported is listed for 30 days": {sandbox.Behavior{DeclineRequests: true}, request, []stage{
			{5 * day, "unsupported", 0}, {35 * day, "unsupported", 0}, {36 * day, gone, 0},
		}},
		"delayed":        {sandbox.Behavior{DelayDelivery: true}, request, []stage{{10 * day, "delayed", 0}}},
		"short delivery": {sandbox.Behavior{DeliverShort: 5}, request, []stage{{10 * day, "active", 3}}},
		"block": {sandbox.Behavior{}, block, []stage{
			{0, "payment-pending", 0}, {0, "scheduled", 0}, {firstChangeover, "active", 2}, {blockEnd, "expired", 2},
		}},
		"slow payment": {sandbox.Behavior{SlowPayment: true}, block, []stage{
			{0, "payment-pending", 0}, {59 * time.Minute, "payment-pending", 0}, {time.Hour, "scheduled", 0},
		}},
		"failed payment": {sandbox.Behavior{FailPayment: true}, block, []stage{
			{0, "payment-pending", 0}, {0, "payment-failed", 0}, {firstChangeover, "payment-failed", 0},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAccount(t, test.behavior)
			id := test.buy(a)
			for _, want := range test.stages {
				a.Advance(after(want.at).Sub(a.Now()))
				got := stage{at: want.at, state: gone}
				out, err := a.tryGet(id)
				if outcome(out, err) != notFound {
					a.check(err)
					got.state = string(out.CapacityReservations[0].State)
					got.total = *out.CapacityReservations[0].TotalInstanceCount
				}
				equal(t, "stage", got, want)
			}
		})
	}
}

// inState makes a reservation in each state, and lists the operations that AWS allows in it.
var inState = map[string]struct {
	behavior sandbox.Behavior
	make     func(*account) string
	allowed  []string
}{
	"pending":   {sandbox.Behavior{CreatePending: true}, func(a *account) string { return a.create() }, nil},
	"assessing": {make: func(a *account) string { return a.create(starting(10 * day)) }, allowed: []string{"cancel"}},
	"scheduled": {
		make:    func(a *account) string { return a.scheduled(10 * day) },
		allowed: []string{"set end", "postpone", "cancel by quote", "share"},
	},
	"delayed": {
		sandbox.Behavior{DelayDelivery: true}, func(a *account) string { return a.delivered() }, []string{"cancel"},
	},
	"in commitment": {
		make:    func(a *account) string { return a.delivered() },
		allowed: []string{"grow", "set end", "set match", "cancel by quote", "share", "group", "lend"},
	},
	"active": {
		make: func(a *account) string { return a.create() },
		allowed: []string{
			"grow", "shrink", "set end", "set match", "cancel", "split", "move from", "move to",
			"share", "group", "lend",
		},
	},
	"cancelling": {make: func(a *account) string {
		id := a.delivered()
		a.must(a.quoteAndCancel(id))
		return id
	}},
	"cancelled": {make: func(a *account) string {
		id := a.create()
		a.must(a.cancel(id))
		return id
	}},
	"expired": {make: func(a *account) string {
		id := a.create(ending(day))
		a.Advance(day)
		return id
	}},
	"unsupported":  {sandbox.Behavior{DeclineRequests: true}, func(a *account) string { return a.delivered() }, nil},
	"unpaid block": {make: (*account).block},
	"scheduled block": {allowed: []string{"extend", "share"}, make: func(a *account) string {
		id := a.block()
		a.Advance(time.Hour)
		return id
	}},
	"active block": {make: (*account).activeBlock, allowed: []string{"extend", "share", "group"}},
	"loan": {
		make:    func(a *account) string { return a.loanOf(a.create(), 4) },
		allowed: []string{"share", "group"},
	},
}

// operations report whether they were allowed. None lists the reservation, since that would end a passing state.
var operations = map[string]func(a *account, id string) bool{
	"grow":    func(a *account, id string) bool { return a.resize(id, 9) == ok },
	"shrink":  func(a *account, id string) bool { return a.resize(id, 1) == ok },
	"set end": func(a *account, id string) bool { return a.setEnd(id, 100*day) == ok },
	"set match": func(a *account, id string) bool {
		return a.modify(id, modifyInput{InstanceMatchCriteria: "open"}) == ok
	},
	"postpone":        func(a *account, id string) bool { return outcome(a.tryDateQuote(id, 25*day)) == ok },
	"cancel":          func(a *account, id string) bool { return a.cancel(id) == ok },
	"cancel by quote": func(a *account, id string) bool { return a.quoteAndCancel(id) == ok },
	"split":           func(a *account, id string) bool { return outcome(a.trySplit(id, 1)) == ok },
	"move from":       func(a *account, id string) bool { return a.move(id, a.partner(), 1) == ok },
	"move to":         func(a *account, id string) bool { return a.move(a.partner(), id, 1) == ok },
	"lend":            func(a *account, id string) bool { return a.lend(id, 1, "") == ok },
	"extend":          func(a *account, id string) bool { return outcome(a.tryExtensionSearch(id, day)) == ok },
	"group":           func(a *account, id string) bool { return len(a.join(a.group("pool"), id).Succeeded) == 1 },
	"share": func(a *account, id string) bool {
		return a.associations(a.share(id, testenv.Staging), "RESOURCE")[0] == "ASSOCIATED"
	},
}

// partner is an active reservation to move instances to or from.
func (a *account) partner() string {
	a.Behave(func(b *sandbox.Behavior) { b.CreatePending = false })
	return a.create()
}

func TestWhatEachStateAllows(t *testing.T) {
	for state, test := range inState {
		t.Run(state, func(t *testing.T) {
			allowed := map[string]bool{}
			for _, name := range test.allowed {
				allowed[name] = true
			}
			for name, operation := range operations {
				a := newAccount(t, test.behavior)
				equal(t, name, operation(a, test.make(a)), allowed[name])
			}
		})
	}
}

func TestALateDeliveryArrivesOnceTheDelayIsLifted(t *testing.T) {
	a := newAccount(t, sandbox.Behavior{DelayDelivery: true})
	id := a.delivered()
	a.Behave(func(b *sandbox.Behavior) { b.DelayDelivery = false })
	equal(t, "state", a.state(id), "active")
	equal(t, "total", a.total(id), 8)
}

func TestEachDeadlineIsMetAmongOthers(t *testing.T) {
	a := plain(t)
	last, first, shortened := a.create(ending(9*day)), a.create(ending(3*day)), a.create(ending(20*day))
	a.must(a.setEnd(shortened, day))
	for _, want := range [][]string{{last, first}, {last, first}, {last}} {
		a.Advance(day)
		equalLists(t, "active", a.list(filter("state", "active")), want...)
	}
}
