package provider_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// story is a user with a real CLI, the built provider and a sandbox, who also changes things outside Terraform.
type story struct {
	*testenv.Workspace
	cloud   *testenv.Cloud
	outside *ec2.Client
	t       *testing.T
}

type stories map[string]func(s story)

func newStory(t *testing.T, w *testenv.Workspace) story {
	cloud := onCloud(t, w)
	return story{Workspace: w, cloud: cloud, outside: ec2.NewFromConfig(cloud.Config(testenv.Production)), t: t}
}

func (all stories) onEachCLI(t *testing.T) {
	t.Parallel()
	for name, tell := range all {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testenv.EachCLI(t, func(t *testing.T, w *testenv.Workspace) { tell(newStory(t, w)) })
		})
	}
}

func (all stories) onOneCLI(t *testing.T) {
	t.Parallel()
	for name, tell := range all {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tell(newStory(t, testenv.NewWorkspace(t, testenv.AnyCLI())))
		})
	}
}

// run runs a command, which must succeed, and returns what it printed with line wrapping undone.
func (s story) run(args ...string) string {
	s.t.Helper()
	out, err := s.Try(args...)
	if err != nil {
		s.t.Fatalf("%v: %v\n%s", args, err, out)
	}
	return out
}

func (s story) apply(config string, args ...string) string {
	s.t.Helper()
	s.Configure(config)
	return s.run(append([]string{"apply", "-auto-approve"}, args...)...)
}

// refuses applies a configuration, which must fail with some words.
func (s story) refuses(config, words string, args ...string) string {
	s.t.Helper()
	s.Configure(config)
	return s.Refuses(words, append([]string{"apply", "-auto-approve"}, args...)...)
}

// planRefuses is refuses for an error that must come before any change.
func (s story) planRefuses(config, words string, args ...string) string {
	s.t.Helper()
	s.Configure(config)
	return s.Refuses(words, append([]string{"plan"}, args...)...)
}

// destroy must leave nothing billed.
func (s story) destroy(args ...string) {
	s.t.Helper()
	s.run(append([]string{"destroy", "-auto-approve"}, args...)...)
	s.holds(0)
}

func (s story) says(out string, phrases ...string) {
	s.t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(out, phrase) {
			s.t.Fatalf("%q is not in:\n%s", phrase, out)
		}
	}
}

// holds checks the instances in all live reservations.
func (s story) holds(want int) {
	s.t.Helper()
	held := 0
	for _, holding := range s.cloud.Live() {
		held += holding.Total
	}
	if held != want {
		s.t.Fatalf("%d instances are held, not %d, after %+v", held, want, s.cloud.Ledger())
	}
}

// ledgerHas checks how many times some events have happened.
func (s story) ledgerHas(want int, events ...sandbox.Event) {
	s.t.Helper()
	if got := s.cloud.Ledger(events...); len(got) != want {
		s.t.Fatalf("want %d of %v, got %+v", want, events, s.cloud.Ledger())
	}
}

// id finds a live reservation by its name, or a slice's.
func (s story) id(name string) string {
	s.t.Helper()
	for _, holding := range s.cloud.Live() {
		if holding.Tags["capacity:name"] == name || holding.Tags["capacity:slice"] == name {
			return holding.ID
		}
	}
	s.t.Fatalf("nothing live is named %q in %+v", name, s.cloud.Holdings())
	return ""
}

func (s story) behave(change func(*sandbox.Behavior)) { s.cloud.Behave(change) }

func (s story) doubt(doubts ...sandbox.Doubt) {
	s.behave(func(b *sandbox.Behavior) { b.Otherwise = doubts })
}

func (s story) waitDays(days int) { s.cloud.Advance(time.Duration(days) * testenv.Day) }

func (s story) endIn(days int) string { return fmt.Sprintf("end_date = %q", s.cloud.InDays(days)) }

func (s story) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s story) cancel(id string) {
	_, err := s.outside.CancelCapacityReservation(s.t.Context(), &ec2.CancelCapacityReservationInput{CapacityReservationId: &id})
	s.must(err)
}

func (s story) setCount(id string, count int32) {
	_, err := s.outside.ModifyCapacityReservation(s.t.Context(), &ec2.ModifyCapacityReservationInput{CapacityReservationId: &id, InstanceCount: &count})
	s.must(err)
}

func (s story) setEnd(id string, days int) {
	_, err := s.outside.ModifyCapacityReservation(s.t.Context(), &ec2.ModifyCapacityReservationInput{
		CapacityReservationId: &id, EndDateType: "limited", EndDate: new(s.cloud.Now().AddDate(0, 0, days)),
	})
	s.must(err)
}

func (s story) split(id string, count int32) string {
	reply, err := s.outside.CreateCapacityReservationBySplitting(s.t.Context(), &ec2.CreateCapacityReservationBySplittingInput{
		SourceCapacityReservationId: &id, InstanceCount: &count,
	})
	s.must(err)
	return *reply.DestinationCapacityReservation.CapacityReservationId
}

func (s story) move(from, to string, count int32) {
	_, err := s.outside.MoveCapacityReservationInstances(s.t.Context(), &ec2.MoveCapacityReservationInstancesInput{
		SourceCapacityReservationId: &from, DestinationCapacityReservationId: &to, InstanceCount: &count,
	})
	s.must(err)
}

func (s story) untag(id string) {
	_, err := s.outside.DeleteTags(s.t.Context(), &ec2.DeleteTagsInput{
		Resources: []string{id}, Tags: []ec2types.Tag{{Key: new("capacity:source")}, {Key: new("capacity:slice")}},
	})
	s.must(err)
}

// reserve makes a reservation of serving's shape that no configuration has.
func (s story) reserve(count int32) string {
	reply, err := s.outside.CreateCapacityReservation(s.t.Context(), &ec2.CreateCapacityReservationInput{
		InstanceType: new("p5.48xlarge"), InstancePlatform: "Linux/UNIX", AvailabilityZone: new("us-east-1a"),
		InstanceCount: &count, InstanceMatchCriteria: "targeted",
	})
	s.must(err)
	return *reply.CapacityReservation.CapacityReservationId
}

var cancelCommand = regexp.MustCompile(`cancel-capacity-reservation --region us-east-1 --capacity-reservation-id (cr-\w+)`)

// cancelAsAdvised carries out the commands in a message.
func (s story) cancelAsAdvised(out string) {
	s.t.Helper()
	done := map[string]bool{}
	for _, match := range cancelCommand.FindAllStringSubmatch(out, -1) {
		if !done[match[1]] {
			s.cancel(match[1])
		}
		done[match[1]] = true
	}
	if len(done) == 0 {
		s.t.Fatalf("there is no command in:\n%s", out)
	}
}

// unknown is a resource whose output is a value, and is not known until apply whenever the round changes.
func unknown(round int, value string) string {
	return hcl(`resource "terraform_data" "late"`, "input = "+value, fmt.Sprint("triggers_replace = ", round))
}

// createFirst adds create_before_destroy to a resource.
func createFirst(resource string) string {
	return strings.TrimSuffix(resource, "}\n") + "  lifecycle { create_before_destroy = true }\n}\n"
}

func output(name, value string) string { return hcl(fmt.Sprintf("output %q", name), "value = "+value) }
