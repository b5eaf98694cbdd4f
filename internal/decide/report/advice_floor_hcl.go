package report

import (
	"encoding/json"
	"errors"
	"maps"
	"net/url"
	"slices"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// FloorConfig is the arguments of the capacity_floor that measures the same usage again.
type FloorConfig struct {
	Pool   usage.Pool
	Window usage.Window
	Source measure.Choice
}

// secretArguments of a source become variables, and their values are never written.
var secretArguments = []string{"bearer_token", "password"}

func (f FloorConfig) addTo(body *hclwrite.Body, label string, existing Existing) error {
	source, err := f.Source.Source()
	if err != nil {
		return err
	}
	sourceArguments, err := givenArguments(source)
	if err != nil {
		return err
	}
	var attributes []hclwrite.ObjectAttrTokens
	for _, name := range slices.Sorted(maps.Keys(sourceArguments)) {
		value := hclwrite.TokensForValue(sourceArguments[name])
		if isSecret(name, sourceArguments[name]) {
			variable := source.Kind() + "_" + name
			// The variable that is there may be for another server.
			if existing.has("variable." + variable) {
				variable = label + "_" + variable
			}
			value = addSecretVariable(body, variable)
		}
		attributes = append(attributes,
			hclwrite.ObjectAttrTokens{Name: hclwrite.TokensForIdentifier(name), Value: value})
	}

	floor := appendSpaced(body, "data", "capacity_floor", label)
	for _, argument := range f.arguments() {
		value, isGiven, argumentErr := asGiven(argument.Value)
		err = errors.Join(err, argumentErr)
		if isGiven {
			floor.SetAttributeValue(argument.Name, value)
		}
	}
	floor.SetAttributeRaw(source.Kind(), hclwrite.TokensForObject(attributes))
	return err
}

func (f FloorConfig) arguments() []advice.Argument {
	arguments := []advice.Argument{
		{Name: "instance_types", Value: f.Pool.InstanceTypes},
		{Name: "region", Value: f.Pool.Region},
		{Name: "zones", Value: f.Pool.Zones},
		{Name: "unit", Value: f.Pool.Unit},
		{Name: "window_end", Value: f.Window.End},
		{Name: "exclude", Value: f.Window.Exclude},
	}
	if f.Window.Days != usage.DefaultWindowDays {
		arguments = append(arguments, advice.Argument{Name: "window_days", Value: f.Window.Days})
	}
	if f.Window.SkipMissing {
		arguments = append(arguments, advice.Argument{Name: "missing_hours", Value: measure.MissingSkip})
	}
	return arguments
}

// isSecret is also true of an address with a login or a query, where tokens are often put.
func isSecret(name string, value cty.Value) bool {
	if name != "url" {
		return slices.Contains(secretArguments, name)
	}
	address, err := url.Parse(value.AsString())
	return err != nil || address.User != nil || address.RawQuery != ""
}

func addSecretVariable(body *hclwrite.Body, name string) hclwrite.Tokens {
	variable := appendSpaced(body, "variable", name)
	variable.SetAttributeRaw("type", hclwrite.TokensForIdentifier("string"))
	variable.SetAttributeValue("sensitive", cty.True)
	return hclwrite.TokensForTraversal(hcl.Traversal{hcl.TraverseRoot{Name: "var"}, hcl.TraverseAttr{Name: name}})
}

// givenArguments goes by a source's JSON names, which are those of its arguments.
func givenArguments(source measure.Source) (map[string]cty.Value, error) {
	all, _, err := asGiven(source)
	if err != nil {
		return nil, err
	}
	given := all.AsValueMap()
	maps.DeleteFunc(given, func(name string, value cty.Value) bool {
		// Its 0 turns reuse off, and leaving it out would not.
		return isLeftOut(value) && (name != "reuse_minutes" || value.IsNull())
	})
	return given, nil
}

// asGiven converts a value by way of its JSON. isGiven is false for a zero value.
func asGiven(value any) (converted cty.Value, isGiven bool, err error) {
	encoded, err := json.Marshal(value)
	if err != nil {
		return cty.NilVal, false, err
	}
	var decoded ctyjson.SimpleJSONValue
	err = json.Unmarshal(encoded, &decoded)
	return decoded.Value, err == nil && !isLeftOut(decoded.Value), err
}

func isLeftOut(value cty.Value) bool {
	if value.IsNull() {
		return true
	}
	if value.CanIterateElements() {
		return value.LengthInt() == 0
	}
	noTime := cty.StringVal(time.Time{}.Format(time.RFC3339))
	return slices.ContainsFunc([]cty.Value{cty.StringVal(""), noTime, cty.Zero, cty.False}, value.RawEquals)
}
