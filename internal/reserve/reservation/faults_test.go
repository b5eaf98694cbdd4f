package reservation_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

var lifecycles = flag.Int("lifecycles", 120, "how many lifecycles to run under random faults")

var kinds = []reservation.Kind{reservation.Immediate, reservation.Future, reservation.Block}

func TestLifecyclesUnderRandomFaults(t *testing.T) {
	for seed := range uint64(*lifecycles) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 2))
			u := newUser(t, seed, &testenv.Chaos{Rate: random.Float64() * 0.4, StopAt: 1 + random.IntN(40), Kill: random.IntN(2) == 0})
			u.optIn = random.IntN(2) == 0
			u.cloud.Behave(func(b *sandbox.Behavior) {
				b.LagReads, b.CreatePending, b.SlowPayment = random.IntN(5), random.IntN(3) == 0, random.IntN(4) == 0
				for _, doubt := range sandbox.Doubts {
					if random.IntN(3) == 0 {
						b.Otherwise = append(b.Otherwise, doubt)
					}
				}
			})
			u.live(kinds[seed%3])
		})
	}
}

func TestLifecyclesStoppedAtEveryCall(t *testing.T) {
	for _, kind := range kinds {
		for _, kill := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s, killed %v", kind, kill), func(t *testing.T) {
				t.Parallel()
				for call, reached := 1, true; reached; call++ {
					u := newUser(t, 0, &testenv.Chaos{StopAt: call, Kill: kill})
					u.optIn = true
					u.live(kind)
					reached = u.chaos.Stopped()
				}
			})
		}
	}
}

// user applies each step of a configuration until it succeeds, in a new process each time, as one would with Terraform.
type user struct {
	t     *testing.T
	cloud *testenv.Cloud
	chaos *testenv.Chaos
	optIn bool
	// id is the state.
	id         string
	destroying bool
	// inDoubt is set once a run is killed, or reports that it may have bought. A later run must then find the purchase.
	inDoubt bool
}

func newUser(t *testing.T, seed uint64, chaos *testenv.Chaos) *user {
	u := &user{t: t, cloud: testenv.NewCloud(t, seed), chaos: chaos}
	chaos.Attach(u.cloud, seed)
	return u
}

type step func(context.Context, *reservation.Client) (reservation.Outcome, error)

// apply repeats a step until it succeeds, or is refused for want of the opt-in that has the given summary.
func (u *user) apply(refusal string, run step) {
	u.t.Helper()
	var err error
	for range 40 {
		var outcome reservation.Outcome
		killed := u.chaos.Run(u.t.Context(), func(ctx context.Context) { outcome, err = run(ctx, newClient(u.cloud)) })
		duplicate, imported := errors.AsType[*reservation.DuplicateError](err)
		_, unsure := errors.AsType[*reservation.UnsureError](err)
		problem, _ := errors.AsType[*reservation.Problem](err)
		switch {
		case killed:
		case imported:
			u.id = duplicate.Existing.ID
		case u.id == "":
			u.id = outcome.ID
		}
		u.inDoubt = u.inDoubt || killed || unsure
		u.audit()
		if !killed && (err == nil || imported || problem != nil && problem.Summary == refusal && !u.optIn) {
			return
		}
		// Nothing can find a purchase that AWS does not list yet, so a new run starts a few minutes later, as the errors advise.
		u.cloud.Advance(4 * time.Minute)
	}
	u.t.Fatalf("the step never succeeded: %v", err)
}

// audit goes by the sandbox's own ledger.
func (u *user) audit() {
	u.t.Helper()
	if u.cloud.Purchases() > 1 || len(u.cloud.Ledger(sandbox.Extension)) > 1 || len(u.cloud.Ledger(sandbox.Resized)) > 2 || len(u.cloud.Ledger(sandbox.Commitment)) > 1 {
		u.t.Fatalf("bought twice: %+v", u.cloud.Ledger())
	}
	if !u.destroying && len(u.cloud.Ledger(sandbox.Cancelled)) > 0 {
		u.t.Fatalf("cancelled unasked: %+v", u.cloud.Ledger())
	}
	if !u.optIn && len(u.cloud.Ledger(sandbox.Charge, sandbox.Commitment, sandbox.Extension)) > 0 {
		u.t.Fatalf("charged without an opt-in: %+v", u.cloud.Ledger())
	}
	if u.id == "" && u.cloud.Purchases() > 0 && !u.inDoubt {
		u.t.Fatalf("a purchase is neither in the state nor reported: %+v", u.cloud.Ledger())
	}
}

func (u *user) limit(amount int) int {
	if u.optIn {
		return amount
	}
	return 0
}

func (u *user) change(from, to reservation.Terms) step {
	return func(ctx context.Context, c *reservation.Client) (reservation.Outcome, error) {
		return update(ctx, c, u.id, from, reservation.Wanted{Terms: to, MaxAddedCommitmentDays: u.limit(3)})
	}
}

func (u *user) live(kind reservation.Kind) {
	u.t.Helper()
	if kind == reservation.Block {
		u.liveBlock()
		return
	}
	request := immediate("serving", 4)
	if kind == reservation.Future {
		request = future(u.cloud, "serving", 15)
	}
	u.apply("", func(ctx context.Context, c *reservation.Client) (reservation.Outcome, error) {
		return c.Reserve(ctx, request)
	})
	u.cloud.Advance(6 * testenv.Day)
	first, second, third := request.Terms, request.Terms, request.Terms
	if kind == reservation.Future {
		second.Start = first.Start.Add(3 * testenv.Day)
		u.apply("Postponing would lengthen the commitment", u.change(first, second))
		if u.cloud.Advance(time.Hour); u.cloud.Live()[0].Start.Equal(second.Start) != u.optIn {
			u.t.Fatalf("the start is %v with opt-in %v", u.cloud.Live()[0].Start, u.optIn)
		}
	} else {
		second.Count, third.Count, third.Name = 6, 3, "renamed"
		u.apply("", u.change(first, second))
		u.apply("", u.change(second, third))
		if held := u.cloud.Live()[0]; held.Total != 3 || held.Tags[reservation.TagName] != "renamed" {
			u.t.Fatalf("ended up with %+v", held)
		}
	}
	u.destroying = true
	u.apply("Cancelling would be charged", func(ctx context.Context, c *reservation.Client) (reservation.Outcome, error) {
		return reservation.Outcome{}, cancel(ctx, c, u.id, u.limit(300))
	})
	if cancelled := len(u.cloud.Ledger(sandbox.Cancelled)) == 1; cancelled != (u.optIn || kind == reservation.Immediate) {
		u.t.Fatalf("cancelled %v with opt-in %v", cancelled, u.optIn)
	}
}

func (u *user) liveBlock() {
	u.t.Helper()
	u.apply("", func(ctx context.Context, c *reservation.Client) (reservation.Outcome, error) {
		return c.BuyBlock(ctx, block("launch"))
	})
	u.cloud.Advance(2 * time.Hour)
	u.apply("The extension is over the limit", func(ctx context.Context, c *reservation.Client) (reservation.Outcome, error) {
		return c.Extend(ctx, reservation.Extension{ID: u.id, ToDays: 2, MaxFee: float64(u.limit(5000)), Timeout: time.Minute})
	})
	if extended := len(u.cloud.Ledger(sandbox.Extension)) == 1; extended != u.optIn || u.cloud.Purchases() != 1 {
		u.t.Fatalf("extended %v with opt-in %v: %+v", extended, u.optIn, u.cloud.Ledger())
	}
}
