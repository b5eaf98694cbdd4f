package driver

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
)

// These follow "Resource Instance Change Lifecycle" in Terraform's documentation.

// proposedNew is the configuration, with the prior value of each computed attribute that it leaves out.
func proposedNew(attributes []attribute, prior, config cty.Value) cty.Value {
	if !hasContent(prior) || !hasContent(config) {
		return config
	}
	proposed := config.AsValueMap()
	for _, each := range attributes {
		configured, before := proposed[each.name], prior.GetAttr(each.name)
		switch {
		case each.computed && configured.IsNull():
			proposed[each.name] = before
		case each.nested != nil && hasContent(configured) && configured.LengthInt() > 0:
			elements := configured.AsValueMap()
			for key, element := range elements {
				elements[key] = proposedNew(each.nested, elementOf(before, key), element)
			}
			proposed[each.name] = cty.MapVal(elements)
		}
	}
	return cty.ObjectVal(proposed)
}

// checkPlanValid requires each argument to be planned as configured, or as it was. Only computed ones may be filled in.
func checkPlanValid(attributes []attribute, path string, prior, config, planned cty.Value) []string {
	if !hasContent(config) || !hasContent(planned) {
		if config.IsNull() == planned.IsNull() && config.IsKnown() == planned.IsKnown() {
			return nil
		}
		return []string{differs(path, "configured", config, "planned", planned)}
	}
	var breaches []string
	for _, each := range attributes {
		configured, after := config.GetAttr(each.name), planned.GetAttr(each.name)
		before := elementOf(prior, each.name)
		at := path + "." + each.name
		bothAreSet := hasContent(configured) && hasContent(after)
		switch {
		case after.RawEquals(configured), !after.IsKnown() && !configured.IsKnown():
		case each.computed && configured.IsNull():
		case !configured.IsNull() && !before.IsNull() && after.RawEquals(before):
		case each.nested != nil && bothAreSet && configured.LengthInt() == after.LengthInt():
			for key, element := range configured.AsValueMap() {
				was, now := elementOf(before, key), elementOf(after, key)
				breaches = append(breaches, checkPlanValid(each.nested, at+"."+key, was, element, now)...)
			}
		default:
			breaches = append(breaches, differs(at, "configured", configured, "planned", after))
		}
	}
	return breaches
}

// checkCompatible requires all that was known in a plan to be the same in the final plan, or in the result.
func checkCompatible(path string, planned, actual cty.Value) []string {
	if !planned.IsKnown() || planned.IsNull() && actual.IsNull() {
		return nil
	}
	breach := func() []string { return []string{differs(path, "was", planned, "now", actual)} }
	if planned.IsNull() || !hasContent(actual) {
		return breach()
	}
	switch valueType := planned.Type(); {
	case valueType.IsObjectType(), valueType.IsMapType():
		if planned.LengthInt() != actual.LengthInt() {
			return breach()
		}
		var breaches []string
		for key, element := range planned.AsValueMap() {
			breaches = append(breaches, checkCompatible(path+"."+key, element, elementOf(actual, key))...)
		}
		return breaches
	case valueType.IsSetType() && !planned.IsWhollyKnown():
		// Unknown elements may turn out to be equal, so the set may shrink.
		if actual.LengthInt() > planned.LengthInt() {
			return breach()
		}
		for _, element := range planned.AsValueSlice() {
			if element.IsWhollyKnown() && actual.HasElement(element).RawEquals(cty.False) {
				return breach()
			}
		}
	case valueType.IsListType() && planned.LengthInt() == actual.LengthInt():
		var breaches []string
		for i, element := range planned.AsValueSlice() {
			at := fmt.Sprintf("%s[%d]", path, i)
			breaches = append(breaches, checkCompatible(at, element, actual.Index(cty.NumberIntVal(int64(i))))...)
		}
		return breaches
	case !planned.RawEquals(actual):
		return breach()
	}
	return nil
}

// changesAny reports whether a value at one of the paths changes. Otherwise Terraform does not replace.
func changesAny(paths []*tftypes.AttributePath, prior, planned cty.Value) bool {
	for _, path := range paths {
		before, after := prior, planned
		for _, step := range path.Steps() {
			switch key := step.(type) {
			case tftypes.AttributeName:
				before, after = elementOf(before, string(key)), elementOf(after, string(key))
			case tftypes.ElementKeyString:
				before, after = elementOf(before, string(key)), elementOf(after, string(key))
			}
		}
		bothNull := before.IsNull() && after.IsNull()
		if !bothNull && !before.RawEquals(after) {
			return true
		}
	}
	return false
}

func hasContent(value cty.Value) bool { return value.IsKnown() && !value.IsNull() }

// elementOf gives an object's attribute or a map's element, and null if there is none.
func elementOf(value cty.Value, key string) cty.Value {
	switch {
	case !value.IsKnown():
		return cty.DynamicVal
	case value.IsNull():
	case value.Type().IsObjectType():
		return value.GetAttr(key)
	case value.HasIndex(cty.StringVal(key)).True():
		return value.Index(cty.StringVal(key))
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

func differs(path, firstName string, first cty.Value, secondName string, second cty.Value) string {
	return fmt.Sprintf("%s: %s %#v, but %s %#v", path, firstName, first, secondName, second)
}
