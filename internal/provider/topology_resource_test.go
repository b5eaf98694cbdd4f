package provider_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/ram"
	"github.com/aws/aws-sdk-go-v2/service/resourcegroups"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestTheThreeAccountsExample(t *testing.T) {
	testenv.Require(t, "aws")
	example, err := os.ReadFile(filepath.Join(testenv.Root(), "examples", "guides", "three-accounts", "main.tf"))
	if err != nil {
		t.Fatal(err)
	}
	testenv.EachCLI(t, func(t *testing.T, w *testenv.Workspace) {
		cloud := onCloud(t, w)
		cloud.Behave(func(b *sandbox.Behavior) { b.LagReads = 1 })
		w.Configure(string(example))
		w.Apply()
		research := ec2.NewFromConfig(cloud.Config(testenv.Research))
		launch := func(count int32) (*ec2.RunInstancesOutput, error) {
			return research.RunInstances(t.Context(), &ec2.RunInstancesInput{
				MinCount: &count, MaxCount: &count, LaunchTemplate: &ec2types.LaunchTemplateSpecification{LaunchTemplateName: new("h100")},
			})
		}
		if _, err := launch(7); err == nil {
			t.Fatal("research launched more than its slice")
		}

		before := len(cloud.Calls())
		w.Write("terraform.tfvars", "instances = { production = 6, staging = 2, research = 7 }")
		w.Apply()
		var writes []string
		for _, call := range cloud.Calls()[before:] {
			if !strings.Contains("Describe Get List AssumeRole", call.Action[:3]) && call.Action != "CreateTags" {
				writes = append(writes, call.Action)
			}
		}
		if !slices.Equal(writes, []string{"MoveCapacityReservationInstances"}) {
			t.Errorf("moving 4 instances called %v", writes)
		}
		w.Settled()
		running, err := launch(7)
		if err != nil {
			t.Fatal(err)
		}

		w.Refuses(`The slice "research" is to end, and has instances running in 7 of its 7 slots`, "destroy", "-auto-approve")
		for _, instance := range running.Instances {
			_, _ = research.TerminateInstances(t.Context(), &ec2.TerminateInstancesInput{InstanceIds: []string{*instance.InstanceId}})
		}
		w.Run("destroy", "-auto-approve")
		shares, _ := ram.NewFromConfig(cloud.Config(testenv.Production)).GetResourceShares(t.Context(), &ram.GetResourceSharesInput{ResourceOwner: "SELF", ResourceShareStatus: "ACTIVE"})
		left := len(cloud.Live()) + len(shares.ResourceShares)
		for _, account := range []string{testenv.Production, testenv.Staging, testenv.Research} {
			groups, _ := resourcegroups.NewFromConfig(cloud.Config(account)).ListGroups(t.Context(), nil)
			left += len(groups.GroupIdentifiers)
		}
		if left > 0 || cloud.Purchases() != 1 || len(cloud.Ledger(sandbox.Resized, sandbox.Displaced)) > 0 {
			t.Errorf("%d things are left, after %+v", left, cloud.Ledger())
		}
	})
}

const topologyAddress = "capacity_topology.teams"

func teams(slices string) string {
	return hcl(`resource "capacity_topology" "teams"`, "source_id = capacity_reservation.serving.id", "slices = { "+slices+" }")
}

