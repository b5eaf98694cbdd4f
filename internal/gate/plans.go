package gate

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/open-policy-agent/opa/v1/ast"
	"golang.org/x/sync/errgroup"
)

const (
	showJSON = "terraform show -json plan > plan.json"
	// A saved plan is a zip file.
	zipSignature = "PK\x03\x04"
)

// parsedPlans is the plans as conftest gives them to the rules.
type parsedPlans struct {
	// input is one plan, or a list of {path, contents}.
	input ast.Value
	// file is the name and directory of a plan on its own, which a waiver's `plan` is matched with.
	file *ast.Term
}

type planReader struct {
	// compiled waits for the rules.
	compiled func() (*ast.Compiler, error)
	// prunes says to leave out the resource types that no rule reads.
	prunes bool
}

// readAll gives an error for each plan that cannot be read.
func (r planReader) readAll(ctx context.Context, plans []Input) (parsedPlans, error) {
	plans = distinct(plans)
	if len(plans) == 1 {
		contents, err := r.read(ctx, plans[0])
		if err != nil {
			return parsedPlans{}, err
		}
		return parsedPlans{input: contents.Value, file: fileOf(plans[0])}, nil
	}

	// conftest sorts them too. The report is then the same in whatever order they are named.
	slices.SortFunc(plans, func(a, b Input) int { return cmp.Compare(a.Name, b.Name) })
	listed := make([]*ast.Term, len(plans))
	failures := make([]error, len(plans))

	// The limit also bounds how many plans' text is in memory at once.
	var reading errgroup.Group
	reading.SetLimit(runtime.GOMAXPROCS(0))
	for i, plan := range plans {
		reading.Go(func() error {
			listed[i], failures[i] = r.readNamed(ctx, plan)
			return nil
		})
	}
	err := errors.Join(reading.Wait(), errors.Join(failures...))
	if err != nil {
		return parsedPlans{}, err
	}
	return parsedPlans{input: ast.NewArray(listed...)}, nil
}

func (r planReader) readNamed(ctx context.Context, plan Input) (*ast.Term, error) {
	name := filepath.ToSlash(plan.Name)
	contents, err := r.read(ctx, plan)
	if err != nil {
		named := *asInputError(err)
		named.plan = name
		return nil, &named
	}
	return ast.ObjectTerm(item("path", ast.StringTerm(name)), item("contents", contents)), nil
}

// read returns a value that shares no memory with the plan's text, so the text is collected before the rules run.
func (r planReader) read(ctx context.Context, plan Input) (*ast.Term, error) {
	outline, err := outlineOf(plan)
	if err != nil {
		return nil, err
	}
	if !r.prunes {
		return parseJSON(outline.text)
	}
	compiler, err := r.compiled()
	if err != nil {
		return nil, err
	}
	inScope, err := ask[[]string](ctx, evaluator{compiler: compiler}, scopeRule, outline.types())
	if err != nil {
		return nil, err
	}
	return parseJSON(outline.prune(inScope))
}

func fileOf(plan Input) *ast.Term {
	path, err := filepath.Abs(plan.Name)
	if err != nil || plan.Name == "" {
		return nil
	}
	return ast.ObjectTerm(
		item("name", ast.StringTerm(filepath.Base(path))),
		item("dir", ast.StringTerm(filepath.ToSlash(filepath.Dir(path)))),
	)
}

func outlineOf(plan Input) (*outline, error) {
	text, err := plan.text("plan", MaxPlanBytes)
	switch {
	case err != nil:
		return nil, err
	case bytes.HasPrefix(text, []byte(zipSignature)):
		return nil, &inputError{
			message: "This is a binary plan.",
			remedy:  "Convert it with `" + showJSON + "` (or tofu), and check that file.",
		}
	case len(bytes.TrimSpace(text)) == 0:
		remedy := "Check that `" + showJSON + "` succeeded."
		if plan.Content != nil {
			remedy += " To validate the settings with no plan, add --settings-only."
		}
		return nil, &inputError{message: "The plan is empty.", remedy: remedy}
	case bytes.HasPrefix(text, []byte(`{"@level"`)):
		return nil, &inputError{
			message: "This is the log of `terraform plan -json`, not a plan.",
			remedy:  "Save the plan with -out plan, then run `" + showJSON + "`.",
		}
	}
	outline, err := scanPlan(text)
	if err != nil {
		return nil, invalidJSON(err, text)
	}
	// The rules would take a list for several plans.
	if jsontext.Value(text).Kind() == '[' {
		return nil, &inputError{
			message: "This is a list, not a plan.",
			remedy:  "Write each plan to a file of its own with `" + showJSON + "`, and name them all.",
		}
	}
	return outline, nil
}

func invalidJSON(scanErr error, text []byte) error {
	// The standard library's account of a fault is the plainer one.
	err := cmp.Or(json.Unmarshal(text, new(json.RawMessage)), scanErr)
	place := ""
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		place = fmt.Sprintf(" at byte %d of %d", syntax.Offset, len(text))
	}
	return &inputError{
		message: fmt.Sprintf("The plan is not valid JSON%s: %v.", place, err),
		remedy:  "Write it again with `" + showJSON + "`, with no wrapper that prints other text.",
	}
}
