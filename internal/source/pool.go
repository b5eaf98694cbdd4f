package source

import (
	"fmt"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/usage"
)

// Size fills in how many of the pool's units each of its instance types has.
func Size(pool usage.Pool) (usage.Pool, error) {
	if pool.Unit != "" && (catalog.Shape{VCPUs: 1, GPUs: 1}).Units(pool.Unit) == 0 {
		return pool, fmt.Errorf("the unit is %q: set it to gpu, instance or vcpu", pool.Unit)
	}
	pool.UnitsPerInstance = map[string]float64{}
	for _, instanceType := range pool.InstanceTypes {
		shape, known := catalog.Lookup(instanceType)
		switch {
		case pool.Unit == "":
			return pool, fmt.Errorf("to count instances of %s, set the unit that the data counts: gpu, instance or vcpu", instanceType)
		case !known && pool.Unit != catalog.Instance:
			return pool, fmt.Errorf("the instance type %q is not in the catalog: check its spelling, or count in the unit instance", instanceType)
		case shape.Units(pool.Unit) == 0:
			return pool, fmt.Errorf("%s has no GPUs: count in the unit instance or vcpu", instanceType)
		}
		pool.UnitsPerInstance[instanceType] = shape.Units(pool.Unit)
	}
	return pool, nil
}
