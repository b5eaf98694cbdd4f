package sandbox_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	scaling "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
)

const notValid = "ValidationError"

type (
	scalingInput  = autoscaling.CreateAutoScalingGroupInput
	scheduleInput = autoscaling.PutScheduledUpdateGroupActionInput
)

// scaled is an account with one Auto Scaling group.
type scaled struct {
	*account
	client *autoscaling.Client
	name   *string
}

// templateFor launches m7i.xlarge.
func templateFor(target launchTarget) templateData {
	return templateData{
		ImageId: new(image), InstanceType: "m7i.xlarge",
		CapacityReservationSpecification: &types.LaunchTemplateCapacityReservationSpecificationRequest{
			CapacityReservationPreference: target.CapacityReservationPreference,
			CapacityReservationTarget:     target.CapacityReservationTarget,
		},
	}
}

// tryScaling makes an empty group over the first two zones, unless the changes say otherwise.
func (a *account) tryScaling(data templateData, changes ...func(*scalingInput)) (scaled, error) {
	g := scaled{a, autoscaling.NewFromConfig(a.config), new("serving")}
	template := a.template(fmt.Sprint("template-", len(a.Calls())), data)
	in := &scalingInput{
		AutoScalingGroupName: g.name, MinSize: new(int32(0)), MaxSize: new(int32(20)),
		LaunchTemplate:    &scaling.LaunchTemplateSpecification{LaunchTemplateId: &template},
		VPCZoneIdentifier: new(*a.defaultSubnet("use1-az1").SubnetId + "," + *a.defaultSubnet("use1-az2").SubnetId),
	}
	for _, change := range changes {
		change(in)
	}
	_, err := g.client.CreateAutoScalingGroup(a.t.Context(), in)
	return g, err
}

func (a *account) scaling(data templateData, changes ...func(*scalingInput)) scaled {
	a.t.Helper()
	g, err := a.tryScaling(data, changes...)
	a.check(err)
	return g
}

func preferring(preference scaling.CapacityReservationPreference, groupARNs ...string) func(*scalingInput) {
	return func(in *scalingInput) {
		target := &scaling.CapacityReservationTarget{CapacityReservationResourceGroupArns: groupARNs}
		in.CapacityReservationSpecification = &scaling.CapacityReservationSpecification{
			CapacityReservationPreference: preference,
			CapacityReservationTarget:     target,
		}
	}
}

func balancing(strategy scaling.CapacityDistributionStrategy) func(*scalingInput) {
	return func(in *scalingInput) {
		in.AvailabilityZoneDistribution = &scaling.AvailabilityZoneDistribution{CapacityDistributionStrategy: strategy}
	}
}

func mixing(
	distribution scaling.InstancesDistribution, overrides ...scaling.LaunchTemplateOverrides,
) func(*scalingInput) {
	return func(in *scalingInput) {
		in.MixedInstancesPolicy = &scaling.MixedInstancesPolicy{
			InstancesDistribution: &distribution,
			LaunchTemplate: &scaling.LaunchTemplate{
				LaunchTemplateSpecification: in.LaunchTemplate, Overrides: overrides,
			},
		}
		in.LaunchTemplate = nil
	}
}

func (g scaled) scale(desired int32) string {
	in := &autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: g.name, DesiredCapacity: &desired}
	return outcome(g.client.SetDesiredCapacity(g.t.Context(), in))
}

func (g scaled) describe() scaling.AutoScalingGroup {
	g.t.Helper()
	out, err := g.client.DescribeAutoScalingGroups(g.t.Context(), &autoscaling.DescribeAutoScalingGroupsInput{})
	g.check(err)
	return out.AutoScalingGroups[0]
}

func (g scaled) size() int { return len(g.describe().Instances) }

// failures are the messages of the failed activities, newest first.
func (g scaled) failures() (messages []string) {
	g.t.Helper()
	in := &autoscaling.DescribeScalingActivitiesInput{AutoScalingGroupName: g.name}
	out, err := g.client.DescribeScalingActivities(g.t.Context(), in)
	g.check(err)
	for _, activity := range out.Activities {
		if activity.StatusCode == "Failed" {
			messages = append(messages, *activity.StatusMessage)
		}
	}
	return messages
}

