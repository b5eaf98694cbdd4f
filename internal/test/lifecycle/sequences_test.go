// Package lifecycle_test plays random sequences of edits, outside changes and faults against the provider, and judges
// each apply by the sandbox's ledger. Its model of what is allowed shares no code with the provider.
package lifecycle_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

var (
	sequenceCount = flag.Int("sequences", 300, "how many sequences to play")
	firstSeed     = flag.Int("seed", 1, "the seed of the first sequence")
	shrinkCount   = flag.Int("shrink", 3, "how many kinds of failure to shrink")
	onlyChecks    = flag.String("checks", "", "a regular expression for the checks that may fail; the default is all")
	showAll       = flag.Bool("transcript", false, "print each sequence with its plans and messages")
)

// fullRun is the least number of sequences in which every kind of step and outcome must occur.
const fullRun = 2000

func TestMain(m *testing.M) {
	testenv.Isolate()
	_ = os.Setenv("AWS_ACCESS_KEY_ID", testenv.Production)
	_ = os.Setenv("AWS_SECRET_ACCESS_KEY", "sandbox")
	_ = flag.Set("rapid.nofailfile", "true")
	// Nearly all that a sequence allocates is garbage at once, so collecting less often saves much of the time.
	debug.SetGCPercent(1000)
	m.Run()
}

// suite is a kind of sequence, with the model that judges it.
type suite struct {
	sequences *rapid.Generator[sequence]
	actions   []action
	// begin readies a new world, and finish follows the last step.
	begin, finish func(*world)
	// expected is what a full run must have in its tally.
	expected func() []string
}

func TestSequences(t *testing.T) {
	suite{
		sequences: sequences, actions: actions, expected: expectedOfPurchases,
		begin: func(w *world) { w.advice = advice }, finish: (*world).finish,
	}.run(t)
}

func (s suite) run(t *testing.T) {
	results := make([]result, *sequenceCount)
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := range results {
		workers.Go(func() error {
			results[i] = s.play(s.sequences.Example(*firstSeed+i), *showAll)
			return nil
		})
	}
	_ = workers.Wait()

	total := tally{}
	seedsByFailure := map[string][]int{}
	for i, each := range results {
		total.add(each.tally)
		if *showAll {
			t.Logf("seed %d\n%s", *firstSeed+i, each.story)
		}
		if each.violation != nil {
			kind := each.violation.kind()
			seedsByFailure[kind] = append(seedsByFailure[kind], *firstSeed+i)
		}
	}
	t.Logf("%d sequences from seed %d:\n%s", len(results), *firstSeed, total)
	missing := those(s.expected(), func(name string) bool { return total[name] == 0 })
	if len(results) >= fullRun && len(missing) > 0 {
		t.Errorf("These never occurred: %q", missing)
	}

	commonestFirst := slices.Sorted(maps.Keys(seedsByFailure))
	slices.SortStableFunc(commonestFirst, func(a, b string) int {
		return len(seedsByFailure[b]) - len(seedsByFailure[a])
	})
	for _, kind := range commonestFirst {
		seeds := seedsByFailure[kind]
		t.Errorf("%d sequences fail with %q, such as seeds %v", len(seeds), kind, seeds[:min(len(seeds), 6)])
	}
	for _, kind := range commonestFirst[:min(len(commonestFirst), *shrinkCount)] {
		t.Run("shrink", func(t *testing.T) { s.shrink(t, seedsByFailure[kind][0], kind) })
	}
}

// shrink has rapid draw a failing sequence again, and cut it down for as long as it fails in the same way.
func (s suite) shrink(t *testing.T, seed int, kind string) {
	_ = flag.Set("rapid.seed", strconv.Itoa(seed))
	_ = flag.Set("rapid.checks", "1")
	shortest := s.sequences.Example(seed)
	played := map[string]result{}
	test, _, _ := strings.Cut(t.Name(), "/")
	defer func() {
		t.Logf("\n%s\nReplay: go test ./internal/test/lifecycle -run %s -sequences 1 -seed %d -checks %q",
			s.play(shortest, *showAll).story, test, seed, *onlyChecks)
	}()
	rapid.Check(t, func(t *rapid.T) {
		candidate := s.sequences.Draw(t, "sequence")
		key := fmt.Sprint([]step(candidate))
		outcome, known := played[key]
		// Most of rapid's attempts scramble the steps. Playing those would use up its time.
		if !known && candidate.within(shortest) {
			outcome = s.play(candidate, false)
			played[key] = outcome
		}
		if outcome.violation != nil && outcome.violation.kind() == kind {
			shortest = candidate
			t.Fatalf("%s", kind)
		}
	})
}
