package gate

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"golang.org/x/sync/errgroup"
)

// Request is what to judge.
type Request struct {
	Plan io.Reader
	// Settings may be nil.
	Settings io.Reader
	// Policies are directories of a team's own rules.
	Policies []string
}

// inputError is input that cannot be judged, and what to do about it.
type inputError struct{ message, remedy string }

func (e *inputError) Error() string { return e.message + " " + e.remedy }

// Check judges a plan. Whatever goes wrong is a denial under unreadable_plan.
func Check(ctx context.Context, request Request) Result {
	return settle(evaluate[Result](ctx, request, "data.capacity_gate.verdict.report"))
}

// Baseline is Check, with lines for the settings that waive what the plan leaves as it is.
func Baseline(ctx context.Context, request Request) (Result, []string) {
	both, err := evaluate[struct {
		Report  Result
		Waivers []string
	}](ctx, request, `{"report": data.capacity_gate.verdict.report, "waivers": [line | some line in data.capacity_gate.baseline.waivers]}`)
	return settle(both.Report, err), both.Waivers
}

func settle(result Result, err error) Result {
	if input, ok := errors.AsType[*inputError](err); ok {
		return Unreadable(input.message, input.remedy)
	}
	if err != nil {
		return Unreadable(fmt.Sprintf("The rules could not be run: %v.", err), "Check that the plan is unedited. If it is, report this as a bug.")
	}
	result.sort()
	return result
}

func evaluate[T any](ctx context.Context, request Request, query string) (answer T, err error) {
	settings, err := readSettings(request.Settings)
	if err != nil {
		return answer, err
	}
	// Compiling takes about as long as reading a large plan, so they overlap.
	var (
		compiler  *ast.Compiler
		compiling errgroup.Group
	)
	compiling.Go(func() (err error) {
		compiler, err = compile(request.Policies)
		return err
	})
	plan, err := readPlan(request.Plan)
	if err := errors.Join(err, compiling.Wait()); err != nil {
		return answer, err
	}
	rules := evaluator{compiler, inmem.NewFromObject(settings)}
	text := plan.text
	// A team's rules may read any of the plan.
	if len(request.Policies) == 0 {
		read, err := ask[[]string](ctx, rules, "data.capacity_gate.scope.read(input)", plan.types())
		if err != nil {
			return answer, err
		}
		text = plan.only(read)
	}
	input, err := ast.ValueFromReader(bytes.NewReader(text))
	if err != nil {
		return answer, err
	}
	return ask[T](ctx, rules, query, input)
}

type evaluator struct {
	compiler *ast.Compiler
	settings storage.Store
}

func ask[T any](ctx context.Context, rules evaluator, query string, input ast.Value) (answer T, err error) {
	answers, err := rego.New(rego.Query(query), rego.Compiler(rules.compiler), rego.ParsedInput(input), rego.Store(rules.settings)).Eval(ctx)
	if err != nil {
		return answer, err
	}
	if len(answers) != 1 {
		return answer, errors.New("they gave no verdict")
	}
	encoded, err := json.Marshal(answers[0].Expressions[0].Value)
	if err != nil {
		return answer, err
	}
	err = json.Unmarshal(encoded, &answer)
	return answer, err
}