func (g scaled) schedule(name string, in scheduleInput) string {
	in.AutoScalingGroupName, in.ScheduledActionName = g.name, &name
	return outcome(g.client.PutScheduledUpdateGroupAction(g.t.Context(), &in))
}

func (g scaled) schedules() []scaling.ScheduledUpdateGroupAction {
	g.t.Helper()
	out, err := g.client.DescribeScheduledActions(g.t.Context(), &autoscaling.DescribeScheduledActionsInput{})
	g.check(err)
	return out.ScheduledUpdateGroupActions
}

func TestWhereAGroupOfSixLands(t *testing.T) {
	const only, first = "capacity-reservations-only", "capacity-reservations-first"
	// The first zone has 1 reserved, and the second has 4.
	for name, each := range map[string]struct {
		ofTemplate types.CapacityReservationPreference
		ofGroup    scaling.CapacityReservationPreference
		strategy   scaling.CapacityDistributionStrategy
		want       string
	}{
		"the template's target":     {"", "default", "", "6 running, 1 + 3 reserved, 0 failures"},
		"the template's, and only":  {only, "default", "", "5 running, 1 + 4 reserved, 2 failures"},
		"none, over the template's": {only, "none", "", "6 running, 0 + 0 reserved, 0 failures"},
		"only":                      {"", only, "", "5 running, 1 + 4 reserved, 2 failures"},
		"only, and balanced":        {"", only, "balanced-only", "3 running, 1 + 2 reserved, 1 failures"},
		"first":                     {only, first, "", "6 running, 1 + 3 reserved, 0 failures"},
		"first, before balance":     {"", first, "reservations-then-balanced", "6 running, 1 + 4 reserved, 0 failures"},
	} {
		a := plain(t)
		small, large := a.create(count(1), targeted), a.create(count(4), targeted, inZone("use1-az2"))
		group := a.group("pool")
		a.join(group, small, large)
		target := intoGroup(group)
		target.CapacityReservationPreference = each.ofTemplate
		g := a.scaling(templateFor(target), preferring(each.ofGroup), balancing(each.strategy))
		a.must(g.scale(6))
		reasons := map[string]bool{}
		for _, message := range g.failures() {
			reasons[message] = true
		}
		got := fmt.Sprintf("%d running, %d + %d reserved, %d failures",
			g.size(), a.used(small), a.used(large), len(reasons))
		equal(t, name, got, each.want)
	}
}

func TestAGroupRetriesAFullReservation(t *testing.T) {
	a := plain(t)
	id := a.create(count(2), targeted)
	g := a.scaling(templateFor(intoReservation(id)), func(in *scalingInput) {
		in.VPCZoneIdentifier, in.AvailabilityZones = nil, []string{"us-east-1a"}
	})
	a.must(g.scale(3))
	equal(t, "running", g.size(), 2)
	if failures := g.failures(); len(failures) != 1 || !strings.Contains(failures[0], id+" is full") {
		t.Errorf("the failures are %q", failures)
	}
	a.Advance(time.Minute)
	equal(t, "failures a minute later", len(g.failures()), 2)
	a.must(a.resize(id, 3))
	equal(t, "used once it has grown", a.used(id), 3)
}

func TestAGroupTriesAnotherZoneAndTakesStockThatAppears(t *testing.T) {
	a := newAccount(t, sandbox.Behavior{Capacity: []sandbox.Capacity{
		{InstanceType: "m7i.xlarge", Instances: 3}, {InstanceType: "m7i.xlarge", Zone: "use1-az1"},
	}})
	g := a.scaling(templateFor(launchTarget{}))
	a.must(g.scale(4))
	equal(t, "running", g.size(), 3)
	equal(t, "their zone", *g.describe().Instances[0].AvailabilityZone, "us-east-1b")
	a.Behave(func(b *sandbox.Behavior) { b.Capacity = nil })
	equal(t, "running with stock", g.size(), 4)
}

