// Package gate checks a Terraform plan with the embedded Rego rules. It holds no rule of its own.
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

// What Go asks the policies for.
const (
	reportRule   = "data.capacity_gate.verdict.report"
	baselineRule = "data.capacity_gate.baseline.with_report"
	scopeRule    = "data.capacity_gate.scope.of_input"
	fieldsRule   = "data.capacity_gate.settings_schema.fields"
	namesRule    = "data.capacity_gate.rules.unreadable_plan.adjustable_rules"
)

// Request is what to check.
type Request struct {
	Plan io.Reader
	// Settings may be nil.
	Settings io.Reader
	// Policies are directories of a team's own rules.
	Policies []string
}

// inputError is input that cannot be checked, and what to do about it.
type inputError struct{ message, remedy string }

func (e *inputError) Error() string { return e.message + " " + e.remedy }

// Check gives the verdict on a plan. Whatever goes wrong is a denial under unreadable_plan.
func Check(ctx context.Context, request Request) Result {
	result, err := evaluate[Result](ctx, request, reportRule)
	if err != nil {
		return unreadableBecause(err)
	}
	result.sortFindings()
	return result
}

// Baseline is Check, with lines for the settings that waive what the plan leaves as it is.
func Baseline(ctx context.Context, request Request) (Result, []string) {
	type baseline struct {
		Report  Result
		Waivers []string
	}
	answer, err := evaluate[baseline](ctx, request, baselineRule)
	if err != nil {
		return unreadableBecause(err), nil
	}
	answer.Report.sortFindings()
	return answer.Report, answer.Waivers
}

func unreadableBecause(err error) Result {
	if input, ok := errors.AsType[*inputError](err); ok {
		return Unreadable(input.message, input.remedy)
	}
	return Unreadable(fmt.Sprintf("The rules could not be run: %v.", err),
		"Check that the plan is unedited. If it is, report this as a bug.")
}

func evaluate[T any](ctx context.Context, request Request, rule string) (T, error) {
	var none T
	settings, err := readSettings(request.Settings)
	if err != nil {
		return none, err
	}

	// Compiling takes about as long as reading a large plan, so they overlap.
	var compiler *ast.Compiler
	var compiling errgroup.Group
	compiling.Go(func() (err error) {
		compiler, err = compile(request.Policies)
		return err
	})
	plan, readErr := readPlan(request.Plan)
	err = errors.Join(readErr, compiling.Wait())
	if err != nil {
		return none, err
	}
	policies := evaluator{compiler: compiler, settings: inmem.NewFromObject(settings)}

	// A team's rules may read any of the plan. Ours declare the types that they read.
	text := plan.text
	if len(request.Policies) == 0 {
		inScope, err := ask[[]string](ctx, policies, scopeRule, plan.types())
		if err != nil {
			return none, err
		}
		text = plan.only(inScope)
	}
	input, err := ast.ValueFromReader(bytes.NewReader(text))
	if err != nil {
		return none, err
	}
	return ask[T](ctx, policies, rule, input)
}

type evaluator struct {
	compiler *ast.Compiler
	settings storage.Store
}

// ask returns the value of one rule.
func ask[T any](ctx context.Context, policies evaluator, rule string, input ast.Value) (T, error) {
	var answer T
	results, err := rego.New(
		rego.Query(rule),
		rego.Compiler(policies.compiler),
		rego.Store(policies.settings),
		rego.ParsedInput(input),
	).Eval(ctx)
	if err != nil {
		return answer, err
	}
	if len(results) != 1 {
		return answer, errors.New("they gave no verdict")
	}
	encoded, err := json.Marshal(results[0].Expressions[0].Value)
	if err != nil {
		return answer, err
	}
	err = json.Unmarshal(encoded, &answer)
	return answer, err
}
