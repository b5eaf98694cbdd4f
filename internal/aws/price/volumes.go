package price

import (
	"context"
	"fmt"
	"strconv"
	"strings"
)

// Volume is what an EBS volume is billed by. Throughput is in MiB/s.
type Volume struct {
	Type                  string
	GiB, IOPS, Throughput int
}

// volumeRates holds a type's monthly prices by unit, in lower case and without the month.
type volumeRates map[string][]float64

const (
	gp3FreeIOPS       = 3000
	gp3FreeThroughput = 125
)

func (v Volume) billed() (quantities map[string]float64, err error) {
	quantities = map[string]float64{"gb": float64(v.GiB)}
	switch v.Type {
	case "gp2", "st1", "sc1", "standard":
	case "io1", "io2":
		quantities["iops"] = float64(v.IOPS)
	case "gp3":
		quantities["iops"], quantities["gibps"] = float64(v.IOPS-gp3FreeIOPS), float64(v.Throughput-gp3FreeThroughput)/1024
	default:
		err = fmt.Errorf("the type %s is not known to be billed by its size", v.Type)
	}
	return quantities, err
}

// Volume is the dollars a month of a volume.
func (b *Book) Volume(ctx context.Context, v Volume) (cost float64, err error) {
	quantities, err := v.billed()
	if err != nil {
		return 0, err
	}
	rates, err := remembered(b, b.volumes, v.Type, func() (volumeRates, error) { return b.volumeRates(ctx, v.Type) })
	if err != nil {
		return 0, err
	}
	for _, unit := range []string{"gb", "iops", "gibps"} {
		if quantities[unit] <= 0 {
			continue
		}
		// Several prices are tiers, whose bounds the list does not give.
		if len(rates[unit]) != 1 {
			return 0, fmt.Errorf("the Price List has %d prices by the %s for %s", len(rates[unit]), strings.ToUpper(unit), v.Type)
		}
		cost += quantities[unit] * rates[unit][0]
	}
	return cost, nil
}

func (b *Book) volumeRates(ctx context.Context, volumeType string) (volumeRates, error) {
	listings, err := search(ctx, b.access, map[string]string{"volumeApiName": volumeType, "regionCode": b.region})
	rates := volumeRates{}
	for _, l := range listings {
		for _, t := range l.Terms.OnDemand {
			for _, dimension := range t.PriceDimensions {
				unit, _, monthly := strings.Cut(strings.ToLower(dimension.Unit), "-mo")
				if rate, _ := strconv.ParseFloat(dimension.PricePerUnit.USD, 64); monthly && rate > 0 {
					rates[unit] = append(rates[unit], rate)
				}
			}
		}
	}
	return rates, err
}