func TestAMixedPolicyHasWeightsAndASpotShare(t *testing.T) {
	a := plain(t)
	id := a.create(ofType("g5.2xlarge"))
	half := scaling.InstancesDistribution{OnDemandPercentageAboveBaseCapacity: new(int32(50))}
	g := a.scaling(templateFor(launchTarget{}),
		mixing(half, scaling.LaunchTemplateOverrides{InstanceType: new("g5.2xlarge"), WeightedCapacity: new("2")}),
		func(in *scalingInput) { in.VPCZoneIdentifier = a.defaultSubnet("use1-az1").SubnetId })
	a.must(g.scale(7))
	equal(t, "running", g.size(), 4)
	equal(t, "On-Demand, and so reserved", a.used(id), 2)
}

func TestAScheduleFillsABlockFromItsFirstMinute(t *testing.T) {
	a := plain(t)
	id := a.block()
	block := a.get(id)
	data := templateFor(intoReservation(id))
	data.InstanceType = types.InstanceType(*block.InstanceType)
	data.InstanceMarketOptions = &types.LaunchTemplateInstanceMarketOptionsRequest{MarketType: "capacity-block"}
	g := a.scaling(data, func(in *scalingInput) {
		in.VPCZoneIdentifier = a.defaultSubnet(*block.AvailabilityZoneId).SubnetId
	})
	a.must(g.schedule("start", scheduleInput{StartTime: block.StartDate, DesiredCapacity: new(int32(2))}))
	a.Advance(firstChangeover - time.Second)
	equal(t, "running before the start", g.size(), 0)
	a.Advance(time.Second)
	equal(t, "used at the start", a.used(id), 2)
	equal(t, "failures", len(g.failures()), 0)
	equal(t, "schedules left", len(g.schedules()), 0)
	a.Advance(day - 30*time.Minute)
	equal(t, "running half an hour before the end", g.size(), 0)
}

func TestRecurringSchedulesRunInOrderAcrossAJump(t *testing.T) {
	a := plain(t)
	g := a.scaling(templateFor(launchTarget{}))
	tokyo := new("Asia/Tokyo")
	a.must(g.schedule("down",
		scheduleInput{Recurrence: new("0 21 * * *"), TimeZone: tokyo, DesiredCapacity: new(int32(1))}))
	a.must(g.schedule("up",
		scheduleInput{Recurrence: new("0 9 * * *"), TimeZone: tokyo, DesiredCapacity: new(int32(3))}))
	// The epoch is 00:43 in Tokyo.
	a.Advance(3 * day)
	equal(t, "at night", g.size(), 1)
	a.Advance(9 * time.Hour)
	equal(t, "in the morning", g.size(), 3)
	equal(t, "the next run", g.schedules()[0].StartTime.Sub(a.Now()), 11*time.Hour+17*time.Minute)

	one := new(int32(1))
	for name, in := range map[string]scheduleInput{
		"past":         {StartTime: after(0), DesiredCapacity: one},
		"no size":      {StartTime: after(week)},
		"no time":      {DesiredCapacity: one},
		"bad cron":     {Recurrence: new("daily"), DesiredCapacity: one},
		"30 February":  {Recurrence: new("0 0 30 2 *"), DesiredCapacity: one},
		"unknown zone": {Recurrence: new("0 0 * * *"), TimeZone: new("Mars"), DesiredCapacity: one},
	} {
		equal(t, name, g.schedule(name, in), notValid)
	}
}

