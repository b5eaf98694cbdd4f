package report

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
)

// The data sources that give the gate a price.
const (
	PriceData     = "capacity_price"
	BreakEvenData = "capacity_break_even"
)

// Pricing is what advice knew of the on-demand price, which the gate needs for its limits on cost.
type Pricing struct {
	// InstanceRate is 0 if there is no price.
	InstanceRate float64
	// IsListed is true of AWS's own price, which a plan can look up again.
	IsListed bool
	// UnitsPerInstance is 0 if nothing was measured.
	UnitsPerInstance float64
}

// DataType is the data source that prices the orders. It is empty for blocks, which have their fee, and for a typed
// rate with no floor, since the gate takes a break-even's unit from its floor.
func (p Pricing) DataType(orders []advice.Order) string {
	switch {
	case p.InstanceRate == 0, len(orders) == 0, orders[0].Type == advice.BlockResource:
		return ""
	case p.IsListed:
		return PriceData
	case p.UnitsPerInstance > 0:
		return BreakEvenData
	}
	return ""
}

// BreakEven gives the rates of the orders' capacity_break_even. Only a Savings Plan has a discount.
func (p Pricing) BreakEven(orders []advice.Order) (onDemandRate, committedRate float64) {
	quantity := 0.0
	for _, order := range orders {
		quantity += float64(order.Count) * p.UnitsPerInstance
	}
	onDemandRate = decimal.Round(p.InstanceRate / p.UnitsPerInstance)
	committedRate = onDemandRate
	plan := slices.IndexFunc(orders, func(o advice.Order) bool { return o.Commitment > 0 })
	if plan >= 0 {
		committedRate = decimal.Round(orders[plan].Commitment / quantity)
	}
	return onDemandRate, committedRate
}

func (c AdviceConfig) addPrice(body *hclwrite.Body, orders []advice.Order) {
	label := c.Result.Label
	switch c.Pricing.DataType(orders) {
	case PriceData:
		price := appendSpaced(body, "data", PriceData, label)
		price.SetAttributeValue("instance_type", cty.StringVal(c.Result.InstanceType))
		price.SetAttributeValue("region", cty.StringVal(c.Result.Region))
		if orders[0].Dedicated {
			price.SetAttributeValue("tenancy", cty.StringVal("dedicated"))
		}
	case BreakEvenData:
		onDemandRate, committedRate := c.Pricing.BreakEven(orders)
		quote := appendSpaced(body, "data", BreakEvenData, label)
		quote.SetAttributeValue("on_demand_rate", cty.NumberFloatVal(onDemandRate))
		quote.SetAttributeValue("committed_rate", cty.NumberFloatVal(committedRate))
		if c.Result.Demand.Held > 0 {
			quote.SetAttributeValue("already_committed", cty.NumberFloatVal(c.Result.Demand.Held))
		}
		quote.SetAttributeTraversal("history", hcl.Traversal{
			hcl.TraverseRoot{Name: "data"}, hcl.TraverseAttr{Name: "capacity_floor"}, hcl.TraverseAttr{Name: label},
			hcl.TraverseAttr{Name: "history"},
		})
	}
}
