package provider_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

const chainOfRoles = `
provider "capacity" {
  assume_role_with_web_identity {
    role_arn           = "arn:aws:iam::333333333333:role/ci"
    web_identity_token = "hush-web-token"
    session_name       = "pipeline"
    duration           = "30m"
  }
  assume_role {
    role_arn            = "arn:aws:iam::999999999999:role/hub"
    external_id         = "hush-external-id"
    source_identity     = "ada"
    tags                = { team = "ml" }
    transitive_tag_keys = ["team"]
  }
  assume_role {
    role_arn    = "arn:aws:iam::222222222222:role/capacity"
    policy      = "{}"
    policy_arns = ["arn:aws:iam::aws:policy/AmazonEC2FullAccess"]
  }
}
resource "capacity_share" "serving" {
  name             = "serving"
  reservation_arns = [capacity_reservation.serving.arn]
  principals       = ["111111111111"]
}
resource "capacity_group" "serving" {
  name             = "serving"
  reservation_arns = [capacity_reservation.serving.arn]
}
`

func TestAChainOfRolesIsLoggedWithoutItsSecrets(t *testing.T) {
	testenv.EachCLI(t, func(t *testing.T, w *testenv.Workspace) {
		cloud := testenv.NewCloud(t, 1)
		tap := cloud.Tap(t)
		w.Configure(chainOfRoles + serving())
		logFile := filepath.Join(w.Dir, "debug.log")
		w.Env = append(w.Env, "AWS_ENDPOINT_URL="+tap.URL, "AWS_REGION=us-east-1")
		w.Env = append(w.Env, "TF_LOG=debug", "TF_LOG_PATH="+logFile)

		cloud.Inject(sandbox.Fault{Action: "CreateCapacityReservation", Kind: sandbox.Deny})
		out := w.Refuses("UnauthorizedOperation", "apply", "-auto-approve")
		if id := cloud.Calls("CreateCapacityReservation")[0].RequestID; !strings.Contains(out, "(request ID "+id+")") {
			t.Errorf("the error lacks the request ID %s:\n%s", id, out)
		}
		w.Apply()
		if live := cloud.Live(); len(live) != 1 || live[0].Account != testenv.Staging {
			t.Errorf("the last role's account does not hold it: %+v", live)
		}
		checkRoles(t, cloud, tap)

		log := testenv.Contents(t, logFile)
		wantLogLine(t, log, "aws_operation=CreateCapacityReservation",
			"error_code=UnauthorizedOperation", "http_status=403")
		wantLogLine(t, log, "aws_operation=CreateCapacityReservation", "http_status=200", "p5.48xlarge", "ClientToken")
		wantLogLine(t, log, "aws_operation=CreateResourceShare", "aws_region=us-east-1", "111111111111")
		wantLogLine(t, log, "aws_operation=CreateGroup", "attempt=1", "duration_ms=", "serving")
		wantLogLine(t, log, "aws_operation=AssumeRoleWithWebIdentity", "role/ci")
		for _, call := range cloud.Calls() {
			wantLogLine(t, log, "aws_operation="+call.Action, "aws_request_id="+call.RequestID)
		}
		secrets := []string{"hush-", sandbox.RoleSecretKey, sandbox.RoleSessionToken}
		for _, request := range tap.Requests("") {
			if _, signature, signed := strings.Cut(request.Header.Get("Authorization"), "Signature="); signed {
				secrets = append(secrets, signature)
			}
		}
		for _, secret := range secrets {
			if strings.Contains(log, secret) {
				t.Errorf("the log has %s", secret)
			}
		}
	})
}

func checkRoles(t *testing.T, cloud *testenv.Cloud, tap *testenv.Tap) {
	t.Helper()
	calls := cloud.Calls("AssumeRole")
	if calls[0].Account != testenv.Research || calls[1].Account != testenv.Outsider {
		t.Errorf("each role is not assumed with the one before: %+v", calls)
	}
	roles := tap.Requests("AssumeRole")
	for i, step := range []struct {
		sent testenv.Request
		want map[string]string
	}{
		{tap.Requests("AssumeRoleWithWebIdentity")[0], map[string]string{
			"WebIdentityToken": "hush-web-token", "RoleSessionName": "pipeline", "DurationSeconds": "1800",
		}},
		{roles[0], map[string]string{
			"ExternalId": "hush-external-id", "SourceIdentity": "ada",
			"Tags.member.1.Key": "team", "Tags.member.1.Value": "ml", "TransitiveTagKeys.member.1": "team",
		}},
		{roles[1], map[string]string{
			"ExternalId": "", "Policy": "{}", "PolicyArns.member.1.arn": "arn:aws:iam::aws:policy/AmazonEC2FullAccess",
		}},
	} {
		for name, want := range step.want {
			if got := step.sent.Form.Get(name); got != want {
				t.Errorf("role %d: %s is %q, want %q", i, name, got, want)
			}
		}
	}
}

