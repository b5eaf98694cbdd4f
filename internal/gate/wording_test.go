package gate_test

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/util"
	"sigs.k8s.io/yaml"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

//go:embed testdata/wordless.rego
var wordlessSource string

var compileWordless = sync.OnceValues(func() (*ast.Compiler, error) {
	sources, err := gate.Sources()
	if err != nil {
		return nil, err
	}
	sources["wordless.rego"] = wordlessSource
	return ast.CompileModules(sources)
})

// wordless is what testdata/wordless.rego gives.
type wordless struct {
	Report gate.Result
	// Conftest and Hosts say whether those entry points deny.
	Conftest, Hosts bool
}

func checkWithoutWords(ctx context.Context, plan, settings []byte) (wordless, error) {
	var answer wordless
	compiler, err := compileWordless()
	if err != nil {
		return answer, err
	}
	input, err := ast.ValueFromReader(bytes.NewReader(plan))
	if err != nil {
		return answer, err
	}
	data := map[string]any{}
	if settings != nil {
		asJSON, _ := yaml.YAMLToJSON(settings)
		if err := util.UnmarshalJSON(asJSON, &data); err != nil {
			return answer, err
		}
	}
	results, err := rego.New(rego.Query("data.wordless.result"), rego.Compiler(compiler),
		rego.ParsedInput(input), rego.Store(inmem.NewFromObject(data))).Eval(ctx)
	if err != nil || len(results) != 1 {
		return answer, fmt.Errorf("%d results: %w", len(results), err)
	}
	err = json.Unmarshal(util.MustMarshalJSON(results[0].Expressions[0].Value), &answer)
	return answer, err
}

// decisions are a result without its words.
func decisions(result gate.Result) string {
	var lines []string
	for _, finding := range result.Findings {
		lines = append(lines, strings.Join([]string{finding.Severity, finding.Rule, finding.Address}, " "))
	}
	slices.Sort(lines)
	return result.Verdict + ": " + strings.Join(slices.Compact(lines), ", ")
}

// sameWithoutWords is run on every plan that goes through checkText.
func sameWithoutWords(t testing.TB, worded gate.Result, plan, settings []byte) {
	t.Helper()
	got, err := checkWithoutWords(t.Context(), plan, settings)
	if err != nil {
		t.Fatal(err)
	}
	if decisions(got.Report) != decisions(worded) {
		t.Errorf("without words: %s\nwith them: %s", decisions(got.Report), decisions(worded))
	}
	denied := worded.Verdict == gate.Deny
	if got.Conftest != denied || got.Hosts != denied {
		t.Errorf("%s, but without words conftest denies: %t, and hosts: %t", worded.Verdict, got.Conftest, got.Hosts)
	}
}

func TestWithoutWordsADenialStandsUnderItsRulesTitle(t *testing.T) {
	t.Parallel()
	plan := testenv.Contents(t, "testdata", "plans", "nested-module", "plan.terraform.json")
	settings := testenv.Contents(t, "testdata", "plans", "settings.yaml")
	got, err := checkWithoutWords(t.Context(), []byte(plan), []byte(settings))
	rule, _ := gate.Describe("above_floor")
	underTitle := func(f gate.Finding) bool { return f.Severity == gate.Deny && f.Message == rule.Title }
	if err != nil || !slices.ContainsFunc(got.Report.Findings, underTitle) {
		t.Errorf("got %+v, %v", got.Report.Findings, err)
	}
}
