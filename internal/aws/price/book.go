package price

import (
	"context"
	"errors"
	"fmt"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

var errUnreachable = errors.New("the Price List could not be read")

// Book holds one region's public prices, and asks for each product once. It is for one goroutine.
type Book struct {
	access awsconfig.Access
	region string

	instances map[Product]answer[float64]
	volumes   map[string]answer[volumeRates]
	failure   error
}

type answer[T any] struct {
	value T
	err   error
}

// NewBook makes no call.
func NewBook(access awsconfig.Access, region string) *Book {
	return &Book{access: access, region: region, instances: map[Product]answer[float64]{}, volumes: map[string]answer[volumeRates]{}}
}

// Failure is the error of a call that failed, as opposed to a product that has no price.
func (b *Book) Failure() error { return b.failure }

func remembered[K comparable, T any](b *Book, known map[K]answer[T], key K, look func() (T, error)) (T, error) {
	found, asked := known[key]
	if !asked {
		// After one failed call the others would fail too, each after its retries.
		if found.err = b.failure; found.err == nil {
			found.value, found.err = look()
		}
		if isCallError(found.err) {
			b.failure = found.err
			found.err = errUnreachable
		}
		known[key] = found
	}
	return found.value, found.err
}

// operatingSystems are the Price List's names for EC2's platforms.
var operatingSystems = map[string]string{
	"Linux/UNIX": "Linux", "Windows": "Windows", "Red Hat Enterprise Linux": "RHEL", "SUSE Linux": "SUSE", "Ubuntu Pro": "Ubuntu Pro",
}

// Instance is the dollars a month of one instance on demand.
func (b *Book) Instance(ctx context.Context, instanceType, platform, tenancy string) (float64, error) {
	product := Product{InstanceType: instanceType, Region: b.region, OperatingSystem: operatingSystems[platform], Tenancy: tenancy}
	if product.OperatingSystem == "" || tenancy == "host" {
		return 0, fmt.Errorf("%s with %s tenancy is not priced here", platform, tenancy)
	}
	return remembered(b, b.instances, product, func() (float64, error) {
		_, rate, err := findListing(ctx, b.access, product)
		if err != nil && !isCallError(err) && !errors.Is(err, ErrNoPrices) {
			err = fmt.Errorf("the Price List has no single on-demand price for %s", instanceType)
		}
		return rate * catalog.HoursPerMonth, err
	})
}