func TestAGroupReplacesSuspendsAndIsDeleted(t *testing.T) {
	a, ctx := plain(t), t.Context()
	g := a.scaling(templateFor(launchTarget{}), func(in *scalingInput) { in.MinSize = new(int32(2)) })
	first := func() *string { return g.describe().Instances[0].InstanceId }
	a.terminate(*first())
	equal(t, "after a termination", a.running(), 2)
	leave := &autoscaling.TerminateInstanceInAutoScalingGroupInput{
		InstanceId: first(), ShouldDecrementDesiredCapacity: new(true),
	}
	equal(t, "below the minimum", outcome(g.client.TerminateInstanceInAutoScalingGroup(ctx, leave)), notValid)
	equal(t, "above the maximum", g.scale(21), notValid)

	a.must(outcome(g.client.SuspendProcesses(ctx, &autoscaling.SuspendProcessesInput{AutoScalingGroupName: g.name})))
	a.must(g.scale(4))
	equal(t, "while suspended", g.size(), 2)
	a.must(outcome(g.client.ResumeProcesses(ctx, &autoscaling.ResumeProcessesInput{AutoScalingGroupName: g.name})))
	a.must(outcome(g.client.TerminateInstanceInAutoScalingGroup(ctx, leave)))
	equal(t, "resumed, less one", g.size(), 3)

	deletion := &autoscaling.DeleteAutoScalingGroupInput{AutoScalingGroupName: g.name}
	equal(t, "deleting", outcome(g.client.DeleteAutoScalingGroup(ctx, deletion)), "ResourceInUse")
	deletion.ForceDelete = new(true)
	a.must(outcome(g.client.DeleteAutoScalingGroup(ctx, deletion)))
	equal(t, "running after a forced delete", a.running(), 0)
}

func TestAGroupThatCouldNeverLaunchIsRefused(t *testing.T) {
	a := plain(t)
	for name, change := range map[string]func(*scalingInput){
		"no zone":           func(in *scalingInput) { in.VPCZoneIdentifier = nil },
		"an unknown subnet": func(in *scalingInput) { in.VPCZoneIdentifier = new("subnet-1") },
		"other zones":       func(in *scalingInput) { in.AvailabilityZones = []string{"us-east-1f"} },
		"no template":       func(in *scalingInput) { in.LaunchTemplate = nil },
		"no such version":   func(in *scalingInput) { in.LaunchTemplate.Version = new("2") },
		"no such placement": func(in *scalingInput) { in.PlacementGroup = new("near") },
		"crossed bounds":    func(in *scalingInput) { in.MinSize = new(int32(21)) },
		"none and a target": preferring("none", "arn:aws:resource-groups:us-east-1:111111111111:group/pool"),
	} {
		equal(t, name, outcome(a.tryScaling(templateFor(launchTarget{}), change)), notValid)
	}
	equal(t, "no image", outcome(a.tryScaling(templateData{InstanceType: "m7i.xlarge"})), notValid)
}

func TestAGroupAlwaysRunsWhatItsReservationsAllow(t *testing.T) {
	for seed := range uint64(5) {
		random := rand.New(rand.NewPCG(seed, 0))
		a := plain(t)
		ids := []string{a.create(count(1), targeted), a.create(count(1), targeted, inZone("use1-az2"), ofType("g5.xlarge"))}
		group := a.group("pool")
		a.join(group, ids...)
		g := a.scaling(templateFor(launchTarget{}), preferring("capacity-reservations-only", group),
			mixing(scaling.InstancesDistribution{},
				scaling.LaunchTemplateOverrides{InstanceType: new("m7i.xlarge")},
				scaling.LaunchTemplateOverrides{InstanceType: new("g5.xlarge")}))
		for step := range 25 {
			id := ids[random.IntN(2)]
			members := g.describe().Instances
			switch choice := random.IntN(3); {
			case choice == 0:
				a.must(a.resize(id, max(1, a.used(id))+random.Int32N(3)))
			case choice == 1 && len(members) > 0:
				a.terminate(*members[random.IntN(len(members))].InstanceId)
			default:
				a.must(g.scale(random.Int32N(12)))
			}
			want := min(aws.ToInt32(g.describe().DesiredCapacity), a.total(ids[0])+a.total(ids[1]))
			at := fmt.Sprintf("seed %d, step %d: ", seed, step)
			equal(t, at+"reserved", a.used(ids[0])+a.used(ids[1]), want)
			equal(t, at+"running", a.running(), int(want))
		}
	}
}
