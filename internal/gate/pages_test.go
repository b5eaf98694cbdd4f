package gate_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

var (
	fence    = regexp.MustCompile("(?s)```(hcl|yaml|json)\n(.*?)```")
	pageDate = regexp.MustCompile(`\b202\d-\d\d-\d\d`)
)

// examples returns a page's code by heading and language. Pages are written as of 1 January 2027, so dates move with today.
func examples(page string) map[string]string {
	shift := time.Since(time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC))
	page = pageDate.ReplaceAllStringFunc(page, func(day string) string {
		written, _ := time.Parse(time.DateOnly, day)
		return written.Add(shift).Format(time.DateOnly)
	})
	code := map[string]string{}
	for section := range strings.SplitSeq(page, "\n## ") {
		heading, _, _ := strings.Cut(section, "\n")
		for _, found := range fence.FindAllStringSubmatch(section, -1) {
			code[heading+" "+found[1]] += strings.TrimPrefix(found[2], "capacity:\n")
		}
	}
	return code
}

func TestTheExamplesOnEachRulesPage(t *testing.T) {
	t.Parallel()
	for _, name := range gate.RuleNames() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rule, err := gate.Describe(name)
			if err != nil || !strings.Contains(rule.Page, "## To waive it") {
				t.Fatalf("its page is incomplete: %v", err)
			}
			code := examples(rule.Page)
			w := testenv.NewWorkspace(t, testenv.AnyCLI())
			w.Env = slices.Concat(w.Env, testenv.NewCloud(t, 1).Env(), testenv.NoInternet)
			w.Write("usage.csv", testenv.Usage(32))
			head := providersFor(t, code) + code["Given hcl"]
			if applied := code["Already applied hcl"]; applied != "" {
				w.Configure(head + applied)
				w.Apply()
			}
			judge := func(side string) gate.Result {
				config := cmp.Or(code[side+" hcl"], code["Fails hcl"])
				w.Write("capacity.yaml", "capacity:\n"+cmp.Or(code["Given yaml"]+code[side+" yaml"], "  {}"))
				if strings.Contains(config, `"awscc_`) {
					w.Write("plan.json", planOfLiterals(t, config))
				} else {
					w.Configure(head + config)
					w.PlanJSON()
				}
				plan, settings := filepath.Join(w.Dir, "plan.json"), filepath.Join(w.Dir, "capacity.yaml")
				if inventory := code[side+" json"]; inventory != "" {
					request := gate.Request{Plans: gate.Paths(plan), Settings: gate.Paths(settings), Inventories: given(inventory)}
					return gate.Check(t.Context(), request)
				}
				return check(t, plan, settings)
			}
			if failing := judge("Fails"); !slices.Contains(strings.Fields(rules(failing.Findings, rule.Level)), name) {
				t.Errorf("the failing example gives %+v", failing.Findings)
			}
			passing := judge("Passes")
			if passing.Verdict != gate.Allow || slices.Contains(strings.Fields(rules(passing.Findings, gate.Warn)), name) {
				t.Errorf("the passing example gives %+v", passing.Findings)
			}
		})
	}
}

func providersFor(t *testing.T, code map[string]string) string {
	all := strings.Join(slices.Collect(maps.Values(code)), "")
	switch {
	case strings.Contains(all, `"kubernetes_`):
		return testenv.Require(t, "kubernetes") + testenv.KubernetesProvider(t)
	case strings.Contains(all, `"aws_`):
		return testenv.Require(t, "aws")
	}
	return ""
}

// planOfLiterals stands in for hashicorp/awscc, which cannot be installed. It takes one resource whose arguments are strings.
func planOfLiterals(t *testing.T, config string) string {
	file, problems := hclsyntax.ParseConfig([]byte(config), "main.tf", hcl.InitialPos)
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	block, values := file.Body.(*hclsyntax.Body).Blocks[0], map[string]string{}
	for name, attribute := range block.Body.Attributes {
		value, _ := attribute.Expr.Value(nil)
		values[name] = value.AsString()
	}
	after, _ := json.Marshal(values)
	return fmt.Sprintf(`{"format_version": "1.2", "timestamp": %q, "resource_changes": [{"address": %q, "mode": "managed", "type": %q,
		"change": {"actions": ["create"], "before": null, "after": %s}}]}`, time.Now().Format(time.RFC3339), strings.Join(block.Labels, "."), block.Labels[0], after)
}
