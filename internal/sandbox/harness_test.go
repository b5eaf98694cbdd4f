package sandbox_test

import (
	"errors"
	"fmt"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/ram"
	"github.com/aws/aws-sdk-go-v2/service/resourcegroups"
	"github.com/aws/smithy-go"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

const (
	day  = testenv.Day
	week = 7 * day

	// The outcomes of a call: ok, or an error's code.
	ok             = "ok"
	refused        = "IncorrectState"
	badValue       = "InvalidParameterValue"
	badCombination = "InvalidParameterCombination"
	notFound       = "InvalidCapacityReservationId.NotFound"

	unknownID = "cr-fffffffffffffffff"
	outpost   = "arn:aws:outposts:us-east-1:111111111111:outpost/op-0123456789abcdef0"
)

// epoch is where each test's clock starts. It is the time of day of the block search that AWS's sample recorded.
var epoch = time.Date(2027, time.February, 14, 15, 43, 0, 0, time.UTC)

// account calls a sandbox through the real SDK, with no retries. The sandbox's clock moves only when told to.
type account struct {
	*testenv.Cloud
	t      testing.TB
	server *httptest.Server
	config aws.Config
	ec2    *ec2.Client
	ram    *ram.Client
	groups *resourcegroups.Client
}

func newAccount(t testing.TB, behavior sandbox.Behavior) *account {
	box := sandbox.New(func() time.Time { return epoch }, 1)
	behavior.Organization = []string{testenv.Production, testenv.Staging, testenv.Research}
	box.Behave(func(b *sandbox.Behavior) { *b = behavior })
	server := httptest.NewServer(box)
	t.Cleanup(server.Close)
	a := &account{Cloud: &testenv.Cloud{Sandbox: box, URL: server.URL}, t: t, server: server}
	return a.as(testenv.Production)
}

func plain(t testing.TB) *account { return newAccount(t, sandbox.Behavior{}) }

func (a *account) as(id string) *account { return a.in(id, "us-east-1") }

func (a *account) in(id, region string) *account {
	config := a.Config(id)
	config.Region = region
	config.HTTPClient = a.server.Client()
	config.Retryer = func() aws.Retryer { return aws.NopRetryer{} }
	return &account{
		Cloud: a.Cloud, t: a.t, server: a.server, config: config,
		ec2: ec2.NewFromConfig(config), ram: ram.NewFromConfig(config), groups: resourcegroups.NewFromConfig(config),
	}
}

// outcome takes the results of a call.
func outcome[T any](_ T, err error) string {
	if err == nil {
		return ok
	}
	failure, fromAPI := errors.AsType[smithy.APIError](err)
	if !fromAPI {
		return "no reply"
	}
	return failure.ErrorCode()
}

func (a *account) check(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}

func (a *account) must(result string) {
	a.t.Helper()
	if result != ok {
		a.t.Fatalf("a call failed with %s", result)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func equalLists[T comparable](t testing.TB, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func after(wait time.Duration) *time.Time { return new(epoch.Add(wait)) }

// since is how long after the epoch a time is.
func since(at *time.Time) time.Duration { return at.Sub(epoch) }

func seconds(length time.Duration) *int64 { return new(int64(length.Seconds())) }

type createInput = ec2.CreateCapacityReservationInput

// option changes a create.
type option func(*createInput)

func count(n int32) option { return func(in *createInput) { in.InstanceCount = &n } }

func ofType(name string) option { return func(in *createInput) { in.InstanceType = &name } }

func inZone(id string) option { return func(in *createInput) { in.AvailabilityZoneId = &id } }

func withToken(token string) option { return func(in *createInput) { in.ClientToken = &token } }

func committed(length time.Duration) option {
	return func(in *createInput) { in.CommitmentDuration = seconds(length) }
}

func targeted(in *createInput) { in.InstanceMatchCriteria = "targeted" }

func dedicated(in *createInput) { in.Tenancy = "dedicated" }

func onOutpost(in *createInput) { in.OutpostArn = new(outpost) }

func inPlacementGroup(in *createInput) {
	in.PlacementGroupArn = new("arn:aws:ec2:us-east-1:111111111111:placement-group/near")
}

func ending(wait time.Duration) option {
	return func(in *createInput) {
		in.EndDateType = "limited"
		in.EndDate = after(wait)
	}
}

// starting makes it a future-dated request, with a commitment of 20 days.
func starting(wait time.Duration) option {
	return func(in *createInput) {
		in.StartDate = after(wait)
		in.CommitmentDuration = seconds(20 * day)
		in.DeliveryPreference = "incremental"
		targeted(in)
	}
}

func tag(key, value string) types.Tag { return types.Tag{Key: &key, Value: &value} }

func manyTags(n int) []types.Tag {
	var tags []types.Tag
	for i := range n {
		tags = append(tags, tag(fmt.Sprint("key-", i), "value"))
	}
	return tags
}

func specify(tags []types.Tag) []types.TagSpecification {
	if len(tags) == 0 {
		return nil
	}
	return []types.TagSpecification{{ResourceType: "capacity-reservation", Tags: tags}}
}

func tagged(tags ...types.Tag) option {
	return func(in *createInput) { in.TagSpecifications = specify(tags) }
}

func tagsOf(r types.CapacityReservation) map[string]string {
	tags := map[string]string{}
	for _, each := range r.Tags {
		tags[*each.Key] = *each.Value
	}
	return tags
}

// tryCreate asks for 8 open m7i.xlarge, which have 32 vCPUs, unless the options say otherwise.
func (a *account) tryCreate(options ...option) (*ec2.CreateCapacityReservationOutput, error) {
	in := &createInput{
		InstanceType: new("m7i.xlarge"), InstanceCount: new(int32(8)), InstancePlatform: "Linux/UNIX",
		AvailabilityZoneId: new("use1-az1"),
	}
	for _, change := range options {
		change(in)
	}
	return a.ec2.CreateCapacityReservation(a.t.Context(), in)
}

func (a *account) create(options ...option) string {
	a.t.Helper()
	out, err := a.tryCreate(options...)
	a.check(err)
	return *out.CapacityReservation.CapacityReservationId
}

// scheduled makes a request, and moves the clock by the five days that it takes to be approved.
func (a *account) scheduled(start time.Duration, options ...option) string {
	a.t.Helper()
	id := a.create(append([]option{starting(start)}, options...)...)
	a.Advance(5 * day)
	return id
}

// delivered makes a request, and moves the clock to its start, on day 10.
func (a *account) delivered() string {
	a.t.Helper()
	id := a.scheduled(10 * day)
	a.Advance(5 * day)
	return id
}

type listInput = ec2.DescribeCapacityReservationsInput

func (a *account) tryGet(ids ...string) (*ec2.DescribeCapacityReservationsOutput, error) {
	return a.ec2.DescribeCapacityReservations(a.t.Context(), &listInput{CapacityReservationIds: ids})
}

func (a *account) get(id string) types.CapacityReservation {
	a.t.Helper()
	out, err := a.tryGet(id)
	a.check(err)
	return out.CapacityReservations[0]
}

func (a *account) state(id string) string { return string(a.get(id).State) }

func (a *account) total(id string) int32 { return *a.get(id).TotalInstanceCount }

func (a *account) used(id string) int32 {
	r := a.get(id)
	return *r.TotalInstanceCount - *r.AvailableInstanceCount
}

func (a *account) arn(id string) string { return *a.get(id).CapacityReservationArn }

func filter(name string, values ...string) types.Filter {
	return types.Filter{Name: &name, Values: values}
}

// list returns the IDs on the first page.
func (a *account) list(filters ...types.Filter) []string {
	a.t.Helper()
	out, err := a.ec2.DescribeCapacityReservations(a.t.Context(), &listInput{Filters: filters})
	a.check(err)
	var ids []string
	for _, r := range out.CapacityReservations {
		ids = append(ids, *r.CapacityReservationId)
	}
	return ids
}

type modifyInput = ec2.ModifyCapacityReservationInput

func (a *account) modify(id string, in modifyInput) string {
	in.CapacityReservationId = &id
	return outcome(a.ec2.ModifyCapacityReservation(a.t.Context(), &in))
}

func (a *account) resize(id string, n int32) string {
	return a.modify(id, modifyInput{InstanceCount: &n})
}

func (a *account) setEnd(id string, wait time.Duration) string {
	return a.modify(id, modifyInput{EndDateType: "limited", EndDate: after(wait)})
}

func (a *account) retag(id string, tags ...types.Tag) string {
	return outcome(a.ec2.CreateTags(a.t.Context(), &ec2.CreateTagsInput{Resources: []string{id}, Tags: tags}))
}

func (a *account) cancel(id string) string {
	in := &ec2.CancelCapacityReservationInput{CapacityReservationId: &id}
	return outcome(a.ec2.CancelCapacityReservation(a.t.Context(), in))
}

type launchTarget = types.CapacityReservationSpecification

func intoReservation(id string) launchTarget {
	return launchTarget{CapacityReservationTarget: &types.CapacityReservationTarget{CapacityReservationId: &id}}
}

func intoGroup(arn string) launchTarget {
	target := &types.CapacityReservationTarget{CapacityReservationResourceGroupArn: &arn}
	return launchTarget{CapacityReservationTarget: target}
}

func (a *account) launch(n int32, target launchTarget) string {
	return outcome(a.ec2.RunInstances(a.t.Context(), &ec2.RunInstancesInput{
		InstanceType: "m7i.xlarge", MinCount: &n, MaxCount: &n, CapacityReservationSpecification: &target,
	}))
}

// running counts the account's instances.
func (a *account) running() int {
	a.t.Helper()
	in := &ec2.DescribeInstancesInput{Filters: []types.Filter{filter("instance-state-name", "running")}}
	out, err := a.ec2.DescribeInstances(a.t.Context(), in)
	a.check(err)
	instances := 0
	for _, launch := range out.Reservations {
		instances += len(launch.Instances)
	}
	return instances
}

// amounts are those of one event in the ledger.
func (a *account) amounts(event sandbox.Event) []float64 {
	var amounts []float64
	for _, entry := range a.Ledger(event) {
		amounts = append(amounts, entry.Amount)
	}
	return amounts
}
