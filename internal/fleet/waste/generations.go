package waste

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
)

// product is what an instance's price depends on.
type product struct{ instanceType, platform, tenancy string }

func (c *check) findPreviousGenerations(ctx context.Context) error {
	instances, err := c.region.Instances()
	if err != nil || len(instances) == 0 {
		return err
	}
	offered, err := c.offeredTypes(ctx)
	if err != nil {
		return err
	}
	byProduct := map[product]survey.Finding{}
	for _, i := range instances {
		running, known := offered[i.Type]
		if !known || running.current {
			continue
		}
		key := product{instanceType: i.Type, platform: i.Platform, tenancy: i.Tenancy}
		finding, compared := byProduct[key]
		if !compared {
			finding = c.generationFinding(ctx, i, offered)
			byProduct[key] = finding
		}
		finding.Resource = i.ID
		c.addOnce(finding)
	}
	return nil
}

// generationFinding costs the move that needs no new build. Graviton's saving is only told.
func (c *check) generationFinding(ctx context.Context, i survey.Instance, offered instanceTypes) survey.Finding {
	old := offered[i.Type]
	today := c.priceAs(ctx, i, old)
	finding := survey.Finding{
		Kind:    "previous_generation",
		Message: i.Type + " is of a previous generation.",
		Remedy:  "Choose a current type for its work.",
		Verify: survey.Command(c.region.Name, "ec2 describe-instance-types",
			"--instance-types", i.Type, "--query", "InstanceTypes[].CurrentGeneration"),
	}
	newer := c.cheapest(ctx, i, offered.successors(old, old.arm))
	if newer.name != "" {
		finding.Remedy = "Move to " + newer.against(today) + "."
	}
	couldMoveToGraviton := !old.arm && i.Platform != "Windows"
	if couldMoveToGraviton {
		graviton := c.cheapest(ctx, i, offered.successors(old, true))
		if graviton.name != "" {
			finding.Remedy += " If the software runs on Graviton, try " + graviton.against(today) + "."
		}
	}
	return finding.WithCost(max(0, today.monthlyCost-newer.monthlyCost), cmp.Or(today.unpriced, newer.unpriced))
}

// pricedType is an instance type with its cost, or with the reason that it has none.
type pricedType struct {
	name        string
	monthlyCost float64
	unpriced    error
}

// priceAs is what an instance would cost as some type.
func (c *check) priceAs(ctx context.Context, i survey.Instance, as instanceType) pricedType {
	cost, err := c.region.Prices.Instance(ctx, as.name, i.Platform, i.Tenancy)
	return pricedType{name: as.name, monthlyCost: cost, unpriced: err}
}

func (p pricedType) against(today pricedType) string {
	if p.unpriced != nil || today.unpriced != nil {
		return p.name + " (unpriced)"
	}
	return fmt.Sprintf("%s ($%.0f a month against $%.0f)", p.name, p.monthlyCost, today.monthlyCost)
}

// cheaperThan takes any price for lower than none.
func (p pricedType) cheaperThan(other pricedType) bool {
	if p.unpriced != nil {
		return false
	}
	return other.unpriced != nil || p.monthlyCost < other.monthlyCost
}

// cheapest prefers the first of two at one price. Its name is empty if there are no options.
func (c *check) cheapest(ctx context.Context, i survey.Instance, options []instanceType) pricedType {
	best := pricedType{unpriced: errors.New("no current type of the same size is offered")}
	for _, option := range options {
		next := c.priceAs(ctx, i, option)
		if best.name == "" || next.cheaperThan(best) {
			best = next
		}
	}
	return best
}
