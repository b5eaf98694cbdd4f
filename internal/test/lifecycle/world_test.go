package lifecycle_test

import (
	"fmt"
	"math/rand/v2"
	"net/http/httptest"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

const day = testenv.Day

// startTime is far ahead, because the SDK judges by the real clock whether a role's credentials have expired.
var startTime = time.Date(2047, time.January, 7, 9, 0, 0, 0, time.UTC)

// world is one sandbox, one working directory, and what the model knows of them.
type world struct {
	cloud     *testenv.Cloud
	wire      *wire
	terraform *driver.Terraform
	// colleague changes things outside Terraform.
	colleague *ec2.Client
	config    configuration

	// next is how the next command is run, and saved is a plan that waits for its apply.
	next  flags
	saved *run
	// lagging says that the listings may not show the last apply yet.
	lagging bool
	follower

	purchases []*purchase
	// unseenMoves are those that no saved refresh has seen.
	unseenMoves []slotMove
	// excused holds the IDs that may be billed outside the state: made outside, abandoned, forgotten or lost.
	excused map[string]bool
	// tainted holds the IDs that the user has tainted.
	tainted map[string]bool

	// fills is set in the sequences of fills, which have a model of their own.
	fills *fillWorld

	verbose bool
	story   strings.Builder
	tally   tally
}

// violation is a failed check. A world panics with it, which ends the sequence.
type violation struct {
	check string
	// topic tells apart the ways to fail one check, so that shrinking stays with one of them.
	topic  string
	detail string
}

func (v *violation) kind() string { return v.check + ": " + v.topic }

type result struct {
	violation *violation
	story     string
	tally     tally
}

func newWorld() *world {
	box := sandbox.New(func() time.Time { return startTime }, 1)
	box.Behave(func(b *sandbox.Behavior) {
		b.Organization = []string{testenv.Production, testenv.Staging, testenv.Research}
	})
	line := &wire{box: box}
	server := httptest.NewServer(line)
	cloud := &testenv.Cloud{Sandbox: box, URL: server.URL, Close: server.Close}
	terraform, err := driver.New(cloud)
	if err != nil {
		panic(err)
	}
	terraform.Order = rand.New(rand.NewPCG(1, 1))
	access := cloud.Config(testenv.Production)
	access.HTTPClient = server.Client()
	return &world{
		cloud: cloud, wire: line, terraform: terraform, colleague: ec2.NewFromConfig(access),
		config:  configuration{endpoint: server.URL},
		excused: map[string]bool{}, tainted: map[string]bool{}, tally: tally{},
		follower: follower{tried: map[string]int{}},
	}
}

// play takes the steps, then follows the provider's messages to an empty plan and a finished destroy.
func (s suite) play(steps sequence, verbose bool) (outcome result) {
	w := newWorld()
	w.verbose = verbose
	s.begin(w)
	defer w.cloud.Close()
	defer func() {
		outcome.violation = asViolation(recover())
		if outcome.violation != nil {
			w.tell("FAILED %s\n%s", outcome.violation.kind(), outcome.violation.detail)
		}
		if outcome.violation != nil || verbose {
			outcome.story = shortIDs.ReplaceAllString(w.story.String(), "cr-")
		}
		outcome.tally = w.tally
	}()
	for _, each := range steps {
		w.take(each, s.actions)
	}
	s.finish(w)
	return outcome
}

var shortIDs = regexp.MustCompile(`cr-0+`)

func asViolation(recovered any) *violation {
	switch cause := recovered.(type) {
	case nil:
		return nil
	case *violation:
		return cause
	}
	return &violation{check: "panic", topic: fmt.Sprint(recovered), detail: string(debug.Stack())}
}

func (w *world) take(s step, actions []action) {
	found := slices.IndexFunc(actions, func(each action) bool { return each.kind == s.kind })
	did := actions[found].do(w, s)
	if did != "" {
		w.tell("%s", did)
		w.tally[s.kind]++
	}
}

// tell adds a line to the story that a failure prints.
func (w *world) tell(format string, args ...any) { fmt.Fprintf(&w.story, format+"\n", args...) }

func (w *world) fail(check, topic, format string, args ...any) {
	if regexp.MustCompile(*onlyChecks).MatchString(check) {
		panic(&violation{check: check, topic: topic, detail: fmt.Sprintf(format, args...)})
	}
}

// pause lets AWS's listings catch up.
func (w *world) pause() {
	w.cloud.Advance(time.Minute)
	w.lagging = false
}

func (w *world) holding(id string) sandbox.Holding {
	return pick(those(w.cloud.Holdings(), func(h sandbox.Holding) bool { return h.ID == id }), 0)
}
