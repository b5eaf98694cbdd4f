package gate_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/cover"
	"github.com/open-policy-agent/opa/v1/tester"
	"golang.org/x/text/encoding/unicode"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestPlansThatSimplePoliciesMisjudge(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"omitted-match":      "untargeted",
		"unknown-values":     "unsized untargeted", // checkov#5752
		"nested-module":      "above_floor",        // kics#5327
		"replace":            "above_floor replaces_capacity",
		"destroy-only":       "",
		"target":             "above_floor",
		"two-regions":        "",
		"opaque-commitments": "unsized",
	} {
		for _, cli := range []string{"terraform", "tofu"} {
			t.Run(name+" "+cli, func(t *testing.T) {
				result := denies(t, filepath.Join("testdata", "plans", name, "plan."+cli+".json"), filepath.Join("testdata", "plans", "settings.yaml"), want)
				if name == "destroy-only" && rules(result.Findings, gate.Warn) != "releases_capacity" || name == "opaque-commitments" && result.Count(gate.Deny) != 3 {
					t.Errorf("got %+v", result.Findings)
				}
			})
		}
	}
}

func allowedPlan(t *testing.T) string {
	return testenv.Contents(t, "testdata", "plans", "destroy-only", "plan.tofu.json")
}

func TestWhatCannotBeReadNeverPasses(t *testing.T) {
	plan := allowedPlan(t)
	for _, test := range []struct{ plan, settings, want string }{
		{"{}", "", "not a plan"},
		{"null", "", "not a plan"},
		{"", "", "The plan is empty"},
		{plan[:len(plan)/2], "", "not valid JSON at byte"},
		{plan + plan, "", "not valid JSON"},
		{"PK\x03\x04", "", "terraform show -json"},
		{`{"@level":"info"}`, "", "log of"},
		{`{"version": 4, "lineage": "a", "resources": []}`, "", "state file"},
		{`{"format_version": "1.0", "values": {"root_module": {}}}`, "", "state file"},
		{plan, "capacty: {}", `"capacty"`},
		{plan, "capacity:\n  waiver: []", "capacity.waiver is not a setting"},
		{plan, "capacity:\n  floors: []\n  floors: []", "give each key once"},
		{plan, "capacity: {}\n---\ncapacity: {floors: []}", "several YAML documents"},
		{plan, "capacity:\n\tfloors: []", "line 2"},
		{plan, "capacity:\n  max_term_months: 012", "line 2 of the settings, YAML reads 012 as an octal"},
		{plan, "# nothing", `no "capacity" key`},
	} {
		var settings []gate.Input
		if test.settings != "" {
			settings = given(test.settings)
		}
		result := gate.Check(t.Context(), gate.Request{Plans: given(test.plan), Settings: settings})
		if result.Readable() || result.Verdict != gate.Deny || !strings.Contains(result.Findings[0].Message+result.Findings[0].Remedy, test.want) {
			t.Errorf("%.30q with %q: got %+v, want %q", test.plan, test.settings, result.Findings, test.want)
		}
	}
}

func TestFilesAsWindowsSavesThem(t *testing.T) {
	plan, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(allowedPlan(t))
	settings := "\ufeff---\r\ncapacity:\r\n  severity: {releases_capacity: Deny}\r\n  waivers:\r\n"
	if result := gate.Check(t.Context(), gate.Request{Plans: given(plan), Settings: given(settings)}); rules(result.Findings, gate.Deny) != "releases_capacity" {
		t.Errorf("got %+v", result.Findings)
	}
}

// regoModules loads the policies with their tests.
func regoModules(t *testing.T) map[string]*ast.Module {
	modules, _, err := tester.Load([]string{filepath.Join(testenv.Root(), "policies")}, func(_ string, info os.FileInfo, _ int) bool {
		return !info.IsDir() && filepath.Ext(info.Name()) != ".rego"
	})
	if err != nil {
		t.Fatal(err)
	}
	return modules
}

// regoFailures runs the Rego tests that a runner selects.
func regoFailures(t *testing.T, runner *tester.Runner) (ran int, failures []string) {
	results, err := runner.SetTimeout(3*time.Minute).RunTests(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for result := range results {
		if ran++; !result.Pass() {
			failures = append(failures, result.String())
		}
	}
	return ran, failures
}

func TestRegoTests(t *testing.T) {
	t.Parallel()
	modules := regoModules(t)
	coverage := cover.New()
	// By default OPA runs each test twice more, only to say why a line was missed.
	runner := tester.NewRunner().SetModules(modules).SetCoverageQueryTracer(coverage).SetCoverageRuns(nil)
	if ran, failures := regoFailures(t, runner); ran == 0 || len(failures) > 0 {
		t.Errorf("of %d, these failed: %v", ran, failures)
	}

	// OPA's own figure counts the tests as covered code.
	covered, all := 0, 0
	for path, file := range coverage.Report(modules).Files {
		if !strings.HasSuffix(path, "_test.rego") {
			covered += file.CoveredLines
			all += file.CoveredLines + file.NotCoveredLines
		}
	}
	if t.Logf("%d of %d lines", covered, all); all == 0 || covered*100 < all*95 {
		t.Error("the tests cover less than 95% of the rules")
	}
}

func TestEachRuleHasATestThatMissesIt(t *testing.T) {
	t.Parallel()
	sources, _ := gate.Sources()
	intact := regoModules(t)
	for path := range sources {
		name, isRule := strings.CutPrefix(strings.TrimSuffix(path, ".rego"), "capacity_gate/rules/")
		if !isRule {
			continue
		}
		modules := maps.Clone(intact)
		for file := range modules {
			if strings.HasSuffix(filepath.ToSlash(file), path) {
				modules[file] = ast.MustParseModule("package capacity_gate.rules." + name + "\nlevel := \"deny\"\nfacts contains x if some x in input.never\nwording := {}")
			}
		}
		_, failures := regoFailures(t, tester.NewRunner().SetModules(modules).Filter(`rules\.`+name+`_test\.`))
		if len(failures) == 0 {
			t.Errorf("no test fails without %s", name)
		}
	}
}
