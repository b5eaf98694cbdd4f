package gate

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
)

// evaluator is the compiled rules, and the data that they read beside their input.
type evaluator struct {
	compiler *ast.Compiler
	settings settings
	// inventories is a list of their names and contents. It may be nil.
	inventories *ast.Term
	// planFile is the name and directory of a plan on its own. It may be nil.
	planFile *ast.Term
}

// data is OPA's data document, as conftest makes it.
func (e evaluator) data() ast.Object {
	data := ast.NewObject()
	if e.settings.values != nil {
		data.Insert(ast.StringTerm(settingsKey), e.settings.values)
	}
	if e.inventories != nil {
		data.Insert(ast.StringTerm(inventoriesKey), inventoriesData(e.inventories))
	}
	if e.planFile != nil {
		data.Insert(ast.StringTerm("conftest"), ast.ObjectTerm(item("file", e.planFile)))
	}
	return data
}

func item(key string, value *ast.Term) [2]*ast.Term { return ast.Item(ast.StringTerm(key), value) }

// ask returns the value of one rule.
func ask[T any](ctx context.Context, policies evaluator, rule string, input ast.Value) (T, error) {
	var answer T
	query, err := rego.New(
		rego.Query(rule),
		rego.Compiler(policies.compiler),
		rego.Store(inmem.NewFromASTObject(policies.data())),
	).PrepareForEval(ctx)
	if err != nil {
		return answer, err
	}
	results, err := query.Eval(ctx, rego.EvalParsedInput(input), rego.EvalVirtualCache(newForgetfulCache()))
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
	err = json.Unmarshal(policies.settings.origins.restore(encoded), &answer)
	return answer, err
}
