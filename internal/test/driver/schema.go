package driver

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/hashicorp/hcl/v2/hcldec"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
)

// Schemas are a provider's schemas. They never change, so they can be shared.
type Schemas struct {
	provider  *schema
	resources map[string]*schema
}

type schema struct {
	version    int64
	attributes []attribute
	spec       hcldec.ObjectSpec
	valueType  cty.Type
}

type attribute struct {
	name     string
	computed bool
	// nested is set for a map of objects, the only nesting that an argument uses.
	nested []attribute
}

// LoadSchemas asks a provider for its schemas.
func LoadSchemas(server tfprotov6.ProviderServer) (*Schemas, error) {
	reply, err := server.GetProviderSchema(context.Background(), &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		return nil, err
	}
	diags := fromProtocol(reply.Diagnostics)
	if diags.Failed() {
		return nil, fmt.Errorf("the provider has no valid schema: %v", diags)
	}
	all := &Schemas{resources: map[string]*schema{}}
	all.provider, err = newSchema(reply.Provider)
	if err != nil {
		return nil, err
	}
	for name, each := range reply.ResourceSchemas {
		all.resources[name], err = newSchema(each)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return all, nil
}

func newSchema(from *tfprotov6.Schema) (*schema, error) {
	spec, err := blockSpec(from.Block)
	return &schema{
		version:    from.Version,
		attributes: attributesOf(from.Block.Attributes),
		spec:       spec,
		valueType:  hcldec.ImpliedType(spec).WithoutOptionalAttributesDeep(),
	}, err
}

func attributesOf(from []*tfprotov6.SchemaAttribute) []attribute {
	var all []attribute
	for _, each := range from {
		converted := attribute{name: each.Name, computed: each.Computed}
		if each.NestedType != nil && each.NestedType.Nesting == tfprotov6.SchemaObjectNestingModeMap {
			converted.nested = attributesOf(each.NestedType.Attributes)
		}
		all = append(all, converted)
	}
	return all
}

func blockSpec(block *tfprotov6.SchemaBlock) (hcldec.ObjectSpec, error) {
	spec := hcldec.ObjectSpec{}
	for _, each := range block.Attributes {
		valueType, err := configType(each)
		if err != nil {
			return nil, err
		}
		spec[each.Name] = &hcldec.AttrSpec{Name: each.Name, Type: valueType, Required: each.Required}
	}
	for _, each := range block.BlockTypes {
		nested, err := blockSpec(each.Block)
		if err != nil {
			return nil, err
		}
		switch each.Nesting {
		case tfprotov6.SchemaNestedBlockNestingModeSingle:
			spec[each.TypeName] = &hcldec.BlockSpec{TypeName: each.TypeName, Nested: nested}
		case tfprotov6.SchemaNestedBlockNestingModeList:
			spec[each.TypeName] = &hcldec.BlockListSpec{TypeName: each.TypeName, Nested: nested}
		default:
			return nil, fmt.Errorf("%s: the driver does not know blocks nested as %s", each.TypeName, each.Nesting)
		}
	}
	return spec, nil
}

// configType is the type that an argument is converted to. In a nested object, what is not required may be left out.
func configType(from *tfprotov6.SchemaAttribute) (cty.Type, error) {
	isResult := !from.Required && !from.Optional
	if from.NestedType == nil || isResult {
		var valueType cty.Type
		text, err := json.Marshal(from.ValueType())
		if err == nil {
			err = json.Unmarshal(text, &valueType)
		}
		return valueType, err
	}
	if from.NestedType.Nesting != tfprotov6.SchemaObjectNestingModeMap {
		return cty.NilType, fmt.Errorf("%s: the driver knows only arguments nested as a map", from.Name)
	}
	types := map[string]cty.Type{}
	var optional []string
	for _, each := range from.NestedType.Attributes {
		valueType, err := configType(each)
		if err != nil {
			return cty.NilType, err
		}
		types[each.Name] = valueType
		if !each.Required {
			optional = append(optional, each.Name)
		}
	}
	return cty.Map(cty.ObjectWithOptionalAttrs(types, optional)), nil
}
