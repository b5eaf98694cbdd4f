package provider

import (
	"cmp"
	"context"
	"encoding"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// comparison collects the ways in which a schema and its structs disagree.
type comparison struct {
	ctx        context.Context
	mismatches []string
}

func (c *comparison) add(path, problem string) {
	c.mismatches = append(c.mismatches, path+": "+problem)
}

func (d *dataSource[Args, Results]) mismatches(ctx context.Context) []string {
	c := &comparison{ctx: ctx}
	c.object(d.name, d.attributes, reflect.TypeFor[Args](), isArgument)
	c.object(d.name, d.attributes, reflect.TypeFor[Results](), schema.Attribute.IsComputed)
	for name := range c.fields(d.name, reflect.TypeFor[Args]()) {
		if d.attributes[name] != nil && !isArgument(d.attributes[name]) {
			c.add(d.name+"."+name, "the arguments have a field that no user can set")
		}
	}
	slices.Sort(c.mismatches)
	return slices.Compact(c.mismatches)
}

// object wants an attribute for every field, and a field for every attribute that needs one.
func (c *comparison) object(path string, all dataAttributes, of reflect.Type, needsField func(schema.Attribute) bool) {
	fields := c.fields(path, of)
	for name, attribute := range all {
		if fields[name] == nil && needsField(attribute) {
			c.add(path+"."+name, "the attribute has no field in "+of.Name())
		}
	}
	for name, field := range fields {
		if all[name] == nil {
			c.add(path+"."+name, "the field of "+of.Name()+" has no attribute")
			continue
		}
		c.value(path+"."+name, all[name].GetType().TerraformType(c.ctx), field, all[name])
	}
}

// fields are by their exact JSON names, since encoding/json would overlook a wrong letter case.
func (c *comparison) fields(path string, of reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(of) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		isFlattened := field.Anonymous && name == ""
		if isFlattened || name == "-" || !field.IsExported() {
			continue
		}
		name = cmp.Or(name, field.Name)
		if fields[name] != nil {
			c.add(path+"."+name, "two fields have this name")
		}
		fields[name] = field.Type
	}
	return fields
}

func (c *comparison) value(path string, want tftypes.Type, field reflect.Type, attribute schema.Attribute) {
	if field.Kind() == reflect.Pointer {
		field = field.Elem()
	}
	isText := reflect.PointerTo(field).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
	kind := field.Kind()
	fits := false
	switch want := want.(type) {
	case tftypes.Object:
		fits = kind == reflect.Struct && !isText
		if fits {
			c.object(path, nestedAttributes(attribute), field, func(schema.Attribute) bool { return true })
		}
	case tftypes.List:
		fits = c.elements(path, want.ElementType, reflect.Slice, field, attribute)
	case tftypes.Set:
		fits = c.elements(path, want.ElementType, reflect.Slice, field, attribute)
	case tftypes.Map:
		fits = c.elements(path, want.ElementType, reflect.Map, field, attribute)
	default:
		fits = primitiveFits(want, kind, isText, attribute)
	}
	if !fits {
		c.add(path, fmt.Sprintf("the attribute is %s, and its field %s", attribute.GetType(), field))
	}
}

func (c *comparison) elements(
	path string, want tftypes.Type, container reflect.Kind, field reflect.Type, attribute schema.Attribute,
) (fits bool) {
	if field.Kind() != container {
		return false
	}
	c.value(path, want, field.Elem(), attribute)
	return true
}

func primitiveFits(want tftypes.Type, kind reflect.Kind, isText bool, attribute schema.Attribute) bool {
	switch {
	case want.Is(tftypes.String):
		return kind == reflect.String || isText
	case want.Is(tftypes.Bool):
		return kind == reflect.Bool
	case strings.Contains(attribute.GetType().String(), types.Int64Type.String()):
		return slices.Contains([]reflect.Kind{reflect.Int, reflect.Int32, reflect.Int64}, kind)
	}
	return kind == reflect.Float64
}

