package fleet_test

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/accounts"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// auditAccounts has the credentials of the fleet scenario's management account.
func auditAccounts(t *testing.T, cloud *testenv.Cloud, spec accounts.Spec) fleet.AuditReport {
	t.Helper()
	for _, setting := range cloud.Env() {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv(name, value)
	}
	spec.Settings = awsconfig.Settings{Clock: cloud.Clock()}
	found, err := accounts.Find(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	audit, err := fleet.AuditAccounts(t.Context(), found, fleet.AuditSpec{})
	if err != nil {
		t.Fatal(err)
	}
	return audit
}

func about(audit fleet.AuditReport, text string) []fleet.PlacedFinding {
	return slices.DeleteFunc(audit.Ranked(), func(f fleet.PlacedFinding) bool {
		return !strings.Contains(f.Message, text)
	})
}

func TestAnOrganizationHasOneTotal(t *testing.T) {
	audit := auditAccounts(t, testenv.Staged(t, "fleet"), accounts.Spec{Organization: true})
	// The scenario's idle and cancelled instances, in vCPUs. The sandbox asks $0.30 an hour for a GPU type's vCPU.
	const p5, p4d, large, medium, small = 192, 96, 48, 16, 4
	const vCPUs = p5 + 4*p4d + 9*large + medium + small
	if audit.MonthlyCost != vCPUs*0.3*730 || audit.IdleMonthlyCost != audit.MonthlyCost || len(audit.Gaps) > 0 {
		t.Errorf("got $%v, with the gaps %v", audit.MonthlyCost, audit.Gaps)
	}
	dearerFirst := func(a, b fleet.PlacedFinding) int { return cmp.Compare(b.Cost(), a.Cost()) }
	if !slices.IsSortedFunc(audit.Ranked(), dearerFirst) {
		t.Errorf("not in order: %v", audit.Ranked())
	}
	for name, want := range map[string]struct {
		kind, account string
		advisesShare  bool
	}{
		"LLM serving (prod)": {"idle", testenv.Production, true},
		"The slice research": {"idle", testenv.Production, false},
		"shared inference":   {"idle", testenv.Staging, false},
		"pilot (called off)": {"cancelling", testenv.Production, false},
	} {
		found := about(audit, name)
		if len(found) != 1 || found[0].Kind != want.kind || found[0].Account != want.account {
			t.Fatalf("%s has the findings %+v", name, found)
		}
		if strings.Contains(found[0].Remedy, "share") != want.advisesShare {
			t.Errorf("%s has the remedy %q", name, found[0].Remedy)
		}
	}
}

func TestIdleSlotsGoToWhoIsBilled(t *testing.T) {
	cloud := testenv.Staged(t, "fleet")
	owner := auditAccounts(t, cloud, accounts.Spec{})
	if len(about(owner, "shared inference")) > 0 {
		t.Errorf("the owner has %+v", about(owner, "shared inference"))
	}
	payer := auditAccounts(t, cloud, accounts.Spec{IDs: []string{testenv.Staging}})
	billed := about(payer, "2 of 6 slots idle, billed to this account")
	if len(billed) != 1 || billed[0].Cost() != 2*48*0.3*730 || payer.Account != testenv.Staging {
		t.Errorf("account %s has %+v", payer.Account, billed)
	}
}

func TestASharedReservationEndsOnce(t *testing.T) {
	cloud := testenv.Staged(t, "fleet")
	id := about(auditAccounts(t, cloud, accounts.Spec{}), "The slice research")[0].Resource
	must(ec2.NewFromConfig(cloud.Config(testenv.Production)).ModifyCapacityReservation(t.Context(),
		&ec2.ModifyCapacityReservationInput{
			CapacityReservationId: &id, EndDateType: "limited", EndDate: new(cloud.Now().AddDate(0, 0, 3)),
		}))
	for want, spec := range map[string]accounts.Spec{
		testenv.Production: {Organization: true},
		testenv.Research:   {IDs: []string{testenv.Staging, testenv.Research}},
	} {
		var reporters []string
		for _, finding := range auditAccounts(t, cloud, spec).Ranked() {
			if finding.Kind == "ending_soon" && finding.Resource == id {
				reporters = append(reporters, finding.Account)
			}
		}
		if !slices.Equal(reporters, []string{want}) {
			t.Errorf("%v report it, want %s", reporters, want)
		}
	}
}

func TestAnAccountOutOfReachIsANamedGap(t *testing.T) {
	for _, fault := range []sandbox.Fault{
		{Kind: sandbox.Deny},
		{Kind: sandbox.Throttle, Region: "us-west-2"},
		{Kind: sandbox.Hang, Region: "us-west-2"},
	} {
		cloud := testenv.Staged(t, "fleet")
		fault.Account, fault.Times = testenv.Research, -1
		cloud.Inject(fault)
		spec := accounts.Spec{Organization: true, Regions: []string{"us-east-1", "us-west-2"}}
		if fault.Kind == sandbox.Hang {
			spec.Timeout = 3 * time.Second
		}
		audit := auditAccounts(t, cloud, spec)
		if len(audit.Gaps) != 1 || audit.Gaps[0].Account != testenv.Research || audit.Gaps[0].Region != fault.Region {
			t.Errorf("%s gave the gaps %+v", fault.Kind, audit.Gaps)
		}
		var table strings.Builder
		err := report.AuditTable(&table, audit)
		if err != nil {
			t.Fatal(err)
		}
		for _, want := range []string{"NOT CHECKED: everything in 333333333333 (research)", "at least $183,084"} {
			if !strings.Contains(table.String(), want) {
				t.Errorf("with %s the table lacks %q:\n%s", fault.Kind, want, &table)
			}
		}
	}
}

func TestWithoutRAMNothingIsAdvisedToBeShared(t *testing.T) {
	cloud := testenv.Staged(t, "fleet")
	cloud.Inject(sandbox.Fault{Action: "ram", Kind: sandbox.Deny, Times: -1})
	found, gaps := gathered(run(t, cloud))
	if len(found["idle"]) == 0 || len(gaps) > 0 {
		t.Fatalf("got %v, with the gaps %v", found, gaps)
	}
	for _, finding := range found["idle"] {
		if strings.Contains(finding.Remedy, "share") {
			t.Errorf("got %+v", finding)
		}
	}
}

func asTable(t *testing.T, audit fleet.AuditReport) string {
	t.Helper()
	var table strings.Builder
	err := report.AuditTable(&table, audit)
	if err != nil {
		t.Fatal(err)
	}
	return table.String()
}

func TestAnAccountWithAGapHasNoPlainTotal(t *testing.T) {
	cloud := testenv.Staged(t, "fleet")
	cloud.Inject(
		sandbox.Fault{Account: testenv.Production, Region: "us-east-1", Action: "ec2", Kind: sandbox.Deny, Times: -1},
		sandbox.Fault{Account: testenv.Research, Kind: sandbox.Deny, Times: -1},
	)
	table := asTable(t, auditAccounts(t, cloud, accounts.Spec{Organization: true}))
	for _, row := range []string{
		`111111111111 \(platform\) +\d+\+ +\$[\d,]+\+`,
		`222222222222 \(serving\) +\d+ +\$[\d,]+`,
		`333333333333 \(research\) +unknown +unknown`,
		`idle +\d+\+ +\$[\d,]+\+`,
	} {
		if !regexp.MustCompile(`(?m)^` + row + `$`).MatchString(table) {
			t.Errorf("no row is like %s in\n%s", row, table)
		}
	}
}

func TestASuspendedAccountIsNamed(t *testing.T) {
	// The second leaves only the caller's own account.
	for _, suspended := range [][]string{{testenv.Staging}, {testenv.Staging, testenv.Research, "444444444444"}} {
		cloud := testenv.Staged(t, "fleet")
		cloud.Behave(func(b *sandbox.Behavior) { b.Suspended = suspended })
		audit := auditAccounts(t, cloud, accounts.Spec{Organization: true})
		if !slices.Equal(audit.InactiveAccounts, suspended) {
			t.Errorf("got %v, want %v", audit.InactiveAccounts, suspended)
		}
		var markdown strings.Builder
		err := report.AuditMarkdown(&markdown, audit)
		if err != nil {
			t.Fatal(err)
		}
		for _, output := range []string{asTable(t, audit), markdown.String()} {
			if !strings.Contains(output, "not yet active: 222222222222") || !strings.Contains(output, "Left out: ") {
				t.Errorf("got\n%s", output)
			}
		}
	}
}

func TestARegionThatAWSCannotBeAskedAboutIsAudited(t *testing.T) {
	cloud := testenv.Staged(t, "healthy")
	cloud.Inject(sandbox.Fault{Action: "DescribeRegions", Kind: sandbox.Deny, Times: -1})
	audit := auditAccounts(t, cloud, accounts.Spec{Regions: []string{"eu-east-7"}, KeepUnknownRegions: true})
	if len(audit.Regions) != 1 || audit.Regions[0].Name != "eu-east-7" {
		t.Errorf("got %+v", audit)
	}
}
