package topology_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/sharing"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/topology"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

var reshapes = flag.Int("reshapes", 500, "how many reshapes to run under random faults")

const size = 24

func newExecutor(cloud *testenv.Cloud) topology.Executor {
	cfg := cloud.Config(testenv.Production)
	return topology.Executor{Reservations: reservation.New(cfg, testenv.Production, cloud.Clock()), Shares: sharing.New(cfg, cloud.Clock())}
}

// apply goes from a state, which has no source on a create, with no record for the apply to be held to.
func apply(ctx context.Context, cloud *testenv.Cloud, state, want topology.Layout) (topology.Layout, error) {
	question := topology.Question{Want: &want}
	if state.SourceID != "" {
		question.Have = &state
	}
	outcome, err := newExecutor(cloud).Apply(ctx, question)
	return outcome.Layout, err
}

func reserve(t *testing.T, cloud *testenv.Cloud, change func(*reservation.Request)) string {
	request := reservation.Request{
		Shape: reservation.Shape{InstanceType: "g6.48xlarge", Platform: "Linux/UNIX", Zone: "us-east-1a"},
		Terms: reservation.Terms{Name: "pool", Count: size, Match: "targeted"}, Wait: reservation.Wait{Timeout: time.Minute},
	}
	change(&request)
	outcome, err := newExecutor(cloud).Reservations.Reserve(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return outcome.ID
}

// randomLayout leaves room for the instances that run.
func randomLayout(random *rand.Rand, source string, cloud *testenv.Cloud) topology.Layout {
	used := map[string]int{}
	for _, held := range cloud.Live() {
		used[held.Tags[reservation.TagSlice]] = held.Used
	}
	layout := topology.Layout{SourceID: source, Slices: map[string]topology.Slice{}}
	for _, name := range []string{"a", "b", "c", "d"} {
		if count := max(used[name], random.IntN(8)-2); count > 0 {
			layout.Slices[name] = topology.Slice{Count: count, ShareWith: []string{testenv.Staging, testenv.Research}[:random.IntN(3)]}
		}
	}
	return layout
}

func TestReshapesUnderRandomFaults(t *testing.T) {
	const perSandbox = 4
	for seed := range uint64(*reshapes / perSandbox) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random, cloud := rand.New(rand.NewPCG(seed, 3)), testenv.NewCloud(t, seed)
			// AWS would move running instances between open reservations, so only the executor keeps them in place.
			source := reserve(t, cloud, func(r *reservation.Request) { r.Match = "open" })
			cloud.Behave(func(b *sandbox.Behavior) {
				b.LagReads, b.Otherwise = random.IntN(7), []sandbox.Doubt{sandbox.SplitStartsPending}[:random.IntN(2)]
			})
			var state topology.Layout
			for round := range uint64(perSandbox) {
				chaos := &testenv.Chaos{Rate: random.Float64() * 0.25, StopAt: 1 + random.IntN(25), Kill: random.IntN(2) == 0}
				want, before := randomLayout(random, source, cloud), state
				chaos.Attach(cloud, seed*perSandbox+round)
				state = applyUntilDone(t, cloud, chaos, state, want)
				cloud.Intercept(nil)
				checkArrived(t, cloud, before, state, want)
				for _, held := range cloud.Live() {
					cloud.Occupy(held.ID, random.IntN(3))
				}
			}
		})
	}
}

// applyUntilDone starts each run at once, so that it meets the lag of the one before.
func applyUntilDone(t *testing.T, cloud *testenv.Cloud, chaos *testenv.Chaos, state, want topology.Layout) topology.Layout {
	var err error
	for range 40 {
		var (
			done topology.Layout
			seen reservation.Family
		)
		killed := chaos.Run(t.Context(), func(ctx context.Context) {
			executor := newExecutor(cloud)
			if seen, _, err = executor.Reservations.Refresh(ctx, reservation.Ref{ID: want.SourceID}, true); err == nil {
				done, err = apply(ctx, cloud, state, want)
			}
		})
		if seen.State == reservation.Active && !seen.HalfMoved() && seen.Held(size) != size {
			t.Fatalf("the source would buy back: it counts %d", seen.Held(size))
		}
		held := 0
		for _, r := range cloud.Live() {
			held += r.Total
		}
		if harm := cloud.Ledger(sandbox.Displaced, sandbox.Resized, sandbox.Cancelled); held != size || len(harm) > 0 || cloud.Purchases() != 1 {
			t.Fatalf("%d instances are held, after %+v", held, cloud.Ledger())
		}
		if err == nil && !killed {
			return done
		}
	}
	t.Fatalf("it never finished: %v", err)
	return state
}

