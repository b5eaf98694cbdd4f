package gate

import (
	"context"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
)

// Schema is a JSON Schema.
type Schema struct {
	Dialect              string             `json:"$schema,omitempty"`
	Title                string             `json:"title,omitempty"`
	Description          string             `json:"description,omitempty"`
	Type                 []string           `json:"type,omitempty"`
	Pattern              string             `json:"pattern,omitempty"`
	Enum                 []string           `json:"enum,omitempty"`
	Const                *bool              `json:"const,omitempty"`
	AnyOf                []*Schema          `json:"anyOf,omitempty"`
	Minimum              *float64           `json:"minimum,omitempty"`
	Maximum              *float64           `json:"maximum,omitempty"`
	Items                *Schema            `json:"items,omitempty"`
	Required             []string           `json:"required,omitempty"`
	Properties           map[string]*Schema `json:"properties,omitempty"`
	PropertyNames        *Schema            `json:"propertyNames,omitempty"`
	AdditionalProperties *Schema            `json:"additionalProperties,omitempty"`
	Not                  *Schema            `json:"not,omitempty"`
}

// field is an entry in settings_schema.rego.
type field struct {
	Is, Like, About string
	Needs, Of       []string
	KeyedByRule     bool `json:"keyed_by_rule"`
	Least           float64
	Most            *float64
}

// schemaSource is what the gate checks the settings with.
type schemaSource struct {
	// fields are by their path from the top of the file, such as .capacity.floors.*.unit.
	fields    map[string]field
	ruleNames []string
}

// SettingsSchema describes the settings to editors. It comes from the table that the gate checks them with.
func SettingsSchema(ctx context.Context, teamDirs []string) (*Schema, error) {
	compiler, err := compile(teamDirs)
	if err != nil {
		return nil, err
	}
	policies := evaluator{compiler: compiler}
	fields, err := ask[map[string]field](ctx, policies, fieldsRule, ast.Null{})
	if err != nil {
		return nil, err
	}
	ruleNames, err := ask[[]string](ctx, policies, namesRule, ast.Null{})
	if err != nil {
		return nil, err
	}

	source := schemaSource{ruleNames: ruleNames, fields: map[string]field{
		"":          {Is: "map", Needs: []string{"capacity"}},
		".capacity": {Is: "map"},
	}}
	for path, field := range fields {
		source.fields[".capacity."+path] = field
	}
	schema := source.at("")
	schema.Dialect = "http://json-schema.org/draft-07/schema#"
	schema.Title = "Settings of the capacity gate"
	schema.Type = []string{"object"}
	return schema, nil
}

func (s schemaSource) at(path string) *Schema {
	field := s.fields[path]
	schema := &Schema{Description: field.About, Pattern: field.Like, Required: field.Needs}
	switch field.Is {
	case "list":
		schema.Type = []string{"array", "null"}
		schema.Items = s.at(path + ".*")
	case "map":
		schema.Type = []string{"object", "null"}
		s.addKeys(schema, path)
	case "rule":
		schema.Enum = s.ruleNames
	case "choice":
		if slices.Contains(field.Of, "off") {
			// YAML 1.1 reads a bare off as false.
			schema.AnyOf = []*Schema{{Enum: field.Of}, {Const: new(false)}}
		} else {
			schema.Enum = field.Of
		}
	case "number":
		schema.Type = []string{"number"}
		schema.Minimum, schema.Maximum = &field.Least, field.Most
	case "flag":
		schema.Type = []string{"boolean"}
	case "label":
		schema.Type = []string{"string", "number"}
	default:
		schema.Type = []string{"string"}
	}
	return schema
}

// addKeys gives a map its keys. It takes no others, unless the table has a * for it.
func (s schemaSource) addKeys(schema *Schema, path string) {
	schema.Properties = map[string]*Schema{}
	schema.AdditionalProperties = &Schema{Not: &Schema{}}
	for other := range s.fields {
		key, isBelow := strings.CutPrefix(other, path+".")
		if !isBelow || strings.Contains(key, ".") {
			continue
		}
		if key == "*" {
			schema.AdditionalProperties = s.at(other)
		} else {
			schema.Properties[key] = s.at(other)
		}
	}
	if s.fields[path].KeyedByRule {
		schema.PropertyNames = &Schema{Enum: s.ruleNames}
	}
}
