package lifecycle_test

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
)

func (w *world) stored(r *resource) driver.Object {
	return w.terraform.State[driver.Key{Address: r.address()}]
}

// attribute reports false for an attribute that is absent, null or unknown.
func attribute(object cty.Value, name string) (cty.Value, bool) {
	if object.IsNull() || !object.IsKnown() || !object.Type().HasAttribute(name) {
		return cty.NilVal, false
	}
	value := object.GetAttr(name)
	return value, value.IsKnown() && !value.IsNull()
}

func text(object cty.Value, name string) string {
	value, set := attribute(object, name)
	if !set {
		return ""
	}
	return value.AsString()
}

func number(object cty.Value, name string) int {
	value, set := attribute(object, name)
	if !set {
		return 0
	}
	whole, _ := value.AsBigFloat().Int64()
	return int(whole)
}

func isTrue(object cty.Value, name string) bool {
	value, set := attribute(object, name)
	return set && value.True()
}

// idsIn gives the reservations that a state manages. Being a source, or a member of a group, does not count.
func idsIn(state driver.State) map[string]bool {
	ids := map[string]bool{}
	for _, object := range state {
		if object.Type != topology {
			ids[text(object.Value, "id")] = true
		}
		listed, set := attribute(object.Value, "slice_ids")
		if set {
			for _, id := range listed.AsValueSlice() {
				ids[id.AsString()] = true
			}
		}
		for _, id := range sliceIDs(object.Value) {
			ids[id] = true
		}
	}
	return ids
}

// sliceIDs gives a topology's slices by name.
func sliceIDs(object cty.Value) map[string]string {
	ids := map[string]string{}
	all, set := attribute(object, "slices")
	if set {
		for name, each := range all.AsValueMap() {
			ids[name] = text(each, "id")
		}
	}
	return ids
}

var (
	reservationID = regexp.MustCompile(`cr-[0-9a-f]{17}`)
	// words keeps an ID, a date or an instance type in one piece, so that no number is found inside it.
	words = regexp.MustCompile(`\w+([-.:]\w+)*`)
)

func wording(message driver.Diagnostic) string { return message.Summary + ". " + message.Detail }

func hasNumber(messages driver.Diagnostics, wanted int) bool {
	return slices.ContainsFunc(messages, func(m driver.Diagnostic) bool {
		return slices.Contains(words.FindAllString(wording(m), -1), strconv.Itoa(wanted))
	})
}

func mentions(messages driver.Diagnostics, wanted string) bool {
	return slices.ContainsFunc(messages, func(m driver.Diagnostic) bool { return strings.Contains(wording(m), wanted) })
}