func TestASourceAndItsSlicesChangeTogether(t *testing.T) {
	a := newAcceptance(t)
	a.Behave(func(b *sandbox.Behavior) { b.LagReads = 4 })
	two := teams(`a = { instance_count = 1, share_with = ["222222222222"] }, b = { instance_count = 4 }`)
	ending := fmt.Sprintf("end_date = %q", a.InDays(30))
	a.run(
		resource.TestStep{
			PreConfig: func() { a.Inject(sandbox.Fault{Action: "CreateResourceShare", Kind: sandbox.Deny}) },
			Config:    serving() + teams(`a = { instance_count = 3, share_with = ["222222222222"] }`), ExpectError: saying("AccessDenied"),
		},
		// The create that failed resumes from the tags.
		resource.TestStep{Config: serving() + teams(`a = { instance_count = 3, share_with = ["222222222222"] }`), Check: all(a.events(1, sandbox.Split), a.events(0, sandbox.Resized))},
		resource.TestStep{Config: serving("instance_count = 6", ending) + two, Check: all(has(topologyAddress, "remainder", "1"), a.events(1, sandbox.Resized))},
		resource.TestStep{ResourceName: topologyAddress, ImportState: true, ImportStateKind: resource.ImportBlockWithID},
		resource.TestStep{Config: serving("instance_count = 5", ending) + two, ExpectError: saying("Shrink the slices first")},
		resource.TestStep{Config: serving("instance_count = 6", ending) + two, PlanOnly: true},
		resource.TestStep{Config: serving("instance_count = 6") + teams(`a = { instance_count = 1 }`), Check: has(topologyAddress, "remainder", "5", "slices.%", "1")},
		resource.TestStep{Config: serving("instance_count = 2") + teams(`a = { instance_count = 1 }`), Check: a.events(2, sandbox.Resized)},
	)
	if live := a.Live(); len(live) > 0 {
		t.Errorf("destroy left %+v", live)
	}
}

func TestASourceWithSlicesIsNotCancelled(t *testing.T) {
	t.Parallel()
	w := testenv.NewWorkspace(t, testenv.AnyCLI())
	cloud := onCloud(t, w)
	w.Configure(serving() + teams(`a = { instance_count = 1 }`))
	w.Apply()
	w.Run("state", "rm", topologyAddress)
	if w.Refuses("still has slices", "destroy", "-auto-approve"); len(cloud.Live()) != 2 {
		t.Errorf("left %+v", cloud.Live())
	}
}

func loan(count int) string {
	return hcl(`resource "capacity_loan" "training"`, "source_id = capacity_reservation.serving.id", fmt.Sprint("instance_count = ", count))
}

func TestALoanIsNeverBoughtBack(t *testing.T) {
	for name, otherwise := range map[string][]sandbox.Doubt{"the total drops": nil, "the total stays": {sandbox.LoanStaysInTotal}} {
		t.Run(name, func(t *testing.T) {
			a := newAcceptance(t)
			a.Behave(func(b *sandbox.Behavior) { b.Otherwise, b.LagReads = otherwise, 2 })
			a.run(
				resource.TestStep{Config: serving() + loan(5), ExpectError: saying("has 4 idle instances")},
				resource.TestStep{Config: serving() + loan(2)},
				resource.TestStep{ResourceName: "capacity_loan.training", ImportState: true, ImportStateKind: resource.ImportBlockWithID},
				resource.TestStep{Config: serving("instance_count = 5") + loan(2), ExpectError: saying("Remove the capacity_loan")},
				resource.TestStep{Config: serving() + loan(3), Check: a.events(0, sandbox.Resized, sandbox.Terminated)},
			)
			if live := a.Live(); len(live) > 0 {
				t.Errorf("destroy left %+v", live)
			}
		})
	}
}

func TestTakingBackALoanWarns(t *testing.T) {
	testenv.EachCLI(t, func(t *testing.T, w *testenv.Workspace) {
		cloud := onCloud(t, w)
		w.Configure(serving() + loan(3))
		w.Apply()
		cloud.Occupy(cloud.Live()[1].ID, 2)
		w.Configure(serving() + loan(1))
		if out, _ := w.Try("plan"); !strings.Contains(out, "AWS terminates 1 of them") {
			t.Errorf("the plan printed:\n%s", out)
		}
		w.Apply()
		if out, _ := w.Try("plan", "-destroy"); !strings.Contains(out, "AWS terminates 1 of them") || len(cloud.Ledger(sandbox.Terminated)) != 1 {
			t.Errorf("the plan printed:\n%s", out)
		}
	})
}
