package adopt_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func (u *user) write(name, content string) {
	u.t.Helper()
	if err := os.WriteFile(filepath.Join(u.dir, name), []byte(content), 0o600); err != nil {
		u.t.Fatal(err)
	}
}

// fails must exit with 2, and write no configuration.
func (u *user) fails(want string, args ...string) {
	u.t.Helper()
	got := u.capacity(2, append([]string{"adopt"}, args...)...)
	contains(u.t, got.stderr, want)
	if got.stdout != "" {
		u.t.Errorf("adopt %v failed, and wrote:\n%s", args, got.stdout)
	}
}

func TestFilters(t *testing.T) {
	t.Parallel()
	cloud := testenv.NewCloud(t, 1)
	c := newConsole(t, cloud, testenv.Production)
	web := c.reserve(tags{"Name": "web", "team": "serving", "env": "prod"})
	lab := c.reserve(tags{"Name": "lab", "team": "research"}, func(r *request) { r.InstanceType = new("g5.xlarge") })
	c.reserve(tags{"Name": "later", "team": "data"}, c.startingIn(30))
	c.lend(lab, 1)
	c.share("web", false, testenv.Staging, web.arn)
	c.group("both", nil, web.arn, lab.arn)
	const (
		isWeb, isLab  = "capacity_reservation.web", "capacity_reservation.lab"
		isLater       = "capacity_future_reservation.later"
		isLoan        = "capacity_loan.lab"
		share, shared = "capacity_share.web", "capacity_group.both"
	)
	u := newUser(t, cloud)
	for flags, want := range map[string][]string{
		"--id " + web.id:                        {isWeb, share},
		"--id " + lab.arn + "," + web.id:        {isLab, isLoan, isWeb, share, shared},
		"--id both":                             {shared},
		"--tag env":                             {isWeb, share},
		"--tag team=data --tag team=serving":    {isLater, isWeb, share},
		"--tag team=research --tag env=prod":    nil,
		"--instance-type G5.xlarge":             {isLab, isLoan},
		"--kind future":                         {isLater},
		"--kind immediate --tag team=research":  {isLab, isLoan},
		"--region us-east-1,US-EAST-1 --id web": {share},
	} {
		wantAddresses(t, u.adopt(strings.Fields(flags)...).stdout, want...)
	}
	contains(t, u.adopt("--id", "both").stdout, web.arn, "The filters passed over 5 more.")
	u.fails(`no reservation, fill, share or group "cr-0123"`, "--id", "cr-0123")
	u.fails(`no reservation, fill, share or group "cr-0123"`, "--take", "cr-0123")
	u.fails("use immediate, future or block", "--kind", "loan")
	u.fails("write it like p5.48xlarge", "--instance-type", "p5")
	u.fails("has no key", "--tag", "=x")
	u.fails("write it like us-east-1", "--region", "virginia")
}