func nestedAttributes(attribute schema.Attribute) dataAttributes {
	switch nested := attribute.(type) {
	case schema.SingleNestedAttribute:
		return nested.Attributes
	case schema.ListNestedAttribute:
		return nested.NestedObject.Attributes
	case schema.SetNestedAttribute:
		return nested.NestedObject.Attributes
	case schema.MapNestedAttribute:
		return nested.NestedObject.Attributes
	}
	return nil
}

func TestEachDataSourceAgreesWithItsStructs(t *testing.T) {
	for _, build := range new(capacityProvider).DataSources(t.Context()) {
		source, ok := build().(interface {
			mismatches(context.Context) []string
		})
		if !ok {
			t.Fatalf("%T is not a dataSource, so nothing checks it", build())
		}
		for _, mismatch := range source.mismatches(t.Context()) {
			t.Error(mismatch)
		}
	}
}

type toyArgs struct {
	Name string `json:"name"`
	Rows []struct {
		Count int `json:"count"`
	} `json:"rows"`
}

type toyResults struct {
	Total float64 `json:"total"`
}

// toy agrees with its structs, but for the changes. A nil change removes the attribute.
func toy(changes dataAttributes) *dataSource[toyArgs, toyResults] {
	all := dataAttributes{
		"name":  required.text(""),
		"rows":  optional.objects("", dataAttributes{"count": required.whole("")}),
		"total": result.number(""),
	}
	maps.Copy(all, changes)
	maps.DeleteFunc(all, func(_ string, attribute schema.Attribute) bool { return attribute == nil })
	return &dataSource[toyArgs, toyResults]{name: "toy", attributes: all}
}

func TestEachKindOfMismatchIsFound(t *testing.T) {
	rows := func(of dataAttributes) dataAttributes { return dataAttributes{"rows": optional.objects("", of)} }
	count := required.whole("")
	for want, changes := range map[string]dataAttributes{
		"toy.nane: the attribute has no field in toyArgs":     {"nane": optional.text("")},
		"toy.Name: the attribute has no field in toyArgs":     {"name": nil, "Name": required.text("")},
		"toy.name: the field of toyArgs has no attribute":     {"name": nil},
		"toy.name: the attribute has no field in toyResults":  {"name": echoed.text("")},
		"toy.name: the arguments have a field that no user":   {"name": result.text("")},
		"toy.name: the attribute is basetypes.BoolType":       {"name": required.flag("")},
		"toy.extra: the attribute has no field in toyResults": {"extra": result.text("")},
		"toy.total: the field of toyResults has no attribute": {"total": nil},
		"toy.total: the attribute is basetypes.Int64Type":     {"total": result.whole("")},
		"toy.rows: the attribute is types.ObjectType":         {"rows": optional.object("", nil)},
		"toy.rows.size: the attribute has no field":           rows(dataAttributes{"count": count, "size": count}),
		"toy.rows.count: the field of":                        rows(nil),
		"toy.rows.count: the attribute is basetypes.Float64":  rows(dataAttributes{"count": required.number("")}),
	} {
		got := strings.Join(toy(changes).mismatches(t.Context()), "\n")
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	got := toy(nil).mismatches(t.Context())
	if len(got) > 0 {
		t.Errorf("a schema that agrees gave %q", got)
	}
}

func TestAMisspeltAttributeIsAnErrorWhenRead(t *testing.T) {
	misspelt := toy(dataAttributes{"name": nil, "nane": required.text(""), "total": nil, "totla": result.number("")})
	objectType := schema.Schema{Attributes: misspelt.attributes}.Type().TerraformType(t.Context())
	config, err := tftypes.ValueFromJSONWithOpts([]byte(`{"nane": "a"}`), objectType, tftypes.ValueFromJSONOpts{})
	if err != nil {
		t.Fatal(err)
	}
	_, err = misspelt.decode(config)
	if err == nil || !strings.Contains(err.Error(), `"nane"`) {
		t.Errorf("a misspelt argument gave %v", err)
	}
	_, err = misspelt.encode(config, toyResults{})
	if err == nil || !strings.Contains(err.Error(), `"total"`) {
		t.Errorf("a misspelt result gave %v", err)
	}
}
