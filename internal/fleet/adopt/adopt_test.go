package adopt_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// adoptInto does what a user does in an empty folder, as far as the plan.
func adoptInto(t *testing.T, w *testenv.Workspace, u *user, args ...string) (configuration, plan string) {
	t.Helper()
	calls := len(u.cloud.Calls())
	configuration = u.adopt(args...).stdout
	for _, call := range u.cloud.Calls()[calls:] {
		if !onlyReads(call.Action) {
			t.Errorf("adopt called %s", call.Action)
		}
	}
	w.Configure(configuration)
	w.Run("fmt", "-check", "-diff")
	plan = w.PlanJSON()
	checkOnlyImports(t, plan, len(addresses(configuration)))
	return configuration, plan
}

func TestTheFleetIsAdoptedAndPassesTheGate(t *testing.T) {
	t.Parallel()
	testenv.EachCLI(t, func(t *testing.T, w *testenv.Workspace) {
		cloud := testenv.Staged(t, "fleet")
		u := userIn(t, w, cloud)
		configuration, plan := adoptInto(t, w, u, "--waivers", "adopted.yaml")
		contains(t, configuration,
			`allowed_account_ids = ["111111111111"]`,
			"source_id = capacity_reservation.embeddings.id",
			"reservation_arns = [capacity_reservation.shared_inference.arn]",
			"The CloudFormation stack render-farm manages it", "It is being cancelled", "It has ended",
			"A state already manages it", "Account 222222222222 goes on paying")

		// Every pool is over these floors, so whatever the gate took for new would be denied.
		floors := "capacity:\n  floors:\n"
		for _, region := range []string{"us-east-1", "us-west-2"} {
			floors += "    - {instance_types: [p5.48xlarge, g6.4xlarge], unit: instance, floor: 0, region: " + region + "}\n"
		}
		w.Write("capacity.yaml", floors)
		contains(t, u.capacity(1, "check", plan, "--settings", "capacity.yaml").stdout, "untargeted", "1 denial")
		check := []string{"check", plan, "--settings", "capacity.yaml", "--settings", "adopted.yaml"}
		contains(t, u.capacity(0, check...).stdout, "0 denials")

		applyChangingNothing(t, w, cloud)
		waivers := testenv.Contents(t, w.Dir, "adopted.yaml")
		second := u.adopt("--waivers", "adopted.yaml", "--waiver-days", "300")
		wantAddresses(t, second.stdout)
		contains(t, second.stderr, "If it has replaced the file that declared those")
		if again := testenv.Contents(t, w.Dir, "adopted.yaml"); again != waivers {
			t.Errorf("a second run changed the waivers to:\n%s", again)
		}

		// The waiver is for the reservation as it was adopted, and no more of it.
		open := "instance_count          = 2\n  instance_match_criteria"
		w.Configure(strings.Replace(configuration, open, strings.Replace(open, "2", "3", 1), 1))
		w.PlanJSON()
		contains(t, u.capacity(1, check...).stdout, "DENY [untargeted]")
	})
}

func TestWhatAConsoleCanMakeIsAdopted(t *testing.T) {
	t.Parallel()
	testenv.EachCLI(t, func(t *testing.T, w *testenv.Workspace) {
		cloud := oddEstate(t)
		u := userIn(t, w, cloud)
		configuration, plan := adoptInto(t, w, u, "--region", "us-east-1", "--waivers", "adopted.yaml")
		if got := addresses(configuration); len(got) != 15 {
			t.Errorf("adopted %q:\n%s", got, configuration)
		}
		contains(t, configuration,
			`"capacity_block" "block_7b_run"`, "duration_days = 7 extension_days = 2", `ultraserver_type = "u-p6e-gb200x36"`,
			`"capacity_reservation" "grosse" { name = "Größe"`, `name = "推論"`, `"capacity_future_reservation" "delivered"`,
			`"capacity_loan" "all_lent"`, "Account 333333333333 shares it with this one")
		contains(t, u.capacity(0, "check", plan, "--settings", "adopted.yaml").stdout, "0 denials")
		applyChangingNothing(t, w, cloud)
		wantAddresses(t, u.adopt().stdout)

		// After the state is lost, each thing gets the address that it had.
		again := u.adopt("--region", "us-east-1", "--lost-state").stdout
		if again != configuration {
			t.Errorf("first it wrote:\n%s\nand with --lost-state:\n%s", configuration, again)
		}
	})
}

const divided = `
resource "capacity_reservation" "h100" {
  name              = "h100"
  instance_type     = "p5.48xlarge"
  availability_zone = "us-east-1a"
  instance_count    = 12
  tags              = { ManagedBy = "terraform", team = "platform" }
}
resource "capacity_topology" "h100" {
  source_id = capacity_reservation.h100.id
  slices = {
    "v1.5"   = { instance_count = 4 }
    research = { instance_count = 3, share_with = ["222222222222", "333333333333"] }
  }
  tags         = { purpose = "teams" }
  inherit_tags = false
}
resource "capacity_loan" "spare" {
  source_id      = capacity_topology.h100.slices["v1.5"].id
  instance_count = 1
  tags           = { ManagedBy = "terraform" }
}
resource "capacity_group" "all" {
  name             = "all"
  reservation_arns = [capacity_reservation.h100.arn, capacity_topology.h100.slices["research"].arn]
}
`