func TestWhatIsLeftOutIsSaidInBothPlaces(t *testing.T) {
	t.Parallel()
	cloud := testenv.NewCloud(t, 1)
	c := newConsole(t, cloud, testenv.Production)
	full := tags{}
	for i := range 50 {
		full[fmt.Sprint("key", i)] = "value"
	}
	c.reserve(full)
	tagged := c.reserve(tags{"Name": "theirs\nresource {", "managed_by": "Terraform"})
	lender := c.reserve(tags{"Name": "lender"})
	c.lend(lender, 1)
	c.share("open to all", true, testenv.Staging, strings.Replace(lender.arn, lender.id, cloud.Live()[3].ID, 1))
	c.share("GPUs (prod)", false, testenv.Staging, lender.arn)
	c.group("stack", tags{"aws:cloudformation:stack-name": "infra"})

	u := newUser(t, cloud)
	got := u.adopt()
	wantAddresses(t, got.stdout, "capacity_reservation.lender", "capacity_loan.lender")
	for _, output := range []string{got.stdout, got.stderr} {
		contains(t, output, "Left out: 5.", "the provider needs one for its name", "Its tag managed_by=Terraform",
			tagged.id+" (theirs resource {, 4 x g6.4xlarge, us-east-1)", "only inside the organization", "Rename it",
			"The CloudFormation stack infra")
	}
	contains(t, u.adopt("--lost-state").stderr, "Left out: 5.")
	contains(t, u.adopt("--take", tagged.id+",stack").stdout, "Left out: 3.", `managed_by = "Terraform"`)

	u.write("aws.tfstate", "\ufeff"+fmt.Sprintf(`{"version": 4, "resources": [
		{"mode": "data", "type": "x", "name": "y", "instances": [{"attributes": {"id": %q}}]},
		{"mode": "managed", "type": "random_integer", "name": "n", "instances": [{"attributes": {"id": 7}}]},
		{"mode": "managed", "type": "aws_s3_bucket", "name": "b", "instances": [{"attributes": {"id": "stack"}}]},
		{"module": "module.gpu", "mode": "managed", "type": "aws_ec2_capacity_reservation", "name": "this",
		 "instances": [{"attributes": {"id": %q}}]}]}`, tagged.id, lender.id))
	got = u.adopt("--state", "aws.tfstate", "--take", strings.Join([]string{lender.id, tagged.id, "stack"}, ","))
	wantAddresses(t, got.stdout, "capacity_reservation.theirs_resource", "capacity_group.stack")
	contains(t, got.stderr, "as module.gpu.aws_ec2_capacity_reservation.this. Hand it over with a moved block")
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	t.Parallel()
	cloud := testenv.Staged(t, "fleet")
	u := newUser(t, cloud)
	deny := func(denied func(sandbox.Call) bool) {
		cloud.Intercept(func(call sandbox.Call) sandbox.FaultKind {
			if denied(call) {
				return sandbox.Deny
			}
			return ""
		})
	}
	deny(func(call sandbox.Call) bool { return call.Region == "us-west-2" })
	got := u.capacity(1, "adopt", "--region", "us-west-2,us-east-1")
	contains(t, got.stderr, "INCOMPLETE", "The reservations in us-west-2:")
	contains(t, got.stdout, "INCOMPLETE", "capacity_reservation.llm_serving_prod")

	deny(func(call sandbox.Call) bool {
		return call.Action == "GetResourceShares" || call.Action == "DescribeCapacityBlockExtensionHistory"
	})
	got = u.capacity(1, "adopt", "--region", "us-east-1", "--lost-state")
	contains(t, got.stderr, "The shares in us-east-1:", "who may use this slice", "so its length is not known")
	if strings.Contains(got.stdout, "capacity_topology") || strings.Contains(got.stdout, "capacity_block") {
		t.Errorf("it adopted what it could not read:\n%s", got.stdout)
	}

	deny(func(call sandbox.Call) bool { return call.Action == "DescribeCapacityReservations" })
	u.fails("could not read any region", "--waivers", "adopted.yaml")
	if left := must(os.ReadDir(u.dir)); len(left) > 0 {
		t.Errorf("a failure left %v", left)
	}
}

func TestInputsThatCannotBeUsedStopItBeforeAnyCall(t *testing.T) {
	t.Parallel()
	cloud := testenv.NewCloud(t, 1)
	u := newUser(t, cloud)
	for content, want := range map[string]string{
		"":                                  "it is empty",
		`{"version": 4, "resources": [`:     "not one whole JSON object",
		`{"encrypted_data": "AAAA"}`:        "it is encrypted",
		`{"version": 3, "backend": {}}`:     "only points to a backend",
		`{"planned_values": {}}`:            "it is a plan",
		`{"capacity": {"waivers": ["no"]}}`: "terraform state pull",
	} {
		u.write("state.json", content)
		u.fails(want, "--state", "state.json")
	}
	u.fails("missing.tfstate", "--state", "missing.tfstate")
	u.fails("--into", "--into", "missing")
	u.write("main.tf", "resource {")
	u.fails("main.tf:1", "--into", ".")

	const settings = "capacity:\n  max_term_months: 3\n"
	u.write("capacity.yaml", settings)
	u.fails("capacity adopt did not write it", "--waivers", "capacity.yaml")
	u.fails("from 1 to 366", "--waivers", "new.yaml", "--waiver-days", "0")
	if len(cloud.Calls()) > 0 || testenv.Contents(t, u.dir, "capacity.yaml") != settings {
		t.Errorf("it made %d calls, or changed the settings", len(cloud.Calls()))
	}
	u.fails("--waivers missing/new.yaml", "--waivers", "missing/new.yaml")
}

