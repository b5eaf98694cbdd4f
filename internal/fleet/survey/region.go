package survey

import (
	"context"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/price"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// A survey makes many calls in a row, so it meets throttling that one call would not.
const maxAttempts = 10

// Region is one account's holdings in one region. Each listing is read on first use.
type Region struct {
	Name, Account string
	Access        awsconfig.Access
	Prices        *price.Book

	// Reservations include ended ones, and those shared with the account.
	Reservations func() (reservation.Listing, error)
	// Instances are those that are pending or running.
	Instances func() ([]Instance, error)
	Volumes   func() ([]Volume, error)

	sharedOut func() (map[string]bool, error)
	slices    func() map[string][]reservation.Reservation
}

// Open makes no call. Its listings are read with this context.
func Open(ctx context.Context, access awsconfig.Access, account, name string) *Region {
	access = withMoreAttempts(access)
	r := &Region{Name: name, Account: account, Access: access, Prices: price.NewBook(access, name)}
	r.Reservations = sync.OnceValues(func() (reservation.Listing, error) { return r.listReservations(ctx) })
	r.Instances = sync.OnceValues(func() ([]Instance, error) { return r.listInstances(ctx) })
	r.Volumes = sync.OnceValues(func() ([]Volume, error) { return r.listVolumes(ctx) })
	r.sharedOut = sync.OnceValues(func() (map[string]bool, error) { return r.listSharedOut(ctx) })
	r.slices = sync.OnceValue(r.slicesBySource)
	return r
}

func withMoreAttempts(access awsconfig.Access) awsconfig.Access {
	config := access.Config
	access.Config = func(ctx context.Context, service awsconfig.Service, region string) (aws.Config, error) {
		cfg, err := config(ctx, service, region)
		cfg.RetryMaxAttempts = maxAttempts
		return cfg, err
	}
	return access
}

func (r *Region) listReservations(ctx context.Context) (reservation.Listing, error) {
	cfg, err := r.Access.Config(ctx, awsconfig.EC2, r.Name)
	if err != nil {
		return reservation.Listing{}, err
	}
	return reservation.New(cfg, r.Account, r.Access.Clock).List(ctx)
}

// Now is this machine's time, in UTC.
func (r *Region) Now() time.Time { return r.Access.Clock.Now().UTC() }

// NewOutcome returns one with no finding and no gap yet.
func (r *Region) NewOutcome(caveats ...string) Outcome {
	return Outcome{
		Region:     r.Name,
		MeasuredAt: r.Now().Format(time.RFC3339),
		Findings:   []Finding{},
		Gaps:       []Gap{},
		Caveats:    append([]string{}, caveats...),
	}
}
