package measure

import (
	"context"
	"fmt"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/instancetype"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// checkGivesUnit refuses a floor of spend from a source that counts only instances or GPUs.
func checkGivesUnit(choice Choice, source Source, unit catalog.Unit) error {
	knowsPrices := choice.File != nil || choice.Athena != nil
	if unit != catalog.HourlySpend || knowsPrices {
		return nil
	}
	return fmt.Errorf("the source %s does not say what usage cost, or whether a Savings Plan could cover it: "+
		"measure hourly_spend from the bill, as a file or with athena", source.Kind())
}

// unitsPerInstance finds how many of the pool's units each of its instance types has. Spend has no such size.
func unitsPerInstance(ctx context.Context, access awsconfig.Access, pool usage.Pool) (map[string]float64, error) {
	units := map[string]float64{}
	if pool.Unit == catalog.HourlySpend {
		return units, nil
	}
	for _, instanceType := range pool.InstanceTypes {
		switch pool.Unit {
		case "":
			return nil, fmt.Errorf(
				"to count instances of %s, set the unit that the data counts: gpu, instance or vcpu", instanceType)
		case catalog.Instance:
			units[instanceType] = 1
			continue
		}
		onEC2 := strings.TrimPrefix(instanceType, catalog.SageMakerPrefix)
		shape, err := instancetype.Shape(ctx, access, pool.Region, onEC2)
		if err != nil {
			return nil, fmt.Errorf(
				"%w: check its spelling. If that is right and the data counts instances, use the unit instance", err)
		}
		if shape.Units(pool.Unit) == 0 {
			return nil, fmt.Errorf("%s has no GPUs: check its spelling. "+
				"If that is right and the data counts instances or vCPUs, use the unit instance or vcpu", instanceType)
		}
		units[instanceType] = shape.Units(pool.Unit)
	}
	return units, nil
}
