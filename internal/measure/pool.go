package measure

import (
	"context"
	"fmt"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/instancetype"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// size fills in how many of the pool's units each of its instance types has.
func size(ctx context.Context, access awsconfig.Access, pool usage.Pool) (usage.Pool, error) {
	pool.UnitsPerInstance = map[string]float64{}
	for _, instanceType := range pool.InstanceTypes {
		var (
			shape catalog.Shape
			err   error
		)
		if pool.Unit == catalog.GPU || pool.Unit == catalog.VCPU {
			shape, err = instancetype.Shape(ctx, access, pool.Region, instanceType)
		}
		switch {
		case pool.Unit == "":
			return pool, fmt.Errorf("to count instances of %s, set the unit that the data counts: gpu, instance or vcpu", instanceType)
		case err != nil:
			return pool, fmt.Errorf("%w: check its spelling, or count in the unit instance", err)
		case shape.Units(pool.Unit) == 0:
			return pool, fmt.Errorf("%s has no GPUs: count in the unit instance or vcpu", instanceType)
		}
		pool.UnitsPerInstance[instanceType] = shape.Units(pool.Unit)
	}
	return pool, nil
}
