package awsconfig

import (
	"context"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

// Organizations is not among Services, since the provider never calls it.
const Organizations Service = "organizations"

// Many short pauses outlast a passing throttle, and still end soon when it does not pass.
const (
	bulkAttempts     = 12
	longestBulkPause = 2 * time.Second
)

// Bulk is access for reading many accounts and regions. Its clients share their connections, and try more often.
func (s *Session) Bulk() Access {
	var share sync.Once
	var shared aws.HTTPClient
	config := func(ctx context.Context, service Service, region string) (aws.Config, error) {
		cfg, err := s.Config(ctx, service, region)
		if err != nil {
			return cfg, err
		}
		share.Do(func() { shared = frozen(cfg.HTTPClient) })
		cfg.HTTPClient = shared
		cfg.Retryer = s.bulkRetryer
		return cfg, nil
	}
	return Access{Config: config, Clock: s.settings.Clock}
}

// frozen stops each SDK client from copying the HTTP client, and leaving connections of its own open.
func frozen(configured aws.HTTPClient) aws.HTTPClient {
	// The SDK sets one only for a custom CA bundle.
	buildable, isSet := configured.(*awshttp.BuildableClient)
	if !isSet {
		buildable = awshttp.NewBuildableClient()
	}
	return buildable.Freeze()
}

func (s *Session) bulkRetryer() aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.MaxAttempts = bulkAttempts
		o.RateLimiter = ratelimit.None
		o.Backoff = retry.NewExponentialJitterBackoff(longestBulkPause)
		if s.settings.Clock.Simulated {
			o.Backoff = retry.BackoffDelayerFunc(func(int, error) (time.Duration, error) { return 0, nil })
		}
	})
}

// Assume asks STS in a region for a role's credentials, and gives the same access as that role.
func (a Access) Assume(ctx context.Context, region string, role Role) (Access, error) {
	cfg, err := a.Config(ctx, STS, region)
	if err != nil {
		return Access{}, err
	}
	cfg.Credentials = role.credentials(sts.NewFromConfig(cfg))
	_, err = Credentials(ctx, cfg)
	if err != nil {
		return Access{}, err
	}
	config := func(ctx context.Context, service Service, region string) (aws.Config, error) {
		asRole, err := a.Config(ctx, service, region)
		asRole.Credentials = cfg.Credentials
		return asRole, err
	}
	return Access{Config: config, Clock: a.Clock}, nil
}
