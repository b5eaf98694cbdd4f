package survey

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
)

// Client makes an SDK client for the region, from that service's NewFromConfig.
func Client[C, Option any](
	ctx context.Context, r *Region, service awsconfig.Service, newFromConfig func(aws.Config, ...Option) *C,
) (*C, error) {
	cfg, err := r.Access.Config(ctx, service, r.Name)
	if err != nil {
		return nil, err
	}
	return newFromConfig(cfg), nil
}

// Pages is an SDK paginator.
type Pages[Page, Option any] interface {
	HasMorePages() bool
	NextPage(context.Context, ...Option) (Page, error)
}

// EachPage visits every page.
func EachPage[Page, Option any](ctx context.Context, pages Pages[Page, Option], visit func(Page)) error {
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return err
		}
		visit(page)
	}
	return nil
}

// FollowTokens pages a call that the SDK has no paginator for. It passes each token that the call returns back to it.
func FollowTokens(call func(token *string) (next *string, err error)) error {
	token, err := call(nil)
	for err == nil && aws.ToString(token) != "" {
		token, err = call(token)
	}
	return err
}
