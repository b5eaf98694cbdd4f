package decide

import (
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// Lending is what serving could lend to training, in whole instances.
// It goes by hourly means, so a burst of serving inside an hour makes it err high.
type Lending struct {
	InstanceType       string  `json:"instance_type"`
	Reserved           float64 `json:"reserved_instances"`
	ServingMinimum     float64 `json:"serving_minimum_instances"`
	AlwaysLendable     float64 `json:"always_lendable_instances"`
	MeanLendable       float64 `json:"mean_lendable_instances"`
	MostLendable       float64 `json:"most_lendable_instances"`
	UtilizationWithout float64 `json:"utilization_without_lending"`
	UtilizationWith    float64 `json:"utilization_with_lending"`
}

// lending takes serving to hold its peak, unless it is told the units that serving reserves.
func lending(serving, training usage.History, reservedUnits *float64) (*Lending, error) {
	if serving.Unit != training.Unit || len(serving.UnitsPerInstance) != 1 {
		return nil, errors.New(
			"for lending, the two histories must have the same unit, and the serving pool one instance type")
	}
	hours := commonHours(serving, training)
	if len(hours) == 0 {
		return nil, errors.New(
			"the serving and training histories have no hour in common: give them the same window_end")
	}
	instanceType := slices.Collect(maps.Keys(serving.UnitsPerInstance))[0]
	size := serving.UnitsPerInstance[instanceType]
	instancesFor := func(units float64) float64 { return math.Ceil(decimal.Round(units / size)) }
	reserved := instancesFor(slices.Max(serving.Means()))
	if reservedUnits != nil {
		reserved = math.Floor(decimal.Round(*reservedUnits / size))
	}

	capacity := reserved * size
	var idleInstances, served, borrowed Demand
	for _, hour := range hours {
		idle := max(0, reserved-instancesFor(hour.serving))
		idleInstances = append(idleInstances, idle)
		served = append(served, min(hour.serving, capacity))
		borrowed = append(borrowed, min(idle*size, hour.training))
	}
	return &Lending{
		InstanceType:       instanceType,
		Reserved:           reserved,
		ServingMinimum:     instancesFor(serving.Floor()),
		AlwaysLendable:     slices.Min(idleInstances),
		MeanLendable:       decimal.Round(idleInstances.Mean()),
		MostLendable:       slices.Max(idleInstances),
		UtilizationWithout: share(served.Mean(), capacity),
		UtilizationWith:    share(served.Mean()+borrowed.Mean(), capacity),
	}, nil
}

// commonHour has the two means of an hour that counts in both histories.
type commonHour struct{ serving, training float64 }

func commonHours(serving, training usage.History) []commonHour {
	var common []commonHour
	offset := int(serving.Start.Sub(training.Start).Hours())
	for i, hour := range serving.Hours {
		j := i + offset
		inTraining := j >= 0 && j < len(training.Hours) && training.Hours[j].Present
		if hour.Present && inTraining {
			common = append(common, commonHour{serving: hour.Mean, training: training.Hours[j].Mean})
		}
	}
	return common
}
