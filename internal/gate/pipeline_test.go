package gate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
)

// stages are the folders of policies/capacity_gate. Each may use only itself and those before it.
var stages = []string{"lib", "plan", "settings", "adapters", "model", "rules", "report", "compat", "main.rego"}

func stageOf(path string) int {
	folder, _, _ := strings.Cut(strings.TrimPrefix(path, "capacity_gate/"), "/")
	return slices.Index(stages, folder)
}

func TestThePipelineRunsOneWay(t *testing.T) {
	t.Parallel()
	sources, err := gate.Sources()
	if err != nil {
		t.Fatal(err)
	}
	// This also runs the checks that `capacity check` skips on our own policies.
	compiler, err := ast.CompileModules(sources)
	if err != nil {
		t.Fatal(err)
	}
	gatePackage := ast.MustParseRef("data.capacity_gate")
	for path, module := range compiler.Modules {
		if stageOf(path) < 0 {
			t.Errorf("%s is in no stage", path)
		}
		for _, rule := range module.Rules {
			ast.WalkRefs(rule, func(ref ast.Ref) bool {
				if !ref.HasPrefix(gatePackage) {
					return false
				}
				for _, used := range compiler.GetRulesDynamicWithOpts(ref, ast.RulesOptions{}) {
					if stageOf(used.Location.File) > stageOf(path) {
						t.Errorf("%s uses %v, from the later %s", path, ref, used.Location.File)
					}
				}
				return false
			})
		}
	}
}

func TestEachRuleGivesFactsUnderATitle(t *testing.T) {
	t.Parallel()
	sources, _ := gate.Sources()
	for _, name := range gate.RuleNames() {
		rule, err := gate.Describe(name)
		if err != nil || rule.Title == "" || rule.Why == "" {
			t.Errorf("%s lacks a title or a description: %v", name, err)
		}
		if !strings.Contains(sources["capacity_gate/rules/"+name+".rego"], "\nfacts contains ") {
			t.Errorf("%s gives no facts", name)
		}
	}
}
