package fleet_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/quota"
	fleetreport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

func run(t *testing.T, cloud *testenv.Cloud, quotas ...quota.Spec) fleet.AuditReport {
	t.Helper()
	report, err := fleet.Audit(t.Context(), cloud.Access(), fleet.AuditSpec{Account: testenv.Production, Regions: []string{"us-east-1"}, Quotas: quotas})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func gathered(report fleet.AuditReport) (byKind map[string][]survey.Finding, gaps []survey.Gap) {
	byKind = map[string][]survey.Finding{}
	for _, outcome := range report.Regions[0].Outcomes() {
		gaps = append(gaps, outcome.Gaps...)
		for _, found := range outcome.Findings {
			byKind[found.Kind] = append(byKind[found.Kind], found)
		}
	}
	return byKind, gaps
}

func TestTheTroubledScenarioShowsEachFinding(t *testing.T) {
	cloud := testenv.Staged(t, "troubled")
	cloud.Behave(func(b *sandbox.Behavior) { b.MaxPageSize = 1 })
	report := run(t, cloud)
	found, gaps := gathered(report)
	const want = "compute_optimizer cost_optimization_hub delayed ending_soon idle idle_profile impaired launch_failures low_headroom previous_generation " +
		"repeated_requests short_delivery storage_ratio throttled unattached_volume unavailable unmatched_reservation"
	if got := strings.Join(slices.Sorted(maps.Keys(found)), " "); got != want || len(gaps) > 0 || report.OK {
		t.Fatalf("got %s, with the gaps %v", got, gaps)
	}
	// By hand, from the sandbox's prices.
	const volume, reservation, generation, advised = 2048*0.08 + 1000*0.005 + 512*0.04, 2 * 4 * 0.3 * 730, 4 * 0.05 * 730, 2628 + 876
	if got := report.Regions[0].Waste.MonthlyCost; got != volume+reservation+generation+advised {
		t.Errorf("the waste is %v", got)
	}
	// The empty reservation is both idle and unmatched, and counts once.
	if want := volume + reservation + generation + advised + 2*192*0.3*730; report.MonthlyCost != want {
		t.Errorf("the total is %v, want %v", report.MonthlyCost, want)
	}
	if serving := report.Regions[0].Health.Reservations[0]; *serving.IdleMonthlyCost != 2*192*0.3*730 || fmt.Sprint(serving.UsedByAccount) != "map[111111111111:1 222222222222:1]" {
		t.Errorf("got %+v", serving)
	}
	for kind, words := range map[string]string{
		"launch_failures": "(2 in 24 hours). Reserve in another zone", "impaired": "A block cannot be cancelled", "unattached_volume": "research/checkpoints",
		"previous_generation": "Graviton, try m7g.xlarge", "idle_profile": "global.example.model-v1 sat idle",
	} {
		if text := found[kind][0].Message + " " + found[kind][0].Remedy; !strings.Contains(text, words) {
			t.Errorf("%s says %q", kind, text)
		}
	}
}

func TestTheHealthyScenarioShowsNone(t *testing.T) {
	if report := run(t, testenv.Staged(t, "healthy")); !report.OK || len(report.Regions[0].Health.Reservations) != 3 {
		t.Errorf("got %+v", report)
	}
}

func TestAccountsThatAreNotEnrolledHaveGaps(t *testing.T) {
	cloud := testenv.Staged(t, "healthy")
	cloud.Behave(func(b *sandbox.Behavior) { b.NotEnrolled = true })
	report := run(t, cloud)
	if _, gaps := gathered(report); report.OK || len(gaps) != 2 || gaps[0].Name != "Cost Optimization Hub" || gaps[1].Name != "Compute Optimizer" {
		t.Errorf("got %v", gaps)
	}
}

var everyKindOfQuota = []quota.Spec{{InstanceType: "trn2.48xlarge"}, {ServiceCode: "kms", QuotaName: "Decrypt request rate"}}

func policy(t *testing.T) []string {
	var document struct{ Statement []struct{ Action []string } }
	text, err := os.ReadFile(filepath.Join(testenv.Root(), "examples", "iam", "audit.json"))
	if err != nil || json.Unmarshal(text, &document) != nil {
		t.Fatal(err)
	}
	return document.Statement[0].Action
}

func TestThePolicyIsTheCallsMade(t *testing.T) {
	cloud := testenv.Staged(t, "troubled")
	run(t, cloud, everyKindOfQuota...)
	if _, err := fleet.EnabledRegions(t.Context(), cloud.Access(), "us-east-1"); err != nil {
		t.Fatal(err)
	}
	made := map[string]bool{}
	for _, call := range cloud.Calls() {
		made[strings.Replace(call.Service, "monitoring", "cloudwatch", 1)+":"+call.Action] = true
		if !strings.HasPrefix(call.Action, "Describe") && !strings.HasPrefix(call.Action, "Get") && !strings.HasPrefix(call.Action, "List") {
			t.Errorf("%s is not a read", call.Action)
		}
	}
	if got := slices.Sorted(maps.Keys(made)); !slices.Equal(got, policy(t)) {
		t.Errorf("examples/iam/audit.json should have %q", got)
	}
}

func TestEachDeniedCallIsANamedGapAndTheRestRuns(t *testing.T) {
	for _, permission := range policy(t) {
		_, action, _ := strings.Cut(permission, ":")
		// RAM's answer only words a remedy.
		if action == "DescribeRegions" || action == "ListResources" {
			continue
		}
		cloud := testenv.Staged(t, "troubled")
		cloud.Inject(sandbox.Fault{Action: action, Kind: sandbox.Deny, Times: -1})
		found, gaps := gathered(run(t, cloud, everyKindOfQuota...))
		if len(found) < 8 || !slices.ContainsFunc(gaps, func(gap survey.Gap) bool { return strings.Contains(gap.Reason, action+" answered") }) {
			t.Errorf("without %s there are %d kinds of finding, and the gaps %v", action, len(found), gaps)
		}
		for _, volume := range found["unattached_volume"] {
			if volume.MonthlyCost != nil && *volume.MonthlyCost == 0 {
				t.Errorf("without %s a volume costs nothing", action)
			}
		}
	}
}

func TestCallsThatAreDeniedAlikeMakeOneGap(t *testing.T) {
	cloud := testenv.Staged(t, "troubled")
	cloud.Inject(sandbox.Fault{Action: "GetServiceQuota", Kind: sandbox.Deny, Times: -1})
	_, gaps := gathered(run(t, cloud))
	denied := len(cloud.Calls("GetServiceQuota"))
	if denied < 2 || len(gaps) != 1 {
		t.Errorf("%d denied calls gave the gaps %v", denied, gaps)
	}
}

func TestALargeAccountIsReadWholeUnderThrottling(t *testing.T) {
	cloud, calls := testenv.Staged(t, "large"), 0
	cloud.Intercept(func(sandbox.Call) sandbox.FaultKind {
		if calls++; calls%5 == 0 {
			return sandbox.Throttle
		}
		return ""
	})
	report := run(t, cloud)
	found, gaps := gathered(report)
	if len(found["unattached_volume"]) != 10_000 || len(found["idle"]) != 2_000 || len(gaps) > 0 {
		t.Fatalf("got %d volumes, %d reservations and the gaps %v", len(found["unattached_volume"]), len(found["idle"]), gaps)
	}
	if waste := report.Regions[0].Waste; waste.UnpricedFindings != 2500 || waste.MonthlyCost != 2500*(8+10+5) || waste.StorageRatio != nil {
		t.Errorf("got $%v with %d unpriced", waste.MonthlyCost, waste.UnpricedFindings)
	}
	// Every tenth reservation has two idle slots, and the others one.
	if idle := 2200 * 4 * 0.3 * 730; report.IdleMonthlyCost != idle || report.MonthlyCost != idle+2500*(8+10+5) {
		t.Errorf("got $%v, of which $%v is idle", report.MonthlyCost, report.IdleMonthlyCost)
	}
	var table strings.Builder
	if err := fleetreport.AuditTable(&table, report); err != nil || strings.Count(table.String(), "\n") > 60 {
		t.Errorf("got %v, and the table\n%s", err, &table)
	}
	// Three types of volume have a price, and there are two of instance.
	if lookups := slices.DeleteFunc(cloud.Calls("GetProducts"), func(c sandbox.Call) bool { return c.Error != "" }); len(lookups) != 5 {
		t.Errorf("it looked up %d prices", len(lookups))
	}
}

func TestTheAWSCLITakesEachCommand(t *testing.T) {
	const badUsage = 252
	cli, cloud := testenv.Tool(t, "aws"), testenv.Staged(t, "troubled")
	found, _ := gathered(run(t, cloud))
	// The CLI takes seconds to start, and many kinds have one command but for the reservation's ID.
	reservationID := regexp.MustCompile(`cr-\w+`)
	tried := map[string]bool{}
	for kind, findings := range found {
		command := reservationID.ReplaceAllString(findings[0].Verify, "ID")
		if tried[command] {
			continue
		}
		tried[command] = true
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			cmd := exec.CommandContext(t.Context(), "sh", "-c", findings[0].Verify)
			cmd.Env = append(append(os.Environ(), cloud.Env()...), "PATH="+filepath.Dir(cli)+":"+os.Getenv("PATH"), "AWS_MAX_ATTEMPTS=1")
			out, _ := cmd.CombinedOutput()
			// The sandbox lacks some of these calls, which the CLI gives another code for.
			if code := cmd.ProcessState.ExitCode(); code != 0 && code <= badUsage || kind == "launch_failures" && !strings.Contains(string(out), "Insufficient capacity") {
				t.Errorf("%s exited with %d: %s", findings[0].Verify, code, out)
			}
		})
	}
}
