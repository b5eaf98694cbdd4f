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
}

// Open makes no call. Its listings are read with this context.
func Open(ctx context.Context, access awsconfig.Access, account, name string) *Region {
	patient := access
	patient.Config = func(ctx context.Context, service awsconfig.Service, region string) (aws.Config, error) {
		cfg, err := access.Config(ctx, service, region)
		cfg.RetryMaxAttempts = maxAttempts
		return cfg, err
	}
	r := &Region{Name: name, Account: account, Access: patient, Prices: price.NewBook(patient, name)}
	r.Reservations = sync.OnceValues(func() (reservation.Listing, error) {
		cfg, err := patient.Config(ctx, awsconfig.EC2, name)
		if err != nil {
			return reservation.Listing{}, err
		}
		return reservation.New(cfg, account, access.Clock).List(ctx)
	})
	r.Instances = sync.OnceValues(func() ([]Instance, error) { return r.instances(ctx) })
	r.Volumes = sync.OnceValues(func() ([]Volume, error) { return r.volumes(ctx) })
	return r
}

// Now is the local time.
func (r *Region) Now() time.Time { return r.Access.Clock.Now().UTC() }

// Begin returns an outcome with nothing in it yet.
func (r *Region) Begin(caveats ...string) Outcome {
	return Outcome{Region: r.Name, MeasuredAt: r.Now().Format(time.RFC3339), Findings: []Finding{}, Gaps: []Gap{}, Caveats: append([]string{}, caveats...)}
}

// Client makes an SDK client for the region, from that service's NewFromConfig.
func Client[C, O any](ctx context.Context, r *Region, service awsconfig.Service, build func(aws.Config, ...O) *C) (*C, error) {
	cfg, err := r.Access.Config(ctx, service, r.Name)
	if err != nil {
		return nil, err
	}
	return build(cfg), nil
}

// Pages is an SDK paginator.
type Pages[Page, Option any] interface {
	HasMorePages() bool
	NextPage(context.Context, ...Option) (Page, error)
}

// Each visits every page.
func Each[Page, Option any](ctx context.Context, pages Pages[Page, Option], visit func(Page)) error {
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return err
		}
		visit(page)
	}
	return nil
}

// Follow pages a call that the SDK has no paginator for. It passes each token that the call returns back to it.
func Follow(call func(token *string) (next *string, err error)) error {
	token, err := call(nil)
	for err == nil && aws.ToString(token) != "" {
		token, err = call(token)
	}
	return err
}