func checkArrived(t *testing.T, cloud *testenv.Cloud, before, state, want topology.Layout) {
	changes := func() int {
		return len(cloud.Ledger(sandbox.Split, sandbox.Moved)) + len(cloud.Calls("CreateResourceShare", "AssociateResourceShare", "DeleteResourceShare"))
	}
	made := changes()
	if _, err := apply(t.Context(), cloud, state, want); err != nil || changes() != made {
		t.Fatalf("a second apply did not converge: %v", err)
	}
	reading, err := newExecutor(cloud).Read(t.Context(), state, nil, topology.SourceChange{})
	read := reading.Layout
	if err != nil || len(read.Slices) != len(want.Slices) || len(cloud.Live()) != len(want.Slices)+1 {
		t.Fatalf("read %+v, %v; want %+v", read, err, want)
	}
	for name, slice := range read.Slices {
		if was, existed := before.Slices[name]; slice.Count != want.Slices[name].Count || !slices.Equal(slice.ShareWith, want.Slices[name].ShareWith) || existed && was.ID != slice.ID {
			t.Fatalf("%s is %+v, was %+v, want %+v", name, slice, was, want.Slices[name])
		}
	}
}

func TestSourcesThatAreRefused(t *testing.T) {
	request := func(cloud *testenv.Cloud) func(*reservation.Request) {
		return func(r *reservation.Request) { r.Start, r.CommitmentDays = cloud.Now().AddDate(0, 0, 10), 14 }
	}
	plain := func(*reservation.Request) {}
	for want, prepare := range map[string]func(*testenv.Cloud) string{
		"is assessing": func(c *testenv.Cloud) string { return reserve(t, c, request(c)) },
		"is missing":   func(*testenv.Cloud) string { return "cr-0" },
		"is committed until": func(c *testenv.Cloud) string {
			defer c.Advance(11 * testenv.Day)
			return reserve(t, c, request(c))
		},
		"only reservations with default tenancy": func(c *testenv.Cloud) string {
			return reserve(t, c, func(r *reservation.Request) { r.Tenancy = "dedicated" })
		},
		"would buy the difference again": func(c *testenv.Cloud) string {
			id := reserve(t, c, plain)
			_ = newExecutor(c).Reservations.Retag(t.Context(), id, map[string]string{reservation.TagName: "pool"}, nil)
			return id
		},
		"is a Capacity Block": func(c *testenv.Cloud) string {
			defer c.Advance(4 * testenv.Day)
			bought, _ := newExecutor(c).Reservations.BuyBlock(t.Context(), reservation.BlockOrder{Search: reservation.Search{InstanceType: "p5.48xlarge", Count: 4, Days: 7}, Name: "b", Platform: "Linux/UNIX", MaxFee: 1e6})
			return bought.ID
		},
		"has lent slots": func(c *testenv.Cloud) string {
			id := reserve(t, c, plain)
			_, _ = newExecutor(c).Reservations.Lend(t.Context(), reservation.Lending{SourceID: id, To: 1})
			return id
		},
		"A source has one capacity_topology": func(c *testenv.Cloud) string {
			id := reserve(t, c, plain)
			_, _ = apply(t.Context(), c, topology.Layout{}, topology.Layout{SourceID: id, Slices: map[string]topology.Slice{"other": {Count: 1}}})
			return id
		},
	} {
		cloud := testenv.NewCloud(t, 1)
		layout := topology.Layout{SourceID: prepare(cloud), Slices: map[string]topology.Slice{"a": {Count: 2, ShareWith: []string{testenv.Staging}}}}
		writes := func() int {
			return len(cloud.Calls("CreateTags", "CreateCapacityReservationBySplitting", "CreateResourceShare"))
		}
		before := writes()
		if _, err := apply(t.Context(), cloud, topology.Layout{}, layout); err == nil || !strings.Contains(err.Error(), want) || writes() != before {
			t.Errorf("got %v after %d writes, want %q", err, writes()-before, want)
		}
	}
}
