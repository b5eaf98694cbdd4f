package usage

import "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"

// Pool is the capacity that a floor speaks for. A field that is empty does not narrow it.
type Pool struct {
	InstanceTypes []string
	Region        string
	Zones         []string
	Unit          catalog.Unit
	// UnitsPerInstance is the size of each of InstanceTypes in Unit.
	UnitsPerInstance map[string]float64
}

// Named reports whether the pool has its types and its region, as a source that covers every pool needs.
func (p Pool) Named() bool { return len(p.UnitsPerInstance) > 0 && p.Region != "" }