// wantLogLine looks for an attempt that has all the words.
func wantLogLine(t *testing.T, log string, words ...string) {
	t.Helper()
	words = append(words, "AWS attempt")
	for line := range strings.Lines(log) {
		lacks := func(word string) bool { return !strings.Contains(line, word) }
		if !slices.ContainsFunc(words, lacks) {
			return
		}
	}
	t.Errorf("no line of the log has %q", words)
}

func TestSharedFilesChooseTheAccountAndRegion(t *testing.T) {
	t.Parallel()
	w := testenv.NewWorkspace(t, testenv.AnyCLI())
	cloud := testenv.NewCloud(t, 1)
	w.Env = append(w.Env, "AWS_ENDPOINT_URL="+cloud.URL)
	w.Write("config", "[profile team]\nregion = us-west-2\n")
	w.Write("credentials", "[team]\naws_access_key_id = 333333333333\naws_secret_access_key = sandbox\n")
	w.Configure(`
provider "capacity" {
  profile                  = "team"
  shared_config_files      = ["config"]
  shared_credentials_files = ["credentials"]
}
data "capacity_reservations" "all" {}`)
	w.Run("plan")
	calls := cloud.Calls("DescribeCapacityReservations")
	if len(calls) == 0 || calls[0].Account != testenv.Research || calls[0].Region != "us-west-2" {
		t.Errorf("got %+v", calls)
	}
}

func TestAProviderBlockThatCannotBeUsedMakesNoCall(t *testing.T) {
	t.Parallel()
	w := testenv.NewWorkspace(t, testenv.AnyCLI())
	cloud := testenv.NewCloud(t, 1)
	w.Env = append(w.Env, cloud.Env()...)
	const (
		unknown  = "not known until apply"
		noPrices = "there are no prices in GovCloud"
	)
	for _, test := range []struct{ settings, want string }{
		{`assume_role { session_name = "a" }`, "role_arn"},
		{`assume_role { role_arn = terraform_data.later.id }`, unknown},
		{`assume_role_with_web_identity { web_identity_token = terraform_data.later.id }`, unknown},
		{`shared_config_files = [terraform_data.later.id]`, unknown},
		{`dynamic "assume_role" {
			for_each = split(",", terraform_data.later.id)
			content { role_arn = assume_role.value }
		}`, unknown},
		{`assume_role_with_web_identity {
			web_identity_token      = "a"
			web_identity_token_file = "b"
		}`, "cannot be specified"},
		{`ignore_tags { key_prefixes = [""] }`, "at least 1"},
		{`abandon_block_ids = ["launch"]`, "must be a reservation ID"},
		{`region = "us-gov-west-1"`, noPrices},
		{`region = "cn-north-1"`, noPrices},
	} {
		w.Configure(fmt.Sprintf(`
provider "capacity" {
  %s
}
resource "terraform_data" "later" {}
data "capacity_price" "gpu" {
  instance_type = "p5.48xlarge"
  region        = "us-east-1"
}`, test.settings))
		w.Refuses(test.want, "plan")
	}
	if calls := cloud.Calls(); len(calls) > 0 {
		t.Errorf("got %+v", calls)
	}
}

func TestAPurchaseThatHangsIsFoundAndNotRepeated(t *testing.T) {
	a := newAcceptance(t)
	clock := a.Clock()
	clock.AttemptLimit = 2 * time.Second
	a.Inject(sandbox.Fault{Action: "PurchaseCapacityBlock", Kind: sandbox.Hang, Times: -1})
	resource.UnitTest(t, resource.TestCase{ProtoV6ProviderFactories: factories(clock), Steps: []resource.TestStep{{
		Config: a.providerBlock("") + launch("abandon_on_destroy = true"),
		Check:  has(launchAddress, "state", "scheduled"),
	}}})
	if calls := a.Calls("PurchaseCapacityBlock"); len(calls) != 1 {
		t.Errorf("got %+v", calls)
	}
}
