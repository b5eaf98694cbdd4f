package driver

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hcldec"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

type functions = map[string]function.Function

var (
	planFunctions  = functions{"later": later(func(value cty.Value) cty.Value { return cty.UnknownVal(value.Type()) })}
	applyFunctions = functions{"later": later(func(value cty.Value) cty.Value { return value })}
)

func later(result func(cty.Value) cty.Value) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Name: "value", Type: cty.DynamicPseudoType}},
		Type:   func(arguments []cty.Value) (cty.Type, error) { return arguments[0].Type(), nil },
		Impl:   func(arguments []cty.Value, _ cty.Type) (cty.Value, error) { return result(arguments[0]), nil },
	})
}

// evaluate gives a resource's arguments. Only what it refers to is in scope, which keeps a walk linear.
func (r *resource) evaluate(available functions, valueOf func(address string) cty.Value) (cty.Value, Diagnostics) {
	byType := map[string]map[string]cty.Value{}
	for _, address := range r.references {
		typeName, name, _ := strings.Cut(address, ".")
		if byType[typeName] == nil {
			byType[typeName] = map[string]cty.Value{}
		}
		byType[typeName][name] = valueOf(address)
	}
	scope := &hcl.EvalContext{Functions: available, Variables: map[string]cty.Value{}}
	for typeName, values := range byType {
		scope.Variables[typeName] = cty.ObjectVal(values)
	}
	value, diags := hcldec.Decode(r.body, r.schema.spec, scope)
	if diags.HasErrors() {
		return cty.NilVal, failure("Invalid configuration", diags)
	}
	return value, nil
}
