// Package gate checks Terraform plans with the embedded Rego rules. It holds no rule of its own.
package gate

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
)

// What Go asks the policies for.
const (
	reportRule     = "data.capacity_gate.verdict.report"
	baselineRule   = "data.capacity_gate.baseline.with_report"
	additionsRule  = "data.capacity_gate.additions.with_report"
	validationRule = "data.capacity_gate.validation.report"
	scopeRule      = "data.capacity_gate.scope.of_input"
	fieldsRule     = "data.capacity_gate.settings_schema.fields"
	trimmedRule    = "data.capacity_gate.inventory_files.trimmed"
	namesRule      = "data.capacity_gate.rules.unreadable_plan.adjustable_rules"
)

// Request is what to check.
type Request struct {
	// Plans are judged as if all were applied.
	Plans []Input
	// Settings are merged. There may be none.
	Settings []Input
	// Inventories are files of `capacity inventory --format json`. There may be none.
	Inventories []Input
	// Policies are directories of a team's own rules.
	Policies []string

	// namesSettings says to name the file of a mistake even if there is only one.
	namesSettings bool
}

// Check gives the verdict on the plans. Whatever goes wrong is a denial under unreadable_plan.
func Check(ctx context.Context, request Request) Result {
	result, err := evaluate[Result](ctx, request, reportRule)
	if err != nil {
		return unreadableBecause(err)
	}
	result.sortFindings()
	return result
}

// Baseline is Check, with lines for the settings that waive what the plans leave as it is.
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

// Additions is Check with no settings, and the addresses of the commitments that the plans add or may add.
func Additions(ctx context.Context, plans []Input, policies []string) (Result, []string) {
	type additions struct {
		Report    Result
		Addresses []string
	}
	answer, err := evaluate[additions](ctx, Request{Plans: plans, Policies: policies}, additionsRule)
	if err != nil {
		return unreadableBecause(err), nil
	}
	answer.Report.sortFindings()
	return answer.Report, answer.Addresses
}

// Validate checks settings with no plan. The verdict is Allow if they are valid.
func Validate(ctx context.Context, settings []Input, policies []string, now time.Time) Result {
	request := Request{Plans: []Input{emptyPlan(now)}, Settings: settings, Policies: policies, namesSettings: true}
	result, err := evaluate[Result](ctx, request, validationRule)
	if err != nil {
		result = unreadableBecause(err)
	}
	result.SettingsOnly = true
	result.sortFindings()
	return result
}

// emptyPlan lets the rules, which take their time from a plan, run on the settings alone.
func emptyPlan(at time.Time) Input {
	const form = `{"format_version": "1.2", "timestamp": %q, "resource_changes": []}`
	return Input{Content: strings.NewReader(fmt.Sprintf(form, at.UTC().Format(time.RFC3339)))}
}

func evaluate[T any](ctx context.Context, request Request, rule string) (T, error) {
	var none T

	// Compiling takes about as long as reading a large plan, so they overlap.
	compiled := sync.OnceValues(func() (*ast.Compiler, error) { return compile(request.Policies) })
	go compiled() //nolint:errcheck // Each caller below gets the error.

	// A team's rules may read any of a plan. Ours declare the types that they read.
	reader := planReader{compiled: compiled, prunes: len(request.Policies) == 0}
	plans, plansErr := reader.readAll(ctx, request.Plans)

	compiler, err := compiled()
	if err != nil {
		return none, err
	}
	settings, settingsErr := loadSettings(ctx, compiler, request)
	inventories, inventoriesErr := readInventories(request.Inventories)
	err = errors.Join(settingsErr, inventoriesErr, plansErr)
	if err != nil {
		return none, err
	}
	policies := evaluator{compiler: compiler, settings: settings, inventories: inventories, planFile: plans.file}
	return ask[T](ctx, policies, rule, plans.input)
}