func TestWaiversAreAddedToAndNeverRenewed(t *testing.T) {
	t.Parallel()
	cloud := testenv.NewCloud(t, 1)
	c := newConsole(t, cloud, testenv.Production)
	u := newUser(t, cloud)
	u.adopt("--waivers", "adopted.yaml")
	contains(t, testenv.Contents(t, u.dir, "adopted.yaml"), "waivers: []")

	open := func(r *request) { r.InstanceMatchCriteria = "open" }
	first := c.reserve(tags{"Name": "first"}, open)
	u.adopt("--waivers", "adopted.yaml", "--waiver-days", "7", "--waiver-plan", "prod/plan.json")
	edited := testenv.Contents(t, u.dir, "adopted.yaml") + "    # Agreed with finance.\n"
	u.write("adopted.yaml", "\ufeff"+strings.ReplaceAll(edited, "\n", "\r\n"))
	c.reserve(tags{"Name": "second"}, open)
	u.adopt("--waivers", "adopted.yaml", "--waiver-plan", "prod/plan.json")

	written := testenv.Contents(t, u.dir, "adopted.yaml")
	contains(t, written, "# Agreed with finance.", "capacity_reservation.second", fmt.Sprintf(
		`{rule: untargeted, address: "prod/plan.json:capacity_reservation.first", up_to: 4, instance_type: "g6.4xlarge", `+
			`region: "us-east-1", expires: %q, reason: "%s was open when it was adopted"`, cloud.InDays(7)[:10], first.id))
	if count := strings.Count(written, "rule:"); count != 2 {
		t.Errorf("it has %d waivers:\n%s", count, written)
	}
}

func TestTheProviderBlocksThatAFolderLacksAreWritten(t *testing.T) {
	t.Parallel()
	u := newUser(t, testenv.Staged(t, "fleet"))
	u.write("versions.tf", `terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}
provider "capacity" {
  alias = "other"
}`)
	got := u.adopt("--into", ".")
	contains(t, got.stderr, `Add this line to yours: capacity = { source = "terraformprovidercapacity/capacity" }`)
	contains(t, got.stdout, `provider "capacity" {`)
	if strings.Contains(got.stdout, "terraform {") {
		t.Errorf("it wrote a second required_providers block:\n%s", got.stdout)
	}
}

func TestALargeAccountIsListedOnce(t *testing.T) {
	t.Parallel()
	cloud := testenv.Staged(t, "large")
	got := newUser(t, cloud).adopt("--region", "us-east-1", "--lost-state")
	if adopted, calls := len(addresses(got.stdout)), len(cloud.Calls()); adopted != 2000 || calls > 6 {
		t.Errorf("it adopted %d reservations with %d calls", adopted, calls)
	}
}

func TestThePolicyAllowsEveryCall(t *testing.T) {
	t.Parallel()
	cloud := oddEstate(t)
	before := len(cloud.Calls())
	newUser(t, cloud).adopt()
	policy := testenv.Contents(t, testenv.Root(), "examples", "iam", "adopt.json")
	for _, call := range cloud.Calls()[before:] {
		// AWS lets everyone ask who they are.
		if call.Action != "GetCallerIdentity" && !strings.Contains(policy, call.Service+":"+call.Action+`"`) {
			t.Errorf("the policy lacks %s:%s", call.Service, call.Action)
		}
	}
}

func TestTakingALoanDoesNotTakeItsSource(t *testing.T) {
	t.Parallel()
	cloud := testenv.NewCloud(t, 1)
	c := newConsole(t, cloud, testenv.Production)
	c.lend(c.reserve(tags{"capacity:name": "managed"}), 1)
	got := newUser(t, cloud).adopt("--take", cloud.Live()[1].ID)
	wantAddresses(t, got.stdout)
	contains(t, got.stderr, "It goes with its source")
}

func TestTheProfileGoesInTheProviderBlock(t *testing.T) {
	t.Parallel()
	u := newUser(t, testenv.Staged(t, "fleet"))
	u.write("credentials", "[research]\naws_access_key_id = 333333333333\naws_secret_access_key = sandbox\n")
	u.env = []string{"AWS_SHARED_CREDENTIALS_FILE=credentials"}
	contains(t, u.adopt("--profile", "research").stdout,
		`provider "capacity" { region = "us-west-2" profile = "research" allowed_account_ids = ["333333333333"] }`)
}
