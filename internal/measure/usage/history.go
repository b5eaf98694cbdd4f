package usage

import (
	"math"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
)

// History is a measured window, as one data source hands it to another.
type History struct {
	Unit string
	// UnitsPerInstance is the size of each of the pool's instance types.
	UnitsPerInstance map[string]float64
	Start            time.Time
	// Hours that were skipped or excluded are not Present.
	Hours []Hour
}

// Means returns the hourly means of the hours that count.
func (h History) Means() []float64 {
	means := make([]float64, 0, len(h.Hours))
	for _, hour := range h.Hours {
		if hour.Present {
			means = append(means, hour.Mean)
		}
	}
	return means
}

// Floor is the least minimum of the hours that count.
func (h History) Floor() float64 {
	floor := math.Inf(1)
	for _, hour := range h.Hours {
		if hour.Present {
			floor = min(floor, hour.Min)
		}
	}
	return floor
}

// Instances gives the whole instances of each type that fit in a quantity. They are alternatives, not to be added.
func (h History) Instances(quantity float64) map[string]int64 {
	// Division by a share of a GPU can fall just short of a whole number.
	const slack = 1e-9
	instances := map[string]int64{}
	for instanceType, units := range h.UnitsPerInstance {
		instances[instanceType] = int64(math.Floor(decimal.Round(quantity)/units + slack))
	}
	return instances
}
