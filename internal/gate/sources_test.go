package gate_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
)

// The gate takes a floor from a source that it does not know for a weak one.
func TestTheGateKnowsEverySourceOfUsage(t *testing.T) {
	for field := range reflect.TypeFor[measure.Choice]().Fields() {
		name := field.Tag.Get("json")
		if !slices.Contains(catalog.Sources, name) {
			t.Errorf("add %q to catalog.Sources, and run go generate ./internal/catalog", name)
		}
	}
}
