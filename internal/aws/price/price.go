// Package price looks up what an instance costs, on demand and under each commitment, as effective hourly rates.
package price

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
)

const hoursPerYear = 8760

// Product is what to price.
type Product struct {
	InstanceType    string `json:"instance_type"`
	Region          string `json:"region"`
	OperatingSystem string `json:"operating_system"`
	Tenancy         string `json:"tenancy"`
}

// Option is one way to pay. Rates spread any upfront fee over the term.
type Option struct {
	Kind         string   `json:"kind"`
	TermMonths   int      `json:"term_months"`
	InstanceRate float64  `json:"instance_hour_rate"`
	GPURate      *float64 `json:"gpu_hour_rate"`
	// BreakEven is the rate over the on-demand one.
	BreakEven float64 `json:"break_even_utilization"`
	// ReservesCapacity is yes, no, or if_zonal.
	ReservesCapacity string `json:"reserves_capacity"`
}

// Prices are a product's options, by name.
type Prices struct {
	Product
	OnDemandRate    float64           `json:"on_demand_rate"`
	OnDemandGPURate *float64          `json:"on_demand_gpu_rate"`
	Options         map[string]Option `json:"options"`
	Caveats         []string          `json:"caveats"`

	gpus float64
}

// Look finds the prices of a product that has some number of GPUs.
func Look(ctx context.Context, access awsconfig.Access, product Product, gpus float64) (Prices, error) {
	product.OperatingSystem, product.Tenancy = cmp.Or(product.OperatingSystem, "Linux"), cmp.Or(product.Tenancy, "default")
	listed, rate, err := findListing(ctx, access, product)
	if err != nil {
		return Prices{}, fmt.Errorf("%s in %s: %w", product.InstanceType, product.Region, awsconfig.Brief(err))
	}
	p := Prices{Product: product, OnDemandRate: rate, Options: map[string]Option{}, Caveats: []string{"These are public prices in US dollars, without any private discount."}, gpus: gpus}
	p.OnDemandGPURate = p.perGPU(rate)
	p.add("on_demand", "on_demand", 0, rate, "no")
	p.add("capacity_reservation", "capacity_reservation", 0, rate, "yes")
	if err := p.addReserved(listed); err != nil {
		return Prices{}, err
	}
	if err := p.addSavingsPlans(ctx, access, listed); err != nil {
		p.Caveats = append(p.Caveats, fmt.Sprintf("Savings Plan rates are missing: %v.", awsconfig.Brief(err)))
	}
	return p, ctx.Err()
}

func (p *Prices) perGPU(rate float64) *float64 {
	if p.gpus == 0 {
		return nil
	}
	return new(decimal.Round(rate / p.gpus))
}

func (p *Prices) add(name, kind string, years int, rate float64, reserves string) {
	p.Options[name] = Option{
		Kind: kind, TermMonths: 12 * years, InstanceRate: decimal.Round(rate), GPURate: p.perGPU(rate), BreakEven: decimal.Round(rate / p.OnDemandRate), ReservesCapacity: reserves,
	}
}

func optionName(parts ...string) string {
	return strings.ToLower(strings.ReplaceAll(strings.Join(parts, "_"), " ", "_"))
}
