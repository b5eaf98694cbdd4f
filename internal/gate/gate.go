package gate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage/inmem"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/policies"
)

const reportQuery = "data.capacity_gate.verdict.report"

// Request is what to judge.
type Request struct {
	Plan io.Reader
	// Settings may be nil.
	Settings io.Reader
}

// inputError is input that cannot be judged, and what to do about it.
type inputError struct{ message, remedy string }

func (e *inputError) Error() string { return e.message + " " + e.remedy }

// Check judges a plan. Whatever goes wrong is a denial under unreadable_plan.
func Check(ctx context.Context, request Request) Result {
	result, err := evaluate(ctx, request)
	if input, ok := errors.AsType[*inputError](err); ok {
		return Unreadable(input.message, input.remedy)
	}
	if err != nil {
		return Unreadable(fmt.Sprintf("The rules could not be run: %v.", err), "Check that the plan is unedited. If it is, report this as a bug.")
	}
	result.sort()
	return result
}

func evaluate(ctx context.Context, request Request) (result Result, err error) {
	// Compiling takes about as long as reading a large plan, so they overlap.
	go func() { _, _ = compiled() }()
	settings, err := readSettings(request.Settings)
	if err != nil {
		return result, err
	}
	plan, err := readPlan(request.Plan)
	if err != nil {
		return result, err
	}
	compiler, err := compiled()
	if err != nil {
		return result, err
	}
	answers, err := rego.New(rego.Query(reportQuery), rego.Compiler(compiler), rego.ParsedInput(plan), rego.Store(inmem.NewFromObject(settings))).Eval(ctx)
	if err != nil {
		return result, err
	}
	if len(answers) != 1 {
		return result, errors.New("they gave no verdict")
	}
	report, err := json.Marshal(answers[0].Expressions[0].Value)
	if err != nil {
		return result, err
	}
	return result, json.Unmarshal(report, &result)
}

var compiled = sync.OnceValues(func() (*ast.Compiler, error) {
	sources, err := Sources()
	if err != nil {
		return nil, err
	}
	return ast.CompileModules(sources)
})

// Sources returns the rules by path, without their tests.
func Sources() (map[string]string, error) {
	sources := map[string]string{}
	err := fs.WalkDir(policies.Files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(path, "_test.rego") {
			return err
		}
		source, err := policies.Files.ReadFile(path)
		sources[path] = string(source)
		return err
	})
	return sources, err
}
