package gate

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/open-policy-agent/opa/v1/ast"
)

const (
	// inventoriesKey is where the rules find the inventories, under data.
	inventoriesKey  = "capacity_inventories"
	inventoriesFile = "capacity_gate/built_in_inventories.rego"
	makeInventory   = "Write it again with `capacity inventory --format json`, and do not edit it."
)

// readInventories gives a list of each file's name and contents, or nil for no files. Rego checks the contents.
func readInventories(inputs []Input) (*ast.Term, error) {
	var files []*ast.Term
	var mistakes []error
	for _, in := range distinct(inputs) {
		contents, err := readInventory(in)
		if err != nil {
			mistakes = append(mistakes, err)
			continue
		}
		files = append(files, ast.ObjectTerm(item("name", ast.StringTerm(in.Name)), item("contents", contents)))
	}
	if len(files) == 0 {
		return nil, errors.Join(mistakes...)
	}
	return ast.ArrayTerm(files...), errors.Join(mistakes...)
}

func readInventory(in Input) (*ast.Term, error) {
	text, err := in.text("inventory "+in.Name, MaxInventoryBytes)
	if err != nil {
		return nil, err
	}
	// This also refuses a second value after the first, as >> leaves.
	err = json.Unmarshal(text, new(json.RawMessage))
	if err != nil {
		message := fmt.Sprintf("The inventory %s %s.", in.Name, whyNotJSON(text, err))
		return nil, &inputError{message: message, remedy: makeInventory}
	}
	return parseJSON(text)
}

func whyNotJSON(text []byte, err error) string {
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	if !isSyntax {
		return "is not JSON: " + err.Error()
	}
	line := 1 + bytes.Count(bytes.TrimRight(text[:syntax.Offset], "\r\n"), []byte("\n"))
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return "is empty"
	case int(syntax.Offset) == len(text):
		return fmt.Sprintf("is cut short, at line %d", line)
	}
	return fmt.Sprintf("is not JSON, at line %d: %v", line, err)
}

func inventoriesData(files *ast.Term) *ast.Term { return ast.ObjectTerm(item("files", files)) }

// inventoriesModule checks the inventories, and gives what the rules read of them as a package.
func inventoriesModule(ctx context.Context, inputs []Input) (*ast.Module, error) {
	files, err := readInventories(inputs)
	if err != nil {
		return nil, err
	}
	compiler, err := compileOwn()
	if err != nil {
		return nil, err
	}
	policies := evaluator{compiler: compiler, inventories: files}
	err = checkSettings(ctx, policies)
	if err != nil {
		return nil, err
	}
	text, err := ask[json.RawMessage](ctx, policies, trimmedRule, ast.Null{})
	if err != nil {
		return nil, err
	}
	// A host compiles its policy for each run, and takes far longer over a large literal than over its text.
	quoted := ast.StringTerm(string(text))
	trimmed := ast.JSONUnmarshal.Call(quoted)
	home := ast.DefaultRootRef.Append(ast.StringTerm(inventoriesKey))
	return dataModule(inventoriesFile, home, inventoriesData(trimmed))
}
