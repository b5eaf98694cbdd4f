package usage

import "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"

// Pools is the demand of each region and instance type in a source.
type Pools struct {
	Each []PoolSeries
	// Caveats say what belongs to no pool, such as rows with no instance type.
	Caveats []string
}

// PoolSeries is one pool's demand, over every hour that the whole source covers.
type PoolSeries struct {
	Region       string
	InstanceType string
	// Unit is what Series counts. A bill counts instances of a type that has no known size in the unit asked for.
	Unit   catalog.Unit
	Series Series
}
