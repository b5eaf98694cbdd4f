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

// CountsSpend reports whether the pool is one of dollars, which may have every type and region.
func (p Pool) CountsSpend() bool { return p.Unit == catalog.HourlySpend }

// SpendCaveat says what a floor of spend leaves out of a bill.
const SpendCaveat = "The spend is that of running instances at On-Demand prices, busy or not, with what Savings " +
	"Plans already cover. Left out: Spot, Capacity Blocks, idle reservation hours, usage under Reserved Instances, " +
	"fees, credits and tax, and other services, such as Fargate and Lambda."

// Named reports whether the pool has its types and its region, as a source that covers every pool needs.
func (p Pool) Named() bool { return len(p.UnitsPerInstance) > 0 && p.Region != "" }
