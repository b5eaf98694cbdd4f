package gate

import (
	"context"
	"maps"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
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
	Needs, Of, Keys []string
	Least           float64
	Most            *float64
}

// SettingsSchema describes the settings to editors. It comes from the table that the gate checks them with.
func SettingsSchema(ctx context.Context, teamDirs []string) (*Schema, error) {
	compiler, err := compile(teamDirs)
	if err != nil {
		return nil, err
	}
	fields, err := ask[map[string]field](ctx, evaluator{compiler, inmem.New()}, "data.capacity_gate.settings_schema.fields", ast.Null{})
	if err != nil {
		return nil, err
	}
	rooted := map[string]field{"": {Is: "map", Needs: []string{"capacity"}}, ".capacity": {Is: "map"}}
	for path, f := range maps.All(fields) {
		rooted[".capacity."+path] = f
	}
	schema := schemaAt(rooted, "")
	schema.Dialect, schema.Title, schema.Type = "http://json-schema.org/draft-07/schema#", "Settings of the capacity gate", []string{"object"}
	return schema, nil
}

func schemaAt(fields map[string]field, path string) *Schema {
	f := fields[path]
	s := &Schema{Description: f.About, Pattern: f.Like, Required: f.Needs}
	switch f.Is {
	case "list":
		s.Type, s.Items = []string{"array", "null"}, schemaAt(fields, path+".*")
	case "map":
		s.Type, s.Properties, s.AdditionalProperties = []string{"object", "null"}, map[string]*Schema{}, &Schema{Not: &Schema{}}
		for other := range fields {
			if key, under := strings.CutPrefix(other, path+"."); under && key == "*" {
				s.AdditionalProperties = schemaAt(fields, other)
			} else if under && !strings.Contains(key, ".") {
				s.Properties[key] = schemaAt(fields, other)
			}
		}
		if f.Keys != nil {
			s.PropertyNames = &Schema{Enum: f.Keys}
		}
	case "choice":
		if s.Enum = f.Of; f.Of[len(f.Of)-1] == "off" {
			// YAML 1.1 reads a bare off as false.
			s.Enum, s.AnyOf = nil, []*Schema{{Enum: f.Of}, {Const: new(false)}}
		}
	case "number":
		s.Type, s.Minimum, s.Maximum = []string{"number"}, &f.Least, f.Most
	case "flag":
		s.Type = []string{"boolean"}
	case "label":
		s.Type = []string{"string", "number"}
	default:
		s.Type = []string{"string"}
	}
	return s
}
