package provider_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/provider"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// factories serves the provider in the test's own process, for terraform-plugin-testing.
func factories(clock poll.Clock) map[string]func() (tfprotov6.ProviderServer, error) {
	return map[string]func() (tfprotov6.ProviderServer, error){
		"capacity": func() (tfprotov6.ProviderServer, error) {
			return providerserver.NewProtocol6WithError(provider.New("test", clock)())()
		},
	}
}

// acceptance is a test of real Terraform, this provider and a sandbox of its own.
type acceptance struct {
	*testenv.Cloud
	t *testing.T
	// settings go inside the provider block.
	settings string
	// attemptLimit is how long one attempt at an AWS call may take, or 0 for the default.
	attemptLimit time.Duration
}

func newAcceptance(t *testing.T) *acceptance {
	testenv.Tool(t, testenv.AnyCLI())
	t.Parallel()
	return &acceptance{Cloud: testenv.NewCloud(t, 1), t: t}
}

func (a *acceptance) providerBlock(settings string) string {
	var endpoints strings.Builder
	for _, service := range []string{"ec2", "sts", "ram", "resourcegroups", "cloudwatch", "athena", "pricing", "savingsplans"} {
		fmt.Fprintf(&endpoints, "    %s = %q\n", service, a.URL)
	}
	return fmt.Sprintf("provider \"capacity\" {\n  region = \"us-east-1\"\n%s\n  endpoints {\n%s  }\n}\n", settings, &endpoints)
}

// run applies the steps, then destroys.
func (a *acceptance) run(steps ...resource.TestStep) {
	a.t.Helper()
	for i := range steps {
		if steps[i].Config != "" {
			steps[i].Config = a.providerBlock(a.settings) + steps[i].Config
		}
	}
	clock := a.Clock()
	clock.AttemptLimit = a.attemptLimit
	resource.UnitTest(a.t, resource.TestCase{ProtoV6ProviderFactories: factories(clock), Steps: steps})
}

func (a *acceptance) advance(days int) func() {
	return func() { a.Advance(time.Duration(days) * testenv.Day) }
}

// events checks how many times something is in the sandbox's ledger.
func (a *acceptance) events(want int, events ...sandbox.Event) resource.TestCheckFunc {
	return func(*terraform.State) error {
		if got := a.Ledger(events...); len(got) != want {
			return fmt.Errorf("want %d of %v in the ledger, got %+v", want, events, got)
		}
		return nil
	}
}

// has checks attributes, given as name and value in turn.
func has(address string, pairs ...string) resource.TestCheckFunc {
	var checks []resource.TestCheckFunc
	for i := 0; i < len(pairs); i += 2 {
		checks = append(checks, resource.TestCheckResourceAttr(address, pairs[i], pairs[i+1]))
	}
	return all(checks...)
}

var all = resource.ComposeAggregateTestCheckFunc

// saying matches words however Terraform has wrapped them.
func saying(words string) *regexp.Regexp {
	return regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(words), " ", `\s+`))
}

func planned(address string, action plancheck.ResourceActionType) resource.ConfigPlanChecks {
	return resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction(address, action)}}
}

// hcl writes a resource from defaults and overrides, each "name = value". An override with no value drops the argument.
func hcl(header string, arguments ...string) string {
	var names []string
	values := map[string]string{}
	for _, argument := range arguments {
		name, value, _ := strings.Cut(argument, " = ")
		if _, seen := values[name]; !seen {
			names = append(names, name)
		}
		values[name] = value
	}
	var body strings.Builder
	for _, name := range names {
		if values[name] != "" {
			fmt.Fprintf(&body, "  %s = %s\n", name, values[name])
		}
	}
	return header + " {\n" + body.String() + "}\n"
}

func serving(overrides ...string) string {
	return hcl(`resource "capacity_reservation" "serving"`, append([]string{
		`name = "serving"`, `instance_type = "p5.48xlarge"`, `availability_zone = "us-east-1a"`, `instance_count = 4`,
	}, overrides...)...)
}

func launch(overrides ...string) string {
	return hcl(`resource "capacity_block" "launch"`, append([]string{
		`name = "launch"`, `instance_type = "p5.48xlarge"`, `instance_count = 2`, `duration_days = 7`, `max_upfront_fee = 20000`,
	}, overrides...)...)
}

func growth(start string, overrides ...string) string {
	return hcl(`resource "capacity_future_reservation" "growth"`, append([]string{
		`name = "growth"`, `instance_type = "g6.48xlarge"`, `availability_zone = "us-east-1a"`, `instance_count = 4`,
		`commitment_days = 28`, fmt.Sprintf("start_date = %q", start),
	}, overrides...)...)
}

const (
	servingAddress = "capacity_reservation.serving"
	launchAddress  = "capacity_block.launch"
	growthAddress  = "capacity_future_reservation.growth"
)

func onCloud(t *testing.T, w *testenv.Workspace) *testenv.Cloud {
	cloud := testenv.NewCloud(t, 1)
	w.Env = append(w.Env, cloud.Env()...)
	return cloud
}