func TestALostStateIsMadeAgain(t *testing.T) {
	t.Parallel()
	cloud := testenv.Staged(t, "fleet")
	lost := testenv.NewWorkspace(t, testenv.AnyCLI())
	owner := userIn(t, lost, cloud)
	lost.Configure(divided)
	lost.Apply()
	if got := addresses(owner.adopt().stdout); slices.Contains(got, "capacity_group.all") || len(got) != 14 {
		t.Errorf("without --lost-state it adopted %q", got)
	}

	// A state that is at hand wins over the flag, in each form that Terraform gives it.
	for _, command := range [][]string{{"state", "pull"}, {"show", "-json"}} {
		owner.stdin = lost.Run(command...)
		out := owner.adopt("--lost-state", "--state", "-").stdout
		contains(t, out, "manages it, as capacity_group.all", "manages it, as capacity_loan.spare")
		if strings.Contains(out, `"h100"`) {
			t.Errorf("it adopted what the state has:\n%s", out)
		}
	}

	w := testenv.NewWorkspace(t, testenv.AnyCLI())
	u := userIn(t, w, cloud)
	configuration, plan := adoptInto(t, w, u, "--lost-state", "--region", "us-east-1", "--waivers", "adopted.yaml")
	contains(t, u.capacity(0, "check", plan, "--settings", "adopted.yaml").stdout, "0 denials")
	contains(t, configuration,
		`"capacity_topology" "training"`, "source_id = capacity_reservation.h100.id",
		`source_id = capacity_topology.h100.slices["v1.5"].id`, `capacity_topology.h100.slices["research"].arn`,
		"inherit_tags = false", `tags = { cost-center = "6300" team = "analytics" }`)
	applyChangingNothing(t, w, cloud)
}

func TestAdoptingIntoAConfiguration(t *testing.T) {
	t.Parallel()
	cloud := testenv.Staged(t, "fleet")
	w := testenv.NewWorkspace(t, testenv.AnyCLI())
	u := userIn(t, w, cloud)
	w.Configure(`
provider "capacity" {
  region = "us-east-1"
}
moved {
  from = capacity_block.pre_training
  to   = capacity_block.older
}`)
	w.Write("planned.tf.json", `{"resource": {"capacity_reservation": {"embeddings": {
  "name": "embeddings", "instance_type": "g5.xlarge", "availability_zone": "us-east-1a", "instance_count": 1}}}}`)

	west := u.adopt("--region", "us-west-2", "--into", ".").stdout
	wantAddresses(t, west, "capacity_reservation.embeddings_us_west_2", "capacity_loan.embeddings_spare",
		"capacity_block.pre_training_us_west_2", "capacity_reservation.reservation_2nd_region_failover")
	w.Write("west.tf", west)
	// Before the apply, only the import blocks say what has been adopted.
	rest := u.adopt("--into", w.Dir).stdout
	contains(t, rest, filepath.Join(w.Dir, "west.tf")+" already imports it")
	w.Write("rest.tf", rest)
	contains(t, w.Run("plan"), "14 to import, 1 to add, 14 to change, 0 to destroy")
}

func TestEveryImportGeneratesAConfigurationThatPlans(t *testing.T) {
	t.Parallel()
	testenv.EachCLI(t, func(t *testing.T, w *testenv.Workspace) {
		cloud := oddEstate(t)
		c := newConsole(t, cloud, testenv.Outsider)
		received := c.share("theirs", true, testenv.Production, c.reserve(nil).arn)
		lost := testenv.NewWorkspace(t, testenv.AnyCLI())
		userIn(t, lost, cloud)
		// OpenTofu writes a slice's name without quotes, so it must be an identifier.
		plain := strings.NewReplacer("v1.5", "staging", "inherit_tags = false", "").Replace(divided)
		lost.Configure(plain + fmt.Sprintf(`resource "capacity_share_accepter" "theirs" { share_arn = %q }`, received))
		lost.Apply()

		imports := fmt.Sprintf("import {\n  to = capacity_share_accepter.theirs\n  id = %q\n}\n", received)
		for block := range strings.SplitSeq(userIn(t, w, cloud).adopt("--lost-state").stdout, "\n\n") {
			if strings.HasPrefix(block, "import {") {
				imports += block + "\n"
			}
		}
		w.Configure(`provider "capacity" {}` + "\n" + imports)
		contains(t, w.Run("plan", "-generate-config-out=generated.tf"), "20 to import, 0 to add")
		checkOnlyImports(t, w.PlanJSON(), 20)
		applyChangingNothing(t, w, cloud)
	})
}

func TestAQueryGeneratesAConfigurationThatPlans(t *testing.T) {
	t.Parallel()
	w := testenv.NewWorkspace(t, "terraform")
	w.NeedListResources()
	cloud := oddEstate(t)
	u := userIn(t, w, cloud)
	newConsole(t, cloud, testenv.Production).reserve(tags{"capacity:name": "named"})
	w.Configure(`provider "capacity" {}`)
	examples := must(filepath.Glob(filepath.Join(testenv.Root(), "examples", "list-resources", "*", "*.tfquery.hcl")))
	for i, example := range examples {
		w.Write(fmt.Sprint(i, ".tfquery.hcl"), testenv.Contents(t, example))
	}
	contains(t, w.Run("query", "-generate-config-out=generated.tf"), "7b run 2 x p5.48xlarge")
	contains(t, w.Run("plan"), "This puts the name tag on what is imported")
	checkOnlyImports(t, w.PlanJSON(), 11)
	applyChangingNothing(t, w, cloud)
	for _, address := range addresses(u.adopt().stdout) {
		if !strings.HasPrefix(address, "capacity_share.") && !strings.HasPrefix(address, "capacity_group.") {
			t.Errorf("the apply left %s without its name tag", address)
		}
	}

	// Buying again from such a configuration needs a choice, which is asked for before anything is cancelled.
	w.Refuses("one (and only one) of availability_zone and availability_zone_id",
		"plan", "-replace=capacity_reservation.all_0")
}
