package price

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/pricing"
	"github.com/aws/aws-sdk-go-v2/service/pricing/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
)

// priceRegion serves the prices of every commercial region.
const priceRegion = "us-east-1"

// listing is a product in the Price List.
type listing struct {
	Product struct {
		SKU, ProductFamily string
		Attributes         map[string]string
	}
	Terms struct{ OnDemand, Reserved map[string]term }
}

type term struct {
	TermAttributes  struct{ LeaseContractLength, OfferingClass, PurchaseOption string }
	PriceDimensions map[string]struct {
		Unit         string
		PricePerUnit struct{ USD string }
	}
}

// rate is the hourly price, plus any upfront fee spread over the years.
func (t term) rate(years int) (rate float64, err error) {
	for _, dimension := range t.PriceDimensions {
		price, err := strconv.ParseFloat(dimension.PricePerUnit.USD, 64)
		switch {
		case err != nil:
			return 0, errors.New("it has no price in US dollars")
		case dimension.Unit == "Hrs":
			rate += price
		case dimension.Unit == "Quantity" && years > 0:
			rate += price / float64(years*hoursPerYear)
		default:
			return 0, fmt.Errorf("it has a price by the unit %q, which cannot be made hourly", dimension.Unit)
		}
	}
	return rate, nil
}

// callError is a failure to ask, as opposed to an answer with no price in it.
type callError struct{ error }

func (e callError) Unwrap() error { return e.error }

func isCallError(err error) bool {
	_, is := errors.AsType[callError](err)
	return is
}

// ErrNoPrices means that a region's partition has no Price List that this package can read.
var ErrNoPrices = errors.New("there are no prices in GovCloud, China or other partitions outside commercial AWS")

func search(ctx context.Context, access awsconfig.Access, attributes map[string]string) (listings []listing, err error) {
	if !awsconfig.Commercial(attributes["regionCode"]) {
		return nil, ErrNoPrices
	}
	cfg, err := access.Config(ctx, awsconfig.Pricing, priceRegion)
	if err != nil {
		return nil, callError{err}
	}
	input := &pricing.GetProductsInput{ServiceCode: new("AmazonEC2")}
	for field, value := range attributes {
		input.Filters = append(input.Filters, types.Filter{Type: types.FilterTypeTermMatch, Field: &field, Value: &value})
	}
	for pages := pricing.NewGetProductsPaginator(pricing.NewFromConfig(cfg), input); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, callError{err}
		}
		for _, text := range page.PriceList {
			var l listing
			if err := json.Unmarshal([]byte(text), &l); err != nil {
				return nil, fmt.Errorf("the Price List's answer could not be read: %w", err)
			}
			listings = append(listings, l)
		}
	}
	return listings, nil
}

// findListing returns the one product with an on-demand price above 0. Its twins for reservations and blocks are priced 0, or the same.
func findListing(ctx context.Context, access awsconfig.Access, product Product) (found listing, rate float64, err error) {
	// marketoption is checked here and not by AWS, since older products lack it.
	listings, err := search(ctx, access, map[string]string{
		"instanceType": product.InstanceType, "regionCode": product.Region, "operatingSystem": product.OperatingSystem, "preInstalledSw": "NA",
		"capacitystatus": "Used", "tenancy": map[string]string{"default": "Shared", "dedicated": "Dedicated"}[product.Tenancy],
	})
	if err != nil {
		return found, 0, err
	}
	var candidates []string
	for _, l := range listings {
		for _, t := range l.Terms.OnDemand {
			if price, _ := t.rate(0); price > 0 && l.onDemand() {
				found, rate, candidates = l, price, append(candidates, fmt.Sprintf("%s at $%v", l.Product.SKU, price))
			}
		}
	}
	switch {
	case len(candidates) == 0:
		err = fmt.Errorf("the Price List has no on-demand price in US dollars for it, with %s and %s tenancy. Some types are sold only as blocks: see capacity_block_offerings, or give the rate yourself",
			product.OperatingSystem, product.Tenancy)
	case len(candidates) > 1:
		err = fmt.Errorf("the Price List has %d prices for it (%s), and none was chosen: give the rate yourself", len(candidates), strings.Join(candidates, ", "))
	}
	return found, rate, err
}

func (l listing) onDemand() bool {
	market := l.Product.Attributes["marketoption"]
	soldOnDemand := market == "" || market == "OnDemand"
	isInstance := strings.HasPrefix(l.Product.ProductFamily, "Compute Instance")
	// "No License required" has the licence in its price. Windows's other two prices are for the machine alone.
	license := l.Product.Attributes["licenseModel"]
	includesLicense := license == "" || license == "No License required"
	return soldOnDemand && isInstance && includesLicense
}

func (p *Prices) addReserved(l listing) error {
	for _, t := range l.Terms.Reserved {
		terms := t.TermAttributes
		name := optionName("reserved", terms.LeaseContractLength, terms.OfferingClass, terms.PurchaseOption)
		years, _ := strconv.Atoi(strings.TrimSpace(strings.TrimSuffix(terms.LeaseContractLength, "yr")))
		rate, err := t.rate(years)
		if _, twice := p.Options[name]; err == nil && twice {
			err = errors.New("it is listed twice")
		}
		if err != nil {
			return fmt.Errorf("the term %s: %w", name, err)
		}
		if rate > 0 && years > 0 {
			p.add(name, "reserved_instance", years, rate, "if_zonal")
		}
	}
	return nil
}
