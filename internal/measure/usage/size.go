package usage

import (
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

// SizeOf is how many of a unit one instance has, by the catalog alone. It is 0 if that is none, or not known.
func SizeOf(instanceType string, unit catalog.Unit) float64 {
	shape, _ := catalog.Lookup(strings.TrimPrefix(instanceType, catalog.SageMakerPrefix))
	return shape.Units(unit)
}
